"""`combat play` and `combat run`."""

import io
import json
from pathlib import Path

import pytest

from tests.samples import add_cards, card

SCENARIOS = Path(__file__).parent / "scenarios"


@pytest.fixture
def play(content, run, monkeypatch):
    def play(typed, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return run("combat", "play", "--seed", 1, *options)

    return play


def test_a_whole_fight_in_the_terminal(play):
    done = play("1\n" * 500)
    assert "Result: win.\n" in done.out
    assert done.out == play("1\n" * 500).out


def test_the_terminal_survives_typos_and_can_undo_and_save(play, run):
    done = play("u\n0\n99\nwhat\n1\nu\n1\ns saved.json\ns saved.json\n", "--card", "strike")
    assert done.code == 0
    assert "1. Play Strike on Ditch Lurker (6 damage)" in done.out
    assert "nothing to undo" in done.out
    assert "choose a name that is not taken" in done.out
    assert json.loads(Path("saved.json").read_text())["scenarios"][0]["actions"] == [["play", "strike", 0]]
    assert run("combat", "run", "saved.json").code == 0


def test_a_cards_text_cannot_steer_the_terminal(play):
    add_cards(card(description="\x1b[2J"))
    assert "Jab: \\x1b[2J" in play("", "--card", "jab").out


def test_play_without_an_encounter_says_what_to_do(db, run):
    done = run("combat", "play")
    assert (done.code, "no battle encounter" in done.err) == (1, True)


def test_run_needs_no_database_for_files_with_their_own_cards(run):
    done = run("combat", "run", SCENARIOS / "battle-base.json", SCENARIOS / "battle-extended.json")
    assert (done.code, done.out, done.err) == (0, "34 passed, 0 failed.\n", "")


def test_run_reports_each_failure_and_goes_on(starter_cards, run):
    setup = {"player": {"hand": ["strike"]}, "enemies": [{"health": 20}]}
    scenarios = [
        {"name": name, "setup": setup, "actions": [["play", "strike", 0]], "expect": {"enemies": [{"health": health}]}}
        for name, health in (("Wrong", 15), ("Right", 14))
    ]
    Path("mine.json").write_text(json.dumps({"ruleset": "battle", "scenarios": scenarios}))
    done = run("combat", "run", "missing.json", "mine.json")
    assert done.code == 1
    assert done.err.startswith("error: missing.json: cannot read")
    assert done.out.splitlines() == [
        "FAILED mine.json: Wrong",
        "  expect.enemies[0].health: expected 15, got 14",
        "1 passed, 1 failed, 1 file could not be run.",
    ]


def test_a_finished_fight_can_be_saved(play, run):
    moves = play("1\n" * 500).out.partition("Result:")[0].count("> ")
    assert "Wrote end.json" in play("1\n" * moves + "s end.json\n").out.partition("Result:")[2]
    assert run("combat", "run", "end.json").code == 0
