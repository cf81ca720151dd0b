"""Rules that the scenario files do not reach, and what the player is shown."""

from collections import Counter
from dataclasses import replace

import pytest

from cards.library import CardDefinition, CardLibrary, EffectDefinition, UpgradeDefinition
from cards.library.effects import EFFECTS
from cards.library.problems import refuse_errors
from combat.engine import RULESETS, Fight, Refusal, Stream
from combat.engine.battle import BattleSetup, EnemyDefinition, Move
from combat.engine.battle.effects import RESOLVERS
from combat.engine.reading import Source
from combat.engine.upgrades import find_card, upgraded_form

BATTLE = RULESETS["battle"]


def card(name, target, *effects, cost=1):
    effects = tuple(EffectDefinition(*effect) for effect in effects)
    return CardDefinition(name, name.title(), "Text.", cost, "SKILL", "COMMON", target, effects, "card.png")


HIT = replace(
    card("hit", "SINGLE_ENEMY", ("DAMAGE", 6)),
    upgrade=UpgradeDefinition("Hit+", "Text.", 1, "COMMON", (EffectDefinition("DAMAGE", 9),)),
)
LIBRARY = CardLibrary(
    [
        HIT,
        card("guard", "SELF", ("BLOCK", 4)),
        card("smash", "SINGLE_ENEMY", ("DAMAGE", 20), cost=4),
        card("glance", "SINGLE_ENEMY", ("VULNERABLE", 1, 1), ("FEEBLE", 1, 1)),
        card("opener", "ALL_ENEMIES", ("VULNERABLE", 1, 1), ("DAMAGE", 4)),
        card("pact", "SELF", ("PIERCE", 10), ("HEAL", 50)),
        card("regrow", "SELF", ("HEAL", 2, 1)),
    ]
)


def status(type_, duration, value=1):
    return {"type": type_, "value": value, "duration": duration}


def position(*enemies, hand_rule="draw", hand_size=5, **player):
    problems = []
    raw = {"player": player, "enemies": list(enemies) or [{"health": 50}], "hand_rule": hand_rule}
    game = BATTLE.read_position(Source(raw | {"hand_size": hand_size}, problems, LIBRARY), 0)
    refuse_errors(problems)
    return Fight(game)


def play(fight, *answers):
    for answer in answers:
        fight.answer(answer.split() if isinstance(answer, str) else answer)
    return fight.game


def test_every_effect_type_has_a_resolver():
    assert RESOLVERS.keys() == EFFECTS.keys()


def test_a_new_vulnerable_replaces_the_old_and_feeble_keeps_the_longer():
    fight = position({"health": 9, "statuses": [status("VULNERABLE", 3), status("FEEBLE", 3)]}, hand=["glance"])
    [enemy] = play(fight, ["play", "glance", 0]).enemies
    assert (enemy.vulnerable, enemy.feeble) == (1, 3)


def test_a_new_timed_heal_replaces_the_old():
    fight = position(health=10, max_health=99, statuses=[status("HEAL", 3, 20)], hand=["regrow"])
    assert play(fight, "play regrow", "end_turn", "end_turn").player.health == 12


def test_nothing_heals_the_dead():
    game = play(position(health=10, max_health=99, hand=["pact"]), "play pact")
    assert (game.result, game.player.health) == ("loss", 0)
    game = play(position(health=3, max_health=99, statuses=[status("POISON", 1, 3), status("HEAL", 1, 9)]), "end_turn")
    assert (game.result, game.player.health) == ("loss", 0)


def test_negative_strength_never_heals():
    assert play(position(strength=-9, hand=["hit"]), ["play", "hit", 0]).enemies[0].health == 50


def test_a_fight_still_open_after_round_100_is_a_timeout():
    fight = position()
    assert play(fight, *["end_turn"] * 99).result is None
    assert (play(fight, "end_turn").result, fight.game.round) == ("timeout", 100)


def test_an_enemys_block_lasts_through_the_players_turn():
    fight = position({"health": 50, "moves": [status("BLOCK", 0, 4)]}, hand=["hit"])
    assert play(fight, "end_turn", ["play", "hit", 0]).enemies[0].health == 48


def test_weighted_moves_come_as_often_as_their_weights():
    moves = (Move(EffectDefinition("DAMAGE", 1), 60), Move(EffectDefinition("FORTIFY", 1), 40))
    setup = BattleSetup((HIT,), (EnemyDefinition("Imp", 9, 0, moves, "weighted"),))
    attacks = sum(BATTLE.start(setup, seed, ()).moves()[0].type == "DAMAGE" for seed in range(2000))
    assert attacks / 2000 == pytest.approx(0.6, abs=0.03)


