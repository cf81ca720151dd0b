import json
from pathlib import Path

import pytest

from cards.library import CardLibrary
from cards.library.problems import Refused
from combat.engine.scenarios import read_scenarios

FOLDER = Path(__file__).parent / "scenarios"
SCENARIOS = [
    pytest.param(scenario, id=f"{path.stem}: {scenario.name}")
    for path in sorted(FOLDER.glob("*.json"))
    for scenario in read_scenarios(path.read_bytes(), library=None)[0]
]
CARDS = json.loads((FOLDER / "battle-base.json").read_bytes())["cards"]
SETUP = {"player": {"hand": ["hit"]}, "enemies": [{"health": 20}]}


def read(**changes):
    scenario = {"name": "Test", "setup": SETUP, "actions": [["play", "hit", 0]], "expect": {}} | changes
    file = {"ruleset": "battle", "cards": CARDS, "scenarios": [scenario]}
    return read_scenarios(json.dumps(file).encode(), library=None)[0][0]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario_passes(scenario):
    assert scenario.run() == []


@pytest.mark.parametrize(
    ("changes", "failure"),
    [
        ({"expect": {"enemies": [{"health": 15}]}}, "expect.enemies[0].health: expected 15, got 14"),
        ({"expect": {"player": {"hand": ["hit"]}}}, 'expect.player.hand: expected 1 item ["hit"], got 0 items []'),
        ({"expect": {"player": {"helth": 1}}}, "expect.player.helth: the state has no such key. Did you mean health?"),
        ({"expect": {"round": True}}, "expect.round: expected true, got 1"),
        ({"expect": {"result": "win"}}, 'expect.result: expected "win", got null'),
        ({"refused": True}, 'actions[0]: ["play", "hit", 0] should be refused, and was not'),
        ({"actions": [["play", "jab", 0]]}, 'actions[0]: ["play", "jab", 0] was refused: "jab" is not in your hand.'),
        (
            {"actions": [["play", "hit"], ["end_turn"]], "refused": True},
            'actions[0]: ["play", "hit"] was refused: Hit needs a target.',
        ),
    ],
)
def test_a_wrong_expectation_fails(changes, failure):
    assert [str(problem) for problem in read(**changes).run()] == [failure]


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"setup": SETUP | {"player": {"hand": ["hti"]}}}, ".setup.player.hand[0]: there is no card"),
        ({"setup": SETUP | {"player": {"hnad": []}}}, ".setup.player.hnad: unknown key. Did you mean hand?"),
        ({"setup": SETUP | {"player": 3}}, ".setup.player: must be an object, got 3"),
        ({"setup": {"enemies": [{}]}}, ".setup.enemies[0].health: is required"),
        ({"setup": {"enemies": [{"health": 1}] * 6}}, ".setup.enemies: has 6 items, and the limit is 5"),
        (
            {"setup": {"enemies": [{"health": 1, "moves": [{"type": "POISON", "value": 1}]}]}},
            ".setup.enemies[0].moves[0].duration: POISON needs a duration",
        ),
        ({"setup": None}, ': needs either "setup"'),
        ({"setup": None, "start": {"deck": ["hit"], "opening": ["jab"], "enemies": [{"health": 1}]}}, ".start.opening"),
        ({"actions": ["end_turn"]}, ".actions[0]: An action is a list"),
        ({"actions": [["play", "hit", True]]}, ".actions[0]: An action holds only"),
        ({"actions": [], "refused": True}, ".refused: needs an action"),
        ({"expect": None}, ".expect: is required"),
        ({"seed": -1}, ".seed: must be 0 or more"),
    ],
)
def test_a_malformed_scenario_names_the_place(changes, error):
    with pytest.raises(Refused) as refusal:
        read(**changes)
    [problem] = refusal.value.problems
    assert str(problem).startswith(f"scenarios[0]{error}")


def test_a_file_without_cards_plays_the_library():
    file = {"ruleset": "battle", "scenarios": [{"name": "Test", "setup": SETUP, "expect": {}}]}
    with pytest.raises(Refused, match='no card with the id "hit"'):
        read_scenarios(json.dumps(file).encode(), {"battle": CardLibrary(())}.get)
