"""A migration never lets a new card take the key, and so the history, of a deleted one."""

import sqlite3
from contextlib import closing

from cards.models import KINDS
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


def test_no_migration_lowers_the_last_key_of_any_content(new_site, tmp_path):
    tables = [model._meta.db_table for kind in KINDS.values() if kind.id_column for model in (kind.model, *kind.parts)]
    for app in ("cards", "combat"):
        assert new_site.run("migrate", app, "0001").returncode == 0
    with closing(sqlite3.connect(tmp_path / "home/cardsite.sqlite3")) as database:
        released = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        last_keys = {table: 41 for table in tables if table in released}
        database.executemany("DELETE FROM sqlite_sequence WHERE name = ?", [[table] for table in last_keys])
        database.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", last_keys.items())
        database.commit()
        assert new_site.run("migrate").returncode == 0
        assert last_keys.items() <= dict(database.execute("SELECT name, seq FROM sqlite_sequence")).items()
