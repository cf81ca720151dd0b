"""Reports and commands as real processes: started, cancelled, killed and interrupted."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from cards.library.problems import Refused
from cards.models import Card
from combat.models import BalanceReport
from combat.reports import running
from combat.reports.studies import Study
from tests.combat.balance.children import share_database
from tests.conftest import ROOT
from tests.samples import add_cards, card

ENDLESS = Study("battle", 10**6)


@pytest.fixture(autouse=True)
def site(transactional_db, content, monkeypatch):
    share_database(monkeypatch)


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def ended(report):
    return until(BalanceReport.objects.filter(pk=report.pk).exclude(status="running").first)


@pytest.fixture
def children(monkeypatch):
    """The processes that reports start."""
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *args, **kw: started.append(popen(*args, **kw)) or started[-1])
    yield started
    for child in started:
        child.kill()
        child.wait()


@pytest.fixture
def playing(children, admin_user):
    report = running.start(ENDLESS, admin_user)
    until(BalanceReport.objects.filter(fights__gt=0).exists)
    return report


def test_a_report_holds_what_its_command_prints(children, admin_user, run):
    report = ended(running.start(Study("battle", 3, seed=4, encounters=["ditch"]), admin_user))
    assert (report.status, report.error, children[0].wait(60)) == ("done", "", 0)
    words = shlex.split(report.command)
    again = json.loads(run(*words[words.index("combat") :], "--json", "--workers", 1).out)
    assert again | {"seconds": 0} == report.result | {"seconds": 0}


def test_one_runs_at_a_time_lets_editors_save_and_stops_when_cancelled(playing, children, admin_user, admin_client):
    with pytest.raises(Refused, match="another report is running"):
        running.start(ENDLESS, admin_user)
    add_cards(card("meanwhile"))
    assert Card.objects.filter(game_id="meanwhile").exists()
    assert BalanceReport.objects.get().status == "running"
    admin_client.post(f"/admin/combat/balancereport/{playing.pk}/cancel/")
    assert children[0].wait(60) == 0
    assert (ended(playing).status, ended(playing).error) == ("cancelled", "Cancelled by admin.")


def test_a_killed_run_is_marked_as_failed(playing, children):
    children[0].kill()
    assert (ended(playing).status, ended(playing).error[:11]) == ("failed", "Its process")


def test_a_run_ends_with_its_server(playing, children):
    children[0].stdin.close()
    assert (ended(playing).status, ended(playing).error) == ("failed", "The server was stopped while it ran.")
    assert children[0].wait(60) == 0


@pytest.mark.skipif(os.name != "posix", reason="uses a terminal and a process group")
def test_ctrl_c_stops_the_progress_bar_and_every_worker():
    terminal, screen = os.openpty()
    command = [sys.executable, ROOT / "manage.py", "combat", "simulate", "--games=100000000", "--workers=2"]
    options = {"stdout": subprocess.PIPE, "stderr": screen, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen(command, start_new_session=True, **options) as process, os.fdopen(terminal, "rb", 0) as shown:
        os.close(screen)
        seen = b""
        while b"/100000000" not in seen:
            seen += shown.read(4096)
        os.killpg(process.pid, signal.SIGINT)
        while b"Stopped." not in seen:
            seen += shown.read(4096)
        # The workers share its standard output, which therefore ends only when they all have.
        assert (process.communicate(timeout=60)[0], process.returncode) == (b"", 130)
    assert b"Traceback" not in seen