def test_a_new_hand_costs_one_energy_and_is_picked_from_cards_not_cooling_down():
    fight = position(hand=["hit", "guard"], draw_pile=["smash", "glance"], hand_rule="cooldown", hand_size=2)
    play(fight, ["play", "hit", 0], "new_hand")
    assert fight.pending.answers == [("pick", "glance"), ("pick", "guard"), ("pick", "smash")]
    game = play(fight, "pick smash", "pick guard")
    assert (game.hand, game.player.energy, fight.pending.kind) == (["smash", "guard"], 1, "play")


@pytest.mark.parametrize(("name", "rounds"), [("guard", 1), ("opener", 2), ("pact", 3)])
def test_a_stronger_card_cools_down_for_longer(name, rounds):
    fight = position(hand=[name], hand_rule="cooldown")
    assert play(fight, f"play {name}", *["end_turn"] * (rounds - 1)).hand == []
    assert play(fight, "end_turn").hand == [name]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (["play", "smash", 1], "not_enough_energy"),
        (["play", "pact"], "not_in_hand"),
        (["play", "hit"], "missing_target"),
        (["play", "hit", 0], "dead_target"),
        (["play", "hit", -1], "bad_target"),
        (["play", "hit", True], "malformed"),
        (["play", "guard", 1], "bad_target"),
        (["new_hand"], "wrong_hand_rule"),
        (["pick", "hit"], "unknown_action"),
    ],
)
def test_an_illegal_play_gives_its_reason(answer, code):
    with pytest.raises(Refusal) as refusal:
        position({"health": 0}, {"health": 9}, hand=["hit", "smash", "guard"]).answer(answer)
    assert refusal.value.code == code


def test_the_forecast_is_what_then_happens():
    biter = {"health": 30, "armour": 2, "moves": [status("DAMAGE", 0, 8)]}
    dying = biter | {"health": 9, "armour": 0, "statuses": [status("POISON", 1, 5)]}
    ailments = [status("VULNERABLE", 1), status("POISON", 1, 2)]
    fight = position(biter, dying, hand=["opener", "smash"], block=3, statuses=ailments)
    opener, smash = fight.game.table(0)["forecast"]["hand"]
    assert [(hit["damage"], hit["absorbed"]) for hit in opener["plays"][0]["hits"]] == [(4, 2), (6, 0)]
    assert smash["reason"] == "Smash costs 4 energy; you have 3."
    assert [enemy.health for enemy in play(fight, "play opener").enemies] == [26, 3]
    forecast = fight.game.table(0)["forecast"]
    assert (forecast["intents"], forecast["incoming"]) == ([8, None], 7)
    assert play(fight, "end_turn").player.health == 93


def test_no_view_reveals_the_draw_order():
    pile = ["hit", "smash", "guard"]
    one, other = (position(draw_pile=order, hand_rule="cooldown") for order in (pile, pile[::-1]))
    for answer in ("end_turn", "new_hand"):
        assert play(one, answer).table(0) == play(other, answer).table(0)
        assert one.pending == other.pending


def test_events_tell_the_story():
    fight, events = position({"name": "Rat", "health": 4, "armour": 2}, hand=["hit"]), []
    fight.game.listeners = [events.append]
    play(fight, ["play", "hit", 0])
    assert [(event.kind, event.text) for event in events] == [
        ("card_played", "Player plays Hit on Rat."),
        ("damage_dealt", "Rat loses 4 health (armour stops 2)."),
        ("defeated", "Rat is defeated."),
        ("match_over", "Victory."),
    ]


def test_the_controller_checks_a_responder_and_returns_what_nobody_answers():
    fight = position(hand=["hit"])
    assert fight.run({}).answers == [("play", "hit", 0), ("end_turn",)]
    assert fight.run({0: lambda request, look: ["end_turn"] if look()["round"] < 3 else None}) is fight.pending
    assert fight.game.round == 3
    with pytest.raises(Refusal):
        fight.run({0: lambda request, look: ("play", "smash", 0)})


def test_an_upgrade_is_a_card_of_its_own_that_never_takes_anothers_id():
    assert play(position(hand=["hit+"]), ["play", "hit+", 0]).enemies[0].health == 41
    assert find_card(LIBRARY, "guard+") is None
    crowded = CardLibrary([HIT, replace(HIT, id="hit+"), replace(HIT, id="x" * 200)])
    CardLibrary([*crowded.get_all_cards(), *(upgraded_form(each, crowded) for each in crowded.get_all_cards())])


def test_shuffles_are_fair_and_the_same_on_every_python():
    def shuffled(seed, items):
        Stream.seeded(seed, "shuffles").shuffle(items)
        return tuple(items)

    orders = Counter(shuffled(seed, [1, 2, 3, 4]) for seed in range(12_000))
    assert len(orders) == 24
    assert sum((seen - 500) ** 2 / 500 for seen in orders.values()) < 49.7  # Chi-squared, 23 degrees, p = 0.001.
    assert shuffled(1, list(range(8))) == (2, 6, 7, 5, 1, 3, 0, 4)
