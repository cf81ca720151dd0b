"""Pairs and loops, by planting them."""

from dataclasses import replace

import pytest

from cards.library import CardLibrary
from cards.library.rulebook import read_rulebook
from combat.balance.combos import pairs
from combat.balance.combos.endless_turns import Attempt, on_dummy, replay
from combat.balance.combos.loops import LoopSearch
from combat.balance.combos.pairs import PairSearch, Sieve
from combat.balance.combos.search import find_combos
from combat.balance.crews import WorkerPool, thread_pool
from combat.engine.battle import BattleSetup
from tests.combat.balance.arenas import DEFEND, STRIKE, card, enemy, lab

SCRIPTS = {
    "MARK": "apply(me, MARKED, value)",
    "DRAW": "draw(value)",
    "CHARGE": "me.energy += value",
    "PAY": "lose(me, value)",
    "ECHO": "add(card, hand)",
}
RULES = read_rulebook(
    {
        "extends": "extended",
        "statuses": [{"id": "MARKED", "name": "Marked"}],
        "effects": [
            *({"type": name, "helpful": True, "script": script} for name, script in SCRIPTS.items()),
            {"type": "CASH_IN", "script": "attack(target, value if me.MARKED else 4)"},
        ],
    }
)
MARK, CASH_IN = card("mark", ("MARK", 1), target="SELF"), card("cash_in", ("CASH_IN", 40))
JABS = [card(f"jab{value}", ("DAMAGE", value)) for value in range(3, 9)]
PEEK = card("peek", ("DRAW", 1), cost=0, target="SELF")
STUDY = card("study", ("DRAW", 2), cost=2, target="SELF")
SPARK = card("spark", ("CHARGE", 1), cost=0, target="SELF")
SURGE = card("surge", ("CHARGE", 2), cost=0, target="SELF")
RUSH = card("rush", ("DRAW", 1), ("CHARGE", 1), target="SELF")
BLEED = card("bleed", ("DRAW", 1), ("PAY", 1), cost=0, target="SELF")
ECHO = card("echo", ("ECHO", 1), cost=0, target="SELF")
LIBRARY = CardLibrary([MARK, CASH_IN, *JABS, PEEK, STUDY, SPARK, SURGE, RUSH, BLEED, ECHO], RULES)
OGRE = BattleSetup(
    (*[STRIKE] * 4, *[DEFEND] * 3),
    (enemy(120, ("DAMAGE", 9), ("DAMAGE", 14), order="weighted"),),
    health=300,
    rulebook=RULES,
)


def ids(*cards):
    return [each.id for each in cards]


def combos(*cards, required=None, games=60, **options):
    return find_combos(lab(OGRE, games=games, **options), LIBRARY, ids(*cards), required)


def loops(*cards, required=None):
    return [row["cards"] for row in LoopSearch(lab(OGRE), LIBRARY).run(ids(*cards), required)["loops"]]


def test_a_planted_synergy_comes_through_the_sieves_and_nothing_else_does(monkeypatch):
    monkeypatch.setattr(pairs, "SIEVES", (Sieve("Screening", 10, 10), Sieve("Narrowing", 4, 4)))
    result = combos(MARK, CASH_IN, *JABS)
    [pair] = result["pairs"]
    assert (pair["cards"], result["pairs_tried"], len(result["unconfirmed"])) == (["cash_in", "mark"], 28, 3)
    assert 10 < pair["low"] < pair["synergy"] < pair["high"]
    apart = sum(each["delta"] for each in pair["alone"])
    assert pair["synergy"] == pytest.approx(pair["together"]["delta"] - apart, abs=0.001)


def test_chance_lists_no_pair_even_when_few_fights_make_it_large():
    twins = [replace(DEFEND, id=f"twin{number}") for number in range(5)]
    every = [(first.id, second.id) for first in twins for second in twins if first.id < second.id]
    found = [PairSearch(lab(OGRE, games=6, seed=seed), CardLibrary(twins)).run(every) for seed in range(20)]
    assert sum(bool(result["pairs"]) for result in found) <= 1


def test_a_strong_card_is_no_combo_with_a_useless_one():
    cards = [card("maul", ("DAMAGE", 30)), card("brick", ("DAMAGE", 1), cost=9)]
    assert PairSearch(lab(OGRE, games=400), CardLibrary(cards)).run([("maul", "brick")])["pairs"] == []


def test_one_card_is_tried_with_each_other():
    result = combos(MARK, CASH_IN, *JABS[:2], required="mark")
    assert (result["pairs_tried"], result["pairs"][0]["cards"]) == (3, ["mark", "cash_in"])


def test_the_answer_is_the_same_on_any_number_of_workers():
    with thread_pool(3) as crew:
        results = [combos(MARK, CASH_IN, PEEK, games=10, crew=each) | {"seconds": 0} for each in (crew, WorkerPool())]
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("cards", "found"),
    [
        ([PEEK, *JABS], [["peek", "peek"]]),
        ([RUSH, MARK], [["rush", "rush"]]),
        ([ECHO, MARK], [["echo"]]),
        ([STUDY, SURGE, MARK], [["study", "study", "surge"]]),
        ([STUDY, SPARK], []),  # It runs out of energy.
        ([BLEED], []),  # The player dies of it.
    ],
)
def test_the_smallest_sets_that_loop_are_found(cards, found):
    assert loops(*cards) == found


def test_a_card_is_not_blamed_for_a_loop_that_runs_without_it():
    assert loops(PEEK, MARK, required="mark") == []
    assert loops(PEEK, RUSH, MARK, required="rush") == [["peek", "rush"], ["rush", "rush"]]


def test_a_loop_is_endless_in_the_plain_engine_too():
    [row] = LoopSearch(lab(OGRE), LIBRARY).run(ids(STUDY, SURGE))["loops"]
    attempt = Attempt(tuple(row["fight"]["order"]), row["fight"]["seed"])
    assert "endless" in [event.kind for event in replay(on_dummy(OGRE, LIBRARY, row["cards"]), attempt, 2000)]
