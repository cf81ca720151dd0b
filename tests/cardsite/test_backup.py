import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.core.management import call_command
from django.utils import timezone

from cards.models import ApiKey, Card, Snapshot
from cardsite.backups import archive
from combat.models import CombatSession
from tests.samples import add_cards, card, edit, ids, picture, upload_art

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    out = io.StringIO()
    call_command("dumpdata", "auth", "cards", "cardsite", "combat", exclude=["cards.library"], stdout=out)
    return json.loads(out.getvalue())


@pytest.fixture
def backup(run, tmp_path, settings):
    settings.CARDSITE_HOME = tmp_path / "ours"
    add_cards(card())
    assert run("backup", "site.zip").code == 0
    return tmp_path / "site.zip"


def test_a_whole_site_moves_from_sqlite_to_this_database_and_back(new_site, run, admin_client, settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path / "ours"
    run("setup")
    upload_art("strike", picture())
    run("cards", "release", "1.0")
    ApiKey.objects.create(name="builds", digest="x")
    admin_client.post("/api/v1/combat/sessions/", {}, content_type="application/json")
    [deleted] = add_cards(card("deleted"))
    Card.objects.filter(pk=deleted.pk).delete()
    before = everything()
    assert CombatSession.objects.exists()

    run("backup", "ours.zip")
    assert new_site.run("restore", "ours.zip", input="y\n").returncode == 0
    assert new_site.run("backup", "theirs.zip").returncode == 0
    call_command("flush", interactive=False)
    assert run("restore", "theirs.zip", "--no-input").code == 0

    assert everything() == before
    [new] = add_cards(card("new"))
    assert Snapshot.objects.filter(card_pk=new.pk, change__ruleset="battle").count() == 1


def test_restore_asks_first_and_keeps_what_it_replaces(backup, run, monkeypatch, client):
    add_cards(card("later"))
    assert "later" in client.get("/api/v1/cards.json").text
    for answer, left in (("", ["jab", "later"]), ("n\n", ["jab", "later"]), ("y\n", ["jab"])):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        outcome = run("restore", backup)
        assert ids() == left
    assert "later" not in client.get("/api/v1/cards.json").text
    run("restore", outcome.err.partition(" is in ")[2].strip(), "--no-input")
    assert ids() == ["jab", "later"]


def repacked(path, change, *, resealed):
    with zipfile.ZipFile(path) as source:
        database, manifest = source.extract(archive.DATABASE, path.parent), json.loads(source.read(archive.MANIFEST))
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(change)
    if resealed:
        manifest["sha256"] = archive._sha256(path.parent / archive.DATABASE)
    with zipfile.ZipFile(path, "w") as target:
        target.write(database, archive.DATABASE)
        target.writestr(archive.MANIFEST, json.dumps(manifest))


@pytest.mark.parametrize("damage", ["cut", "flipped", "edited", "other"])
def test_a_damaged_file_is_refused(damage, backup, run):
    data = backup.read_bytes()
    middle = len(data) // 2
    if damage == "edited":
        repacked(backup, "UPDATE cards_card SET cost = 9", resealed=False)
    else:
        flipped = data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]
        backup.write_bytes({"cut": data[:middle], "flipped": flipped, "other": b"{}"}[damage])
    edit("jab", cost=2)
    assert "is damaged" in run("restore", backup, "--no-input").err
    assert Card.objects.get().cost == 2


def test_an_older_backup_is_migrated_and_a_newer_one_refused(backup, run):
    repacked(
        backup, "DROP TABLE cardsite_setupstep; DELETE FROM django_migrations WHERE app = 'cardsite'", resealed=True
    )
    assert (run("restore", backup, "--no-input").code, ids()) == (0, ["jab"])
    repacked(backup, "INSERT INTO django_migrations VALUES (9999, 'cards', '9999_later', '2099-01-01')", resealed=True)
    assert "newer version" in run("restore", backup, "--no-input").err


def test_a_backup_replaces_a_database_that_is_beyond_reading(backup, new_site, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/cardsite.sqlite3").write_bytes(b"rubble" * 1000)
    assert "was damaged" in new_site.run("restore", backup, "--no-input").stderr
    assert '"jab"' in new_site.run("cards", "export", "-").stdout


def test_a_backup_does_not_replace_another_kind_of_file(run, write):
    assert "is no backup" in run("backup", write(card())).err


def test_a_restore_names_the_releases_that_go_and_revives_no_key(backup, run):
    ApiKey.objects.create(name="leaked", digest="x")
    run("cards", "release", "1.0")
    run("backup", backup)
    ApiKey.objects.update(revoked_at=timezone.now())
    run("cards", "release", "2.0")
    assert "the backup lacks 1 release: 2.0." in run("restore", backup, "--no-input").err
    assert ApiKey.objects.get().revoked_at
