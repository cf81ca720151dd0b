import json
import os
import re
import signal
import socket
import sqlite3
from contextlib import closing
from urllib.request import urlopen

import pytest
from django.contrib.auth.models import Group, User

from cards.models import Card, Library
from combat.models import Encounter
from tests.samples import card, edit, file_of, ids, library


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path / "home"


@pytest.mark.django_db
class TestSetup:
    def test_it_makes_an_account_and_prints_its_password_once(self, run):
        password = re.search(r"with the password (\w{16})", run("setup").out)[1]
        assert run("setup").out == ""
        assert User.objects.get(username="admin").check_password(password)
        assert set(Encounter.objects.values_list("ruleset", flat=True)) >= {"battle"}

    def test_it_never_overwrites_or_brings_back_a_card(self, run):
        run("setup")
        edit("strike", cost=3)
        Card.objects.filter(game_id="winded").delete()
        Group.objects.get(name="Designer").permissions.clear()
        before = library()
        run("setup")
        assert (library(), Group.objects.get(name="Designer").permissions.count()) == (before, 0)

    def test_empty_declines_content_for_good(self, run):
        run("setup", "--empty")
        run("setup")
        assert (ids(), ids("gwent"), Encounter.objects.count()) == ([], [], 0)

    def test_the_games_file_is_loaded_and_remembered(self, run, write, monkeypatch, tmp_path):
        path = write(card(lore="Old."))
        run("setup", "--cards", path.name)
        assert (ids(), Library.current().format) == (["jab"], "extended")
        edit("jab", cost=2)
        monkeypatch.chdir(tmp_path / "home")
        assert run("cards", "export").code == 0
        assert json.loads(path.read_bytes())["cards"][0]["cost"] == 2

    def test_a_broken_game_file_can_be_mended_and_tried_again(self, run, write):
        refused = run("setup", "--cards", write(card(cost=-1)))
        assert (refused.code, "cards[0] (jab) cost" in refused.err, "password" in refused.out) == (1, True, True)
        run("setup", "--cards", write(card()))
        assert ids() == ["jab"]


def test_check_needs_no_database_and_leaves_nothing_behind(new_site, tmp_path):
    assert new_site.run("cards", "check", "-", input=file_of(card()).decode()).returncode == 0
    assert new_site.run("cards", "check", "--nope").returncode == 2
    assert list(tmp_path.iterdir()) == []


def test_a_command_creates_the_database_and_later_updates_it(new_site, tmp_path):
    home = tmp_path / "home"
    assert str(home) in new_site.run("cards", "import", "-", input=file_of(card(name="霜")).decode()).stderr
    assert (home / ".gitignore").read_text() == "*\n"
    assert os.name == "nt" or home.stat().st_mode & 0o777 == 0o700
    new_site.run("migrate", "sessions", "zero")
    exported = new_site.run("cards", "export", "-")
    assert json.loads(exported.stdout) == {"cards": [card(name="霜")]}
    with closing(sqlite3.connect(exported.stderr.partition(" is in ")[2].strip())) as copy:
        assert copy.execute("SELECT name FROM cards_card").fetchall() == [("霜",)]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM to catch")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_serves_a_styled_site_and_stops_whole(stop, new_site, tmp_path):
    server, address = new_site.serve("--workers", 2)
    port = int(address.rpartition(":")[2])
    assert json.load(urlopen(f"{address}/healthz")) == {"status": "ok"}
    assert json.load(urlopen(f"{address}/api/v1/cards/strike/"))["cost"] == 1
    for sheet in re.findall(r'href="(/static/[^"]+)"', urlopen(address).read().decode()):
        assert urlopen(address + sheet).status == 200
    second = new_site.run("serve", "--port", port)
    assert (second.returncode, f"port {port} is already in use" in second.stderr) == (1, True)
    server.send_signal(stop)
    assert server.wait(30) == 0
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
    assert "Traceback" not in (tmp_path / "server.log").read_text()


def test_serve_stays_on_loopback_until_hosts_are_named(run):
    assert "CARDSITE_ALLOWED_HOSTS" in run("serve", "--host", "0.0.0.0").err


@pytest.mark.parametrize(
    ("name", "value"),
    [("CARDSITE_TIME_ZONE", "Mars"), ("CARDSITE_HTTPS", "banana"), ("CARDSITE_ALLOWED_HOSTS", "https://localhost")],
)
def test_a_bad_setting_is_named(new_site, name, value):
    new_site.env[name] = value
    assert new_site.run("check").stderr.startswith(f"Cardsite cannot start: {name}")
