"""Real processes on the test database: many at once, and killed halfway."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import OperationalError, connection

from cards.models import Card, Change, Snapshot
from tests.forms import Form, admin_url, card_form
from tests.processes import MANAGE
from tests.samples import add_cards, card, library, many_cards
from tests.web import WebClient

EDITORS, EDITS = 8, 3


def test_editors_an_importer_and_readers_at_once(site, write, tmp_path):
    [shared] = add_cards(card("shared", cost=0))
    site.env["CARDSITE_ADMIN_PASSWORD"] = "password"
    _, address = site.serve("--empty", "--workers", 2)
    signed_in, done = WebClient(address).sign_in(), Event()

    def editor():
        """Adds one to the shared card's cost, starting over whenever somebody else was quicker."""
        saved = 0
        while saved < EDITS:
            form = Form(signed_in, admin_url("change", shared.pk))
            response = form.set(cost=int(form["cost"]) + 1).post()
            assert response.status_code == 302 or "changed this card while you had it open" in response.text
            saved += response.status_code == 302

    def importer():
        for cost in (1, 2, 3):
            path = write(*(data | {"cost": cost} for data in many_cards(300)))
            assert site.run("cards", "import", path).returncode == 0
            for _ in range(4):  # Whichever worker answers, it has the import.
                assert json.loads(WebClient(address).get("/api/v1/cards.json").text)["cards"][-1]["cost"] == cost

    def reader(url, key):
        while not done.wait(0.05):
            response = WebClient(address).get(url)
            assert response.status_code == 200
            imported = json.loads(response.text)[key][1:]
            assert len(imported) in (0, 300)
            assert len({(data["cost"], len(data["effects"])) for data in imported}) <= 1

    with ThreadPoolExecutor(EDITORS + 3) as pool:
        readers = [
            pool.submit(reader, "/api/v1/cards.json", "cards"),
            pool.submit(reader, "/api/v1/cards/?page_size=999", "results"),
        ]
        try:
            for writer in [pool.submit(importer), *(pool.submit(editor) for _ in range(EDITORS))]:
                writer.result()
        finally:
            done.set()
        for each in readers:
            each.result()
    assert (
        Card.objects.get(pk=shared.pk).cost == EDITORS * EDITS == Snapshot.objects.filter(card_pk=shared.pk).count() - 1
    )
    assert "Traceback" not in (tmp_path / "server.log").read_text()


# Runs the real command, and waits to be killed once two batches have been written.
STALLED_IMPORT = """
import sys, django
django.setup()
from cards.store import writing
from cardsite.cli import main
real, calls = writing._snapshot, []
def stall(*args):
    real(*args)
    calls.append(1)
    if len(calls) == 2:
        print("halfway", flush=True)
        sys.stdin.read()
writing._snapshot = stall
main()
"""


def test_an_import_killed_halfway_leaves_the_old_library(site, write):
    add_cards(card("old"))
    path = write(*many_cards(3000))
    command = [sys.executable, "-c", STALLED_IMPORT, "cards", "import", path, "--prune"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=MANAGE.parent, env=site.env, text=True, **pipes) as process:
        assert process.stdout.readline() == "halfway\n"
        assert library() == [card("old")]
        process.kill()
    assert (library(), Change.objects.count()) == ([card("old")], 1)
    assert site.run("cards", "import", path, "--prune").returncode == 0


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX limit on file size")
def test_a_write_that_the_system_cuts_short_leaves_the_old_file(site, tmp_path):
    import resource

    add_cards(card())
    site.run("cards", "export", "cards.json")
    before = (tmp_path / "cards.json").read_bytes()
    add_cards(*many_cards(1000))
    refused = site.run(
        "cards", "export", "cards.json", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99_999,) * 2)
    )
    assert (refused.returncode, "cannot write cards.json" in refused.stderr) == (1, True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_on_a_terminal_only(site, write):
    path = write(*many_cards(2500))
    assert site.run("cards", "import", path, "--dry-run").stderr == ""
    ours, theirs = os.openpty()
    site.env["TERM"] = "xterm"
    site.start("cards", "import", path, stderr=theirs, stdout=subprocess.DEVNULL)
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        shown = b""
        while b"Saving" not in shown:
            shown += terminal.read(4096)
    assert b"Checking" in shown


def test_a_database_that_is_away_is_a_503_and_the_save_can_be_sent_again(admin_client):
    [row] = add_cards(card())
    form = card_form(admin_client, row).set(cost=2)

    def away(*args):
        raise OperationalError("database is locked")

    with connection.execute_wrapper(away):
        responses = [admin_client.get("/healthz"), admin_client.get("/api/v1/cards.json")]
    with connection.execute_wrapper(lambda run, sql, *rest: away() if sql.startswith("UPDATE") else run(sql, *rest)):
        responses.append(form.post())
    assert [response.status_code for response in responses] == [503] * 3
    form.save()
    assert library()[0]["cost"] == 2
