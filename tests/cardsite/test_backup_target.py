"""Which files a backup may take the place of."""

import pytest

from tests.samples import add_cards, card

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_backup_does_not_replace_a_workbook_although_that_is_a_zip_too(run, tmp_path):
    add_cards(card())
    run("cards", "export", "cards.xlsx")
    workbook = (tmp_path / "cards.xlsx").read_bytes()
    assert "is no backup" in run("backup", "cards.xlsx").err
    assert (tmp_path / "cards.xlsx").read_bytes() == workbook


def test_a_backup_replaces_an_earlier_one(site, tmp_path):
    for _ in range(2):
        assert "Backed up" in site.run("backup", tmp_path / "site.zip").stdout
