"""`combat simulate` and `combat balance`, as a user runs them."""

import hashlib
import json
import shlex
import socket

import pytest

from cards.library.writer import dump_cards
from cards.models import Card, Effect
from cards.store import DatabaseCards
from cards.store.releases import make_release
from combat.models import Encounter
from combat.starter import load_starter_content
from tests.conftest import ROOT
from tests.samples import add_cards, card, upgrade

QUICK = ("--workers", 1, "--games", 2, "--encounter", "ditch")


@pytest.fixture
def lab(run):
    def lab(*words):
        outcome = run("combat", *words, "--json")
        assert (outcome.code, outcome.err) == (0, "")
        return json.loads(outcome.out)

    return lab


def test_simulate_plays_the_first_encounter_with_the_greedy_bot(content, lab):
    result = lab("simulate", "--games", 20, "--workers", 1)
    assert (result["bot"], result["games"], [each["id"] for each in result["encounters"]]) == ("greedy", 20, ["ditch"])
    assert result["win_rate"]["low"] < result["wins"] / 20 <= result["win_rate"]["high"]
    assert result["decisions"] > 20 * result["rounds"]["mean"]
    assert result["seconds"] > 0


def test_simulate_prints_tables_even_for_one_game(content, run):
    out = run("combat", "simulate", "--games", 1, "--workers", 1).out
    assert all(words in out for words in ("The Ditch", "Health lost", "Strike", "1 fight by the greedy bot"))


@pytest.mark.parametrize("ruleset", ["gwent", "duel"])
def test_both_commands_play_the_games_for_two(db, run, lab, ruleset):
    cards = add_cards(*json.loads((ROOT / f"fixtures/{ruleset}.json").read_bytes())["cards"], ruleset=ruleset)
    assert load_starter_content(ruleset)
    encounter = ("--encounter", Encounter.find(ruleset).key, "--workers", 1)
    assert lab("simulate", *encounter, "--games", 40, "--opponent", "random")["win_rate"]["low"] > 0.5
    result = lab("balance", *encounter, "--games", 2)
    assert (result["measure"], len(result["cards"])) == ("win_rate", len(cards))
    assert "Win rate gained" in run("combat", "balance", *encounter, "--games", 2).out
    assert "search" in run("combat", "simulate", *encounter, "--bot", "search").err


def test_balance_weighs_every_card_but_drafts_in_every_encounter(content, lab):
    add_cards(card("unfinished"), draft=True)
    result, cards = lab("balance", "--games", 2, "--workers", 1, "--bot", "random"), DatabaseCards().get_all_cards()
    assert {row["id"] for row in result["cards"]} == {each.id for each in cards}
    assert all(row["low"] <= row["delta"] <= row["high"] for row in result["cards"])
    assert len(result["cards"][0]["encounters"]) == Encounter.objects.count()
    assert result["cards_sha256"] == hashlib.sha256(dump_cards(cards)).hexdigest()


def test_its_own_command_repeats_a_result_whatever_the_ids(content, lab):
    add_cards(card("--it's odd", upgrade=upgrade()), draft=True)
    first = lab("balance", "--card=--it's odd", *QUICK, "--seed", 9)
    assert {row["id"] for row in first["cards"]} == {"--it's odd", "--it's odd+"}
    words = shlex.split(first["command"])
    assert lab(*words[words.index("balance") :], "--workers", 1)["cards"] == first["cards"]
    assert [row["id"] for row in lab("balance", "--card=--it's odd+", *QUICK)["cards"]] == ["--it's odd+"]


def test_the_table_warns_of_easy_encounters_and_of_bots(content, run):
    out = run("combat", "balance", *QUICK, "--card", "strike", "--by-encounter").out
    assert all(words in out for words in ("The Ditch: too easy", "in ditch", "Bots are not players"))


def test_a_release_is_weighed_against_the_one_before_whatever_came_later(content, run, lab):
    make_release("1")
    Effect.objects.filter(card__game_id="strike").update(value=14)
    Card.objects.filter(game_id="strike").update(game_id="blow")
    Card.objects.filter(game_id="defend").update(name="Guard")
    make_release("2")
    words = ("balance", "--release", "2", "--encounter", "mill", "--games", 20, "--workers", 1)
    rows = lab(*words)["cards"]
    assert [(row["id"], row["verdict"]) for row in rows] == [("blow", "stronger")]
    Effect.objects.filter(card__game_id="defend").update(value=50)
    assert lab(*words)["cards"] == rows
    Card.objects.filter(game_id="blow").update(game_id="hit")
    assert lab(*words)["cards"] == rows
    assert "is the first" in run("combat", "balance", "--release", "1").err
    assert "none of those cards plays differently" in run("combat", *words, "--card", "defend").err


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["balance", "--card", "strik"], 1, "Did you mean strike?"),
        (["balance", "--card", "strike+"], 1, "no battle card with the id"),
        (["balance", "--card", "a\0b"], 1, "no battle card with the id"),
        (["balance", "--release", "9"], 1, "no release named 9"),
        (["balance", "--ruleset", "duel"], 1, "no duel cards"),
        (["simulate", "--ruleset", "duel"], 1, "no duel encounter"),
        (["simulate", "--encounter", "dich"], 1, "Did you mean ditch?"),
        (["simulate", "--scheduler", "127.0.0.1:port"], 1, "Dask"),
        (["simulate", "--scheduler", "post://box"], 1, "Dask"),
        (["simulate", "--scheduler", ""], 1, "Dask"),
        (["simulate", "--opponent", "random"], 1, "only one seat"),
    ],
)
def test_what_cannot_be_run_is_refused_with_the_reason(content, run, words, code, message):
    outcome = run("combat", *words)
    assert (outcome.code, outcome.out) == (code, "")
    assert message in outcome.err


@pytest.mark.parametrize("words", [["--games", 1], ["--workers", 0], ["--games", "many"], ["--seed", -1]])
def test_a_number_out_of_range_is_wrong_usage(db, run, words):
    assert f"argument {words[0]}" in run("combat", "balance", *words).err


def test_a_scheduler_that_does_not_answer_is_refused(content, run, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("combat.balance.crews.CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        outcome = run("combat", "simulate", "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert outcome.code == 1
    assert "cannot reach a Dask scheduler" in outcome.err
