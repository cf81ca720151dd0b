"""A site of version 0.1.0 opens whole, from its backup and in place. `make.py` says how it was made."""

import gzip
import hashlib
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler
from django.test import Client

from cards.models import Card, Snapshot
from cardsite.backups import archive, rows
from cardsite.roles import ROLES, least_role
from tests.forms import Form, admin_url, card_form, text_of
from tests.samples import ids

BACKUP = Path(__file__).with_name("0.1.0.zip")
SERVED = json.loads(gzip.decompress(BACKUP.with_suffix(".json.gz").read_bytes()))


@pytest.fixture(autouse=True)
def own_home(transactional_db, settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path / "home"
    settings.PASSWORD_HASHERS = [*settings.PASSWORD_HASHERS, "django.contrib.auth.hashers.PBKDF2PasswordHasher"]


def drop_everything():
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(":memory:")) as nothing:
            nothing.backup(connection.connection)
    else:
        connection.cursor().execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")


def load_into_postgresql(file, monkeypatch):
    """Builds the tables by the old version's migrations only, and copies its rows into them."""
    source = ConnectionHandler({"default": {}, "old": {"ENGINE": "django.db.backends.sqlite3", "NAME": file}})["old"]
    drop_everything()
    with closing(source), monkeypatch.context() as patch:
        patch.setattr(rows.connections._connections, "old", source, raising=False)
        state = MigrationExecutor(connection).migrate(list(MigrationRecorder(source).applied_migrations()))
        patch.setattr(rows, "apps", state.apps)
        with transaction.atomic():
            rows._replace_rows(source, connection)


@pytest.fixture
def old_database(tmp_path, monkeypatch):
    """Turns the test database into the old site's, with no later migration applied."""
    with zipfile.ZipFile(BACKUP) as backup:
        file = backup.extract(archive.DATABASE, tmp_path)
    connection.ensure_connection()
    try:
        if connection.vendor == "sqlite":
            with closing(sqlite3.connect(file)) as source:
                source.backup(connection.connection)
        else:
            load_into_postgresql(file, monkeypatch)
        ContentType.objects.clear_cache()
        yield
    finally:
        ContentType.objects.clear_cache()
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):  # One failed. Spare the tests that follow.
            drop_everything()
            call_command("migrate", verbosity=0)


@pytest.fixture(params=["restored", "upgraded in place"])
def lead(request, run):
    """A lead of the old site, signed in to today's with the old password."""
    if request.param == "restored":
        outcome = run("restore", BACKUP, "--no-input")
    else:
        request.getfixturevalue("old_database")
        outcome = run("setup")
    assert (outcome.code, "Loaded" in outcome.out) == (0, False), outcome
    Form(client := Client(), "/admin/login/").set(username="lena", password=SERVED["password"]).save()
    return client


def as_far_as(old, new):
    """Returns `new` without the keys that `old` lacks, since a later version may say more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def assert_says_in_order(response, phrases):
    assert response.status_code == 200
    rest = text_of(response)
    for phrase in phrases:
        assert phrase in rest, response.request["PATH_INFO"]
        rest = rest[rest.index(phrase) + len(phrase) :]


def assert_roles_are_whole():
    for permission in Permission.objects.filter(content_type__app_label__in=("cards", "combat")):
        expected = set(ROLES[ROLES.index(least_role(permission.codename)) :])
        if permission.codename == "delete_enemy":  # The old site's team took this one away.
            expected.remove("Designer")
        assert set(permission.group_set.values_list("name", flat=True)) == expected, permission


def test_it_serves_what_it_served(lead, run, settings):
    for ruleset, file in SERVED["exports"].items():
        assert run("cards", "export", "-", "--ruleset", ruleset).out == file
    content = json.loads(run("combat", "export", "-").out)
    assert as_far_as(SERVED["combat_export"], content) == SERVED["combat_export"]
    assert {url: hashlib.sha256(lead.get(url).content).hexdigest() for url in SERVED["sha256"]} == SERVED["sha256"]
    for url, document in SERVED["documents"].items():
        assert as_far_as(document, lead.get(url).json()) == document, url

    for url, phrases in SERVED["history"].items():
        assert_says_in_order(lead.get(url), phrases)
    changes = [phrase for change in SERVED["changes"] for phrase in change]
    assert_says_in_order(lead.get(admin_url("changelist", model="change")), changes)
    assert_says_in_order(lead.get("/admin/combat/balancereport/1/change/"), ["Strike"])
    assert_says_in_order(lead.get(admin_url("change", 2, model="release")), ["Strike"])

    assert_roles_are_whole()
    settings.CARDSITE_API_ACCESS = "key"
    assert Client().get("/api/v1/cards.json", headers={"X-API-Key": SERVED["api_key"]}).status_code == 200


def test_work_goes_on_where_it_stopped(lead, run):
    for url, ending in SERVED["played_on"].items():
        assert lead.get(f"/play/{ending['fight']['id']}/").status_code == 200
        for move in ending["moves"]:
            body = {"version": lead.get(url).json()["version"], "action": move}
            assert lead.post(f"{url}actions/", body, "application/json").status_code == 200
        assert as_far_as(ending["fight"], lead.get(url).json()) == ending["fight"]

    assert run("cards", "undo", "--no-input").code == 0
    assert run("cards", "export", "-").out == SERVED["after_undo"]

    deletion = Snapshot.objects.get(before__id="winded", after__isnull=True)
    Form(lead, admin_url("restore", deletion.pk, model="change")).confirm()
    assert "winded" in ids()
    card_form(lead, Card.objects.get(game_id="snap")).set(cost=2).save()
    Form(lead, "/admin/combat/enemy/1/change/").set(health=48).save()
    assert run("cards", "release", "1.2").code == 0

    assert run("cards", "import", "--release", "1.0").code == 0
    rolled_back = hashlib.sha256(run("cards", "export", "-").out.encode()).hexdigest()
    assert rolled_back == SERVED["sha256"]["/api/v1/releases/1.0/cards.json"]


def test_a_permission_that_the_old_version_lacked_reaches_the_roles(old_database, run):
    with connection.cursor() as cursor:
        ids_of = "SELECT id FROM auth_permission WHERE codename = 'change_deck'"
        cursor.execute(f"DELETE FROM auth_group_permissions WHERE permission_id IN ({ids_of})")
        cursor.execute(f"DELETE FROM auth_permission WHERE id IN ({ids_of})")
        cursor.execute("DELETE FROM cardsite_setupstep WHERE name = 'permission change_deck'")
        cursor.execute("DROP TABLE django_session")  # So that there is a migration to run, whatever the version.
        cursor.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
    assert run("setup").code == 0
    assert {group.name for group in Group.objects.filter(permissions__codename="change_deck")} == {"Designer", "Lead"}
    assert_roles_are_whole()


def test_its_unedited_examples_can_be_removed_and_brought_back(lead, run):
    before = run("combat", "export", "-").out
    Form(lead, "/admin/combat/encounter/examples/delete/").confirm()
    left = {
        kind: [entry["id"] for entry in some] for kind, some in json.loads(run("combat", "export", "-").out).items()
    }
    assert left == {"enemies": ["ditch_lurker"], "decks": ["starter"], "encounters": []}
    run("cards", "undo")
    assert run("combat", "export", "-").out == before
