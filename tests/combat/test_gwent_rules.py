from functools import partial

import pytest

from cards.library.problems import Refused
from combat.engine import RULESETS, Fight, Stream
from combat.engine.matches import MatchSetup

from .positions import position, refusal

match = partial(position, "gwent")
GWENT = RULESETS["gwent"]


def full_decks():
    cards = tuple(match({"deck": ["pike", "squire", "twin", "ram", "fog"]}, {}).game.cards.values())
    return MatchSetup((cards * 5, cards * 5), ("Ana", "Bo"))


def test_the_deal_gives_ten_cards_and_two_gems_and_a_coin_picks_who_starts():
    games = [Fight.start(GWENT, full_decks(), seed).game for seed in range(200)]
    dealt = {(len(player.hand), len(player.deck), player.gems) for game in games for player in game.players}
    assert dealt == {(10, 15, 2)}
    assert 80 < sum(game.turn for game in games) < 120


def test_changing_one_deck_leaves_the_order_of_the_other():
    setup = full_decks()
    shorter = MatchSetup((setup.decks[0][:12], setup.decks[1]))
    assert len({tuple(GWENT.start(each, 1, ()).players[1].deck) for each in (setup, shorter)}) == 1


def test_a_drawn_card_is_named_only_to_its_owner():
    events = []
    game = GWENT.start(full_decks(), 1, [events.append])
    heard = [event for event in events if event.kind == "drew" and event.visible_to(1)]
    assert (heard[0].text, heard[0].data) == ("Ana draws 10 cards.", {"seat": 0, "count": 10})
    assert heard[1].data["cards"] == game.players[1].hand


def test_bond_goes_by_name_and_counts_only_bond_cards():
    twin = {"name": "Twin", "type": "MELEE", "strength": 2}
    more = [twin | {"id": "small", "ability": "BOND"}, twin | {"id": "plain", "ability": None}]
    fight = match({"hand": ["ram"], "rows": {"melee": ["twin", "small", "plain"]}}, {}, more)
    assert fight.game.view(0)["players"][0]["rows"]["melee"] == [8, 4, 2]


def test_replaced_weather_goes_to_its_owners_discards():
    fight = match({"hand": ["frost", "sun", "ram"]}, {"hand": ["fog", "ram"]})
    for card in ("frost", "fog", "sun"):
        fight.answer(["play", card])
    assert [player.discard for player in fight.game.players] == [["frost", "sun"], ["fog"]]


def test_after_a_pass_the_other_goes_on_alone_and_a_new_round_clears_the_board():
    fight = match({"hand": ["ram"]}, {"hand": ["pike", "fog", "ram"]})
    for answer in (["pass"], ["play", "pike"], ["play", "fog"]):
        fight.answer(answer)
        assert (fight.game.phase, fight.pending.seat) == ("alone", 1)
    fight.answer(["pass"])
    state = fight.game.inspect()
    assert (state["phase"], state["weather"], state["scores"]) == ("alternating", None, [[0, 5]])
    assert state["players"][1]["discard"] == ["fog", "pike"]


def test_the_match_ends_on_the_event_of_a_last_gem():
    fight, events = match({"gems": 1, "hand": ["ram"]}, {"rows": {"siege": ["ram"]}}), []
    fight.game.listeners = [events.append]
    fight.answer(["pass"])
    assert [event.kind for event in events] == ["passed", "round_ended", "gem_lost", "last_gem_lost", "match_over"]
    assert (fight.game.result, fight.game.phase) == ("loss", "over")


def test_a_phase_cannot_be_skipped():
    with pytest.raises(RuntimeError, match="from alternating to over"):
        match({"hand": ["ram"]}, {"hand": ["ram"]}).game.enter("over")


def test_the_table_forecasts_what_each_card_really_does():
    fight = Fight.start(GWENT, full_decks(), 3)
    for _ in range(14):
        forecast = fight.game.table(fight.pending.seat)["forecast"][0]
        fight.answer(["play", forecast["id"]])
        assert fight.game.totals() == forecast["totals"]


def test_a_card_of_the_other_hand_is_refused():
    assert refusal(match({"hand": ["ram"]}, {"hand": ["pike"]}), "play", "pike") == (
        "not_in_hand",
        "Pike is not in your hand.",
    )


@pytest.mark.parametrize(
    ("hand", "theirs", "answer"),
    [
        (["pike"], {"passed": True}, ("pass",)),
        (["pike"], {"rows": {"ranged": ["archer"]}}, ("play", "pike")),
        (["squire", "fog"], {"rows": {"ranged": ["archer"]}}, ("play", "fog")),
        (["squire"], {"rows": {"ranged": ["archer"]}}, ("pass",)),
    ],
)
def test_the_greedy_bot_follows_its_four_rules(hand, theirs, answer):
    fight = match({"hand": hand, "rows": {"melee": ["squire"]}}, {"hand": ["ram"]} | theirs)
    bot = GWENT.bots["greedy"](fight.game.cards, Stream(1))
    assert {bot(fight.pending, lambda: fight.game.view(0)) for _ in range(10)} == {answer}


@pytest.mark.parametrize(
    ("first", "setup", "error"),
    [
        ({"rows": {"melee": ["ram"]}}, {}, r'rows.melee: "ram" is a SIEGE card'),
        ({"hand": ["ram"] * 11}, {}, "hand: has 11 cards, and the limit is 10"),
        ({"gems": 0}, {}, "gems: must be"),
        ({}, {"weather": "sun"}, 'weather: "sun" is not a FROST, FOG or RAIN card'),
        ({}, {"turn": 2}, "turn: must be"),
        ({}, {"players": [{}]}, "players: needs 2 players, got 1"),
    ],
)
def test_an_impossible_position_names_the_place(first, setup, error):
    with pytest.raises(Refused, match=error):
        match(first, {}, **setup)
