"""The real server and the real commands: their processes, connections, request bodies and environment."""

import io
import json
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection

from cardsite.serving.bodies import with_whole_bodies
from combat.models import CombatSession
from tests.samples import add_cards, card
from tests.web import WebClient

SESSIONS = "/api/v1/combat/sessions/"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_free(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return False
    return True


def test_workers_end_with_a_killed_server(site):
    server, address = site.serve("--empty", "--workers", 2)
    assert WebClient(address).get("/healthz").status_code == 200
    server.kill()
    eventually(lambda: is_free(urlsplit(address).port))


def test_a_chunked_body_is_read_whole_or_refused(site):
    site.env["CARDSITE_ADMIN_PASSWORD"] = "password"
    _, address = site.serve("--workers", 1)
    client = WebClient(address).sign_in()
    client.headers = {"Content-Type": "application/json", "X-CSRFToken": client.cookies["csrftoken"].value}
    started = json.loads(client.request("POST", SESSIONS, iter([b'{"encounter": "fen",', b' "seed": 5}'])).text)
    assert (started["seed"], CombatSession.objects.get().encounter.key) == (5, "fen")
    assert client.request("POST", SESSIONS, iter([b" " * (5 * 2**19 + 1)])).status_code == 411
    assert client.request("POST", SESSIONS, iter([])).status_code == 411
    assert CombatSession.objects.count() == 1


@pytest.mark.parametrize(("url", "type"), [(SESSIONS, "json"), ("/play/new/", "x-www-form-urlencoded")])
def test_a_body_that_is_cut_off_is_not_acted_on(transactional_db, admin_client, rf, url, type):
    token, statuses = "t" * 32, []
    headers = {"Cookie": f"csrftoken={token}; sessionid={admin_client.session.session_key}", "X-CSRFToken": token}
    environ = rf.post(url, "{}" if type == "json" else "seed=12", f"application/{type}", headers=headers).environ
    environ |= {"wsgi.input": io.BytesIO(environ["wsgi.input"].read()), "CONTENT_LENGTH": "99"}
    reply = with_whole_bodies(WSGIHandler())(environ, lambda status, headers: statuses.append(status))
    assert (statuses, b"".join(reply)) == (["400 Bad Request"], b"The request was cut off.")


def test_postgresql_connections_are_shared_and_outlast_a_restart(site):
    if connection.vendor != "postgresql":
        pytest.skip("needs PostgreSQL")
    pytest.importorskip("psycopg_pool")
    site.env["PGAPPNAME"] = name = f"served-{os.getpid()}"
    _, address = site.serve("--empty", "--workers", 1)

    def ask(what):
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {what} FROM pg_stat_activity WHERE application_name = %s", [name])
            return set(cursor.fetchall())

    def rush():
        with ThreadPoolExecutor(16) as pool:
            assert set(pool.map(lambda _: WebClient(address).get("/api/v1/cards/").status_code, range(64))) == {200}

    rush()
    before = ask("pid")
    assert 1 <= len(before) <= 8
    ask("pg_terminate_backend(pid)")
    eventually(lambda: not ask("pid"))
    assert WebClient(address).get("/healthz").status_code == 200
    rush()
    assert 1 <= len(ask("pid")) <= 8


def test_a_setting_may_start_with_a_dollar(site, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    site.env |= {"CARDSITE_ADMIN_PASSWORD": "$ecret", "ecret": "something else"}
    site.run("setup", "--empty")
    assert User.objects.get(username="admin").check_password("$ecret")


def test_piped_output_is_utf8_whatever_the_locale(site, write):
    add_cards(card(name="Épée 霜"))
    site.env |= {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C", "PYTHONIOENCODING": ""}
    assert "Épée 霜" in site.run("cards", "diff", write(card())).stdout
    assert "霜" in site.run("cards", "import", write(card(type="霜"))).stderr
