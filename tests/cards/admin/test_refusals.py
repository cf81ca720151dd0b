"""Pages that cannot do what was asked say why, and keep what was typed."""

from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cards.admin import pending
from cards.library import limits
from cards.models import Card, Library
from tests.forms import Form, admin_url, text_of
from tests.rulebooks import RULES, STUDY, adopt

pytestmark = pytest.mark.django_db


def test_a_file_that_is_too_large_is_told_the_limit_in_megabytes(admin_client, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    upload = SimpleUploadedFile("cards.json", b" " * (limits.FILE_BYTES + 1))
    page = Form(admin_client, admin_url("import")).refused(file=upload)
    assert "The file is larger than the limit of 1 MB" in page.text


def test_an_upload_is_kept_while_another_worker_clears_old_ones_away(monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "glob", lambda folder, pattern: [tmp_path / "just removed"])
    ticket = pending.keep(SimpleUploadedFile("cards.json", b"{}"))
    assert pending.fetch(ticket) == ("cards.json", b"{}")


def test_confirming_a_guess_names_a_card_that_a_script_has_left_invalid(admin_client):
    adopt(RULES | {"effects": [RULES["effects"][0] | {"guess": True}]}, STUDY)
    Card.objects.update(rarity="MYTHIC")
    response = admin_client.post(f"{admin_url('confirm', 'effects', model='libraryrulebook')}?name=DRAW", follow=True)
    assert "stored card study rarity" in text_of(response, "//*[@class='messagelist']")
    assert Library.current().own_rules["effects"][0]["guess"]
