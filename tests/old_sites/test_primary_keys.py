"""A migration never lets a new card take the key, and so the history, of a deleted one."""

import sqlite3
from contextlib import closing

from tests.samples import card, file_of


def test_a_deleted_cards_key_is_not_given_out_again_after_an_upgrade(new_site, tmp_path):
    assert new_site.run("migrate", "cards", "0001").returncode == 0
    with closing(sqlite3.connect(tmp_path / "home/cardsite.sqlite3")) as database:
        database.execute("DELETE FROM sqlite_sequence WHERE name = 'cards_card'")
        database.execute("INSERT INTO sqlite_sequence VALUES ('cards_card', 41)")
        database.commit()
        (tmp_path / "cards.json").write_bytes(file_of(card()))
        assert new_site.run("cards", "import", "cards.json").returncode == 0
        assert database.execute("SELECT id FROM cards_card").fetchall() == [(42,)]
