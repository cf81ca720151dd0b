from functools import partial

import pytest

from cards.library.problems import Refused
from combat.engine import RULESETS, Fight, Stream
from combat.engine.matches import MatchSetup

from .positions import position, refusal

duel = partial(position, "duel")
DUEL = RULESETS["duel"]


def test_the_first_turn_has_no_draw_and_no_battle_phase():
    deck = (duel({"deck": ["spark"]}, {}).game.cards["spark"],) * 20
    fight = Fight.start(DUEL, MatchSetup((deck, deck)), 1)
    first = fight.pending.seat
    assert [(len(player.hand), len(player.deck)) for player in fight.game.players] == [(4, 16)] * 2
    assert refusal(fight, "attack", ["spark"], None)[1] == "The first turn of the match has no battle phase."
    fight.answer(["end_phase"])
    assert (fight.pending.seat, fight.pending.kind) == (1 - first, "placement")
    assert len(fight.game.players[1 - first].hand) == 5
    fight.answer(["end_phase"])
    assert (fight.pending.seat, fight.pending.kind, fight.game.round) == (1 - first, "battle", 1)
    fight.answer(["end_phase"])
    assert fight.game.round == 2


def test_an_empty_deck_loses_when_its_turn_starts_and_not_before():
    fight = duel({"field": ["spark", "ember"]}, {"deck": ["gust"]}, phase="battle")
    fight.answer(["attack", ["spark"], None])
    fight.answer(["attack", ["ember"]])
    assert (fight.game.result, fight.game.players[1].damage) == (None, ["gust"])
    fight.answer(["end_phase"])
    assert (fight.game.result, fight.game.phase) == ("win", "over")


def test_a_full_field_can_fuse_in_any_order_and_with_an_empty_deck():
    fight = duel({"hand": ["kraken"], "field": ["spark", "gust", "golem", "spark"]}, {})
    fight.answer(["place", "kraken", ["golem", "spark"]])
    assert (fight.game.players[0].field, fight.game.players[0].hand) == (["gust", "spark", "kraken"], [])


def test_each_copy_attacks_once_and_is_ready_again_next_turn():
    fight = duel({"field": ["spark"] * 2, "deck": ["gust"]}, {"deck": ["gust"] * 9}, phase="battle")
    for _ in range(2):
        assert fight.pending.answers == [("attack", ("spark",), None), ("end_phase",)]
        fight.answer(["attack", ["spark"], None])
    assert fight.pending.answers == [("end_phase",)]
    for _ in range(4):
        fight.answer(["end_phase"])
    assert ("attack", ("spark",), None) in fight.pending.answers


@pytest.mark.parametrize(
    ("attacker", "beaten"), [("FIRE", "AIR"), ("AIR", "EARTH"), ("EARTH", "WATER"), ("WATER", "FIRE")]
)
def test_each_element_beats_only_the_next(attacker, beaten):
    names = ["FIRE", "AIR", "EARTH", "WATER"]
    cards = [{"id": name, "name": name, "level": 1, "elements": [name]} for name in names]
    fight = duel({"field": [attacker]}, {"field": names}, cards, phase="battle")
    assert fight.pending.answers == [("attack", (attacker,), beaten), ("end_phase",)]


@pytest.mark.parametrize(
    ("phase", "answer", "code"),
    [
        ("placement", ("place", "ember", []), "not_in_hand"),
        ("placement", ("place", "gust"), "field_full"),
        ("placement", ("place", "gust", ["spark"]), "bad_fusion"),
        ("placement", ("place", "golem", []), "bad_fusion"),
        ("placement", ("place", "golem", ["spark", "ember", "pebble"]), "bad_fusion"),
        ("placement", ("place", "golem", ["spark", "spark"]), "not_on_field"),
        ("placement", ("place", "golem", "spark"), "unknown_action"),
        ("placement", ("attack", ["spark"], "gust"), "wrong_phase"),
        ("battle", ("place", "gust", []), "wrong_phase"),
        ("battle", ("attack", [], "gust"), "no_attackers"),
        ("battle", ("attack", ["kraken"], "gust"), "not_on_field"),
        ("battle", ("attack", ["spark"], None), "missing_target"),
        ("battle", ("attack", ["spark"], "ember"), "bad_target"),
        ("battle", ("attack", ["spark", None, 3], ["x"]), "not_on_field"),
        # Both attackers have the better element, and it counts once.
        ("battle", ("attack", ["spark", "ember"], "roc"), "too_weak"),
    ],
)
def test_an_illegal_answer_gives_its_reason(phase, answer, code):
    roc = {"id": "roc", "name": "Roc", "level": 3, "elements": ["AIR"]}
    mine = {"hand": ["gust", "golem"], "field": ["spark", "ember", "pebble", "gust"]}
    assert refusal(duel(mine, {"field": ["gust", "roc"]}, [roc], phase=phase), *answer)[0] == code


def test_cards_strike_the_deck_alone():
    fight = duel({"field": ["spark", "ember"]}, {"deck": ["gust"]}, phase="battle")
    assert refusal(fight, "attack", ["spark", "ember"], None)[0] == "strike_alone"


def test_the_greedy_bot_splits_its_attackers_for_the_most_damage():
    mine = {"field": ["kraken", "spark", "pebble"]}
    fight = duel(mine, {"field": ["gust", "golem"], "deck": ["ember"], "damage": ["ember"] * 4}, phase="battle")
    fight.run({0: DUEL.bots["greedy"](fight.game.cards, Stream(1))})
    assert (fight.game.result, len(fight.answers)) == ("win", 3)


@pytest.mark.parametrize(
    ("first", "phase", "error"),
    [
        ({"field": ["spark"] * 5}, "battle", "field: has 5 cards, and the limit is 4"),
        ({"attacked": ["spark"]}, "battle", 'attacked: the field has too few copies of "spark"'),
        ({"field": ["spark"], "attacked": ["spark"]}, "placement", "attacked: must be empty outside"),
        ({}, "battel", "phase: .*Did you mean battle"),
    ],
)
def test_an_impossible_position_names_the_place(first, phase, error):
    with pytest.raises(Refused, match=error):
        duel(first, {}, phase=phase)
