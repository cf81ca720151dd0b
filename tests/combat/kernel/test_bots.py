"""Bots play mechanics that they have never seen, fairly, and the same however they are run."""

import json
from dataclasses import replace

import pytest

from cards.library import CardLibrary
from combat.balance.benches import BENCHES, TRIAL
from combat.balance.fights import Batch, Matchup, Record, play_batch
from combat.balance.lab import Trial
from combat.engine import RULESETS, Fight
from combat.engine.battle import BattleSetup, Move
from combat.engine.battle.scripted import ScriptedBattle
from combat.engine.kernel import codes, entries
from combat.engine.kernel.driver import Kernel
from combat.engine.kernel.native import library
from combat.engine.kernel.responders import replay
from combat.engine.records import load_setup
from tests.combat.balance import arenas
from tests.combat.balance.arenas import BANDAGE, BRAWL, COOLING, DECK, PACK, STRIKE, enemy, lab
from tests.combat.setups.rulebooks import random_setup
from tests.samples import card, effect

BATTLE, BENCH = RULESETS["battle"], BENCHES["battle"]
both = pytest.mark.parametrize("bot", ["greedy", "search"])

SCRIPTS = {
    "free_draw": (0, "SELF", "draw(2)"),
    "growing_power": (1, "SELF", "apply(me, QA, 2)"),
    "block_each_turn": (1, "SELF", "apply(me, QB, 3)"),
    "energy_next_turn": (0, "SELF", "apply(me, QC, 2)"),
    "ticking_debuff": (1, "SINGLE_ENEMY", "apply(target, QD, 6)"),
    "only_hurts": (0, "SELF", "lose(me, 3)"),
    "hurts_later": (0, "SELF", "apply(me, QD, 3)"),
    "x_cost": (0, "SINGLE_ENEMY", "for _ in range(spent): attack(target, 9)"),
    "fetch": (0, "SELF", "move(choose(draw_pile), hand)"),
    "maker": (0, "SELF", "add('token', hand)"),
    "token": (0, "SINGLE_ENEMY", "attack(target, 5)"),
    "peek": (1, "SINGLE_ENEMY", "attack(target, 20 if top(draw_pile).id == 'strike' else random(0, 9))"),
    "cycle": (0, "SELF", "draw(1)"),
    "late_tick": (1, "SINGLE_ENEMY", "apply(target, QE, 12)"),
    "laborious": (0, "SINGLE_ENEMY", "for _ in range(5000): attack(target, 1)\nmove(card, hand)"),
}
STATUSES = [
    {"id": "QA", "on": {"turn_start": "me.strength += stacks"}},
    {"id": "QB", "on": {"turn_end": "block(me, stacks)"}},
    {"id": "QC", "on": {"turn_ready": ["me.energy += stacks", "remove(me, QC)"]}},
    {"id": "QD", "debuff": True, "on": {"turn_start": ["lose(me, stacks)", "remove(me, QD, 1)"]}},
    {"id": "QE", "debuff": True, "on": {"turn_end": "lose(me, stacks)"}},
]


def planted():
    """A fight against one enemy under a rulebook whose effects have meaningless names, and a card for each."""
    effects = [{"type": f"Z{n}", "script": script} for n, (_, _, script) in enumerate(SCRIPTS.values())]
    cards = [
        card(name, cost=cost, target=target, effects=[effect(f"Z{n}", 1)])
        for n, (name, (cost, target, _)) in enumerate(SCRIPTS.items())
    ]
    rulebook = {
        "extends": "extended",
        "allow": ["mixed_targets"],
        "keywords": {"all_energy": "card.id == 'x_cost'"},
        "effects": effects,
        "statuses": STATUSES,
    }
    start = {"deck": list(SCRIPTS), "enemies": [{"health": 1}]}
    loaded = load_setup(BATTLE, {"rulebook": rulebook, "cards": cards, "start": start})
    foe = enemy(90, ("DAMAGE", 16), ("DAMAGE", 11), ("FORTIFY", 3), order="weighted")
    return BattleSetup(DECK, (foe,), rulebook=loaded.rulebook), loaded.cards


SETUP, CARDS = planted()


def against_blank(name, bot, games):
    trial = Trial(BENCH.blank, [CARDS[name]])
    return lab(SETUP, bot=bot, games=games, library=CardLibrary(CARDS.values(), SETUP.rulebook)).compare("It", [trial])[
        0
    ]


@pytest.mark.parametrize(("bot", "games"), [("greedy", 400), ("search", 60)])
@pytest.mark.parametrize("name", list(SCRIPTS)[:5])
def test_a_useful_card_is_played_and_beats_a_blank_one(name, bot, games):
    found = against_blank(name, bot, games)
    assert found.to_json()["played_when_held"] > 0.3
    assert found.delta.low > 0


@pytest.mark.parametrize("name", ["x_cost", "fetch", "maker"])
def test_so_are_x_costs_choices_and_cards_that_make_cards(name):
    assert against_blank(name, "greedy", 400).delta.low > 0


@both
@pytest.mark.parametrize("name", ["only_hurts", "hurts_later"])
def test_a_card_that_only_hurts_its_player_is_left_alone(name, bot):
    assert against_blank(name, bot, 30).played == 0


@both
def test_no_bot_drags_a_won_fight_out_to_heal(bot):
    setup = BattleSetup((STRIKE, BANDAGE), (enemy(30, ("DAMAGE", 1)),), energy=1)
    assert max(Kernel.holding(setup).play(bot, range(5), health=20).rounds) <= 7


@both
def test_free_cards_that_draw_each_other_do_not_keep_a_bot_from_winning(bot):
    setup = replace(SETUP, deck=(CARDS["cycle"], CARDS["cycle"], STRIKE), enemies=(enemy(12),))
    assert Kernel.holding(setup).play(bot, range(3)).results == ["win"] * 3


@both
@pytest.mark.parametrize("energy", [2, 3])
def test_an_enemy_that_a_tick_would_kill_after_its_move_is_killed_before_it(bot, energy):
    setup = replace(SETUP, deck=(CARDS["late_tick"], STRIKE, STRIKE), enemies=(enemy(12, ("DAMAGE", 9)),))
    assert Kernel.holding(replace(setup, energy=energy)).play(bot, range(3)).health == [setup.health] * 3


def test_no_call_to_the_kernel_does_much_work_however_much_there_is_to_think_about():
    kernel = Kernel.holding(replace(SETUP, deck=(CARDS["laborious"], *DECK[:4]), enemies=(enemy(10**9),)))
    kernel.call(entries.start, 0)
    kernel.call(entries.decide, codes.GREEDY_BOT)  # It studies the deck.
    before = kernel.world.effort
    assert kernel.call(entries.play_fights, codes.SEARCH_BOT, 0, 1, 1, 1) == 0
    assert 10**7 < kernel.world.effort - before < 10**8


def with_own_look(bot, setup, seed):
    """A fight in which the bot gets the view only, as if from another program."""
    fight, responder = Fight.start(BATTLE, setup, seed), BATTLE.bot(bot, setup, seed)
    while fight.pending and fight.game.round < 9:
        fight.answer(responder(fight.pending, lambda: json.loads(json.dumps(fight.game.view(0)))))
    return fight


@both
def test_a_bot_that_is_given_only_a_view_plays_scripted_cards_against_named_moves(bot):
    names = ["growing_power", "ticking_debuff", "fetch", "only_hurts"]
    foe = replace(enemy(60), moves=(Move(None, name="Bite", script="attack(player, 9)"),))
    fight = with_own_look(bot, replace(SETUP, deck=(*DECK[:4], *map(CARDS.get, names)), enemies=(foe, foe)), 1)
    assert fight.game.result == "win"
    assert {answer[1] for answer in fight.answers if answer[0] == "play"} >= set(names[:3])
    assert ("play", "only_hurts") not in [answer[:2] for answer in fight.answers]


def test_and_answers_legally_under_any_rulebook():
    for seed, setup in enumerate([BRAWL, PACK, COOLING, *map(random_setup, range(15))]):
        game = with_own_look("greedy", setup, seed).game
        assert game.result or game.round == 9


@both
def test_a_bots_answer_does_not_depend_on_what_is_hidden(bot):
    hand = ("peek", "free_draw", "fetch", "strike", "defend")
    setup = replace(SETUP, deck=(*DECK, *map(CARDS.get, hand[:3])), opening=hand, energy=1)
    for guess in range(6):
        games = [ScriptedBattle.start(setup, seed) for seed in range(12)]
        answers = set()
        for game in games:
            game.world.enemies[0].intent = 0
            fight, responder = Fight(game), BATTLE.bot(bot, setup, guess)
            fight.run(
                {0: lambda request, look, fight=fight, bot=responder: None if fight.answers else bot(request, look)}
            )
            answers.add(fight.answers[0])
        assert len(answers) == 1


@pytest.mark.parametrize("bot", ["random", "greedy", "search"])
def test_a_replay_is_the_fight_that_was_counted(bot):
    for seed, setup in enumerate([BRAWL, PACK, COOLING, *map(random_setup, range(12))]):
        counted = Kernel.holding(setup).play(bot, range(seed + 2))
        fight = replay(bot, setup, seed + 1)
        shown = (fight.game.result, fight.game.player.health, fight.game.round, len(fight.answers))
        assert shown == (counted.results[-1], counted.health[-1], counted.rounds[-1], counted.decisions[-1])


@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_a_bot_gives_the_same_answers_in_a_plain_fight(bot):
    fetching = replace(SETUP, deck=(*DECK, CARDS["fetch"], CARDS["free_draw"], CARDS["energy_next_turn"]))
    for seed, setup in enumerate([BRAWL, PACK, COOLING, fetching, fetching]):
        fight = Fight.start(BATTLE, setup, seed)
        fight.run({0: BATTLE.bot(bot, setup, seed)})
        assert fight.answers == replay(bot, setup, seed).answers


@both
def test_a_bot_can_take_over_any_scripted_fight(bot):
    for seed in range(10):
        fight = Fight.start(BATTLE, setup := random_setup(seed), seed)
        responder = BATTLE.bot(bot, setup, seed)
        fight.run({0: lambda request, look, go=responder: go(request, look) if look.game.round < 4 else None})
        assert fight.game.result or fight.game.round == 4


def test_a_batchs_totals_are_those_of_its_fights():
    matchup, totals = Matchup("battle", "greedy"), Record()
    control, variant = (BENCH.with_card(BRAWL, each, None) for each in (BENCH.reference, arenas.DAGGER))
    outcomes = [[matchup.play(setup, seed) for seed in range(30)] for setup in (variant, control)]
    for seed, (outcome, other) in enumerate(zip(*outcomes, strict=True)):
        totals.add_pair(outcome, other, seed)
    assert totals.played[TRIAL]
    assert play_batch(Batch(matchup, control, (variant,), range(30)))[1] == totals


def test_the_uncompiled_kernel_plays_the_same_fights_and_says_so(monkeypatch):
    setup = BattleSetup(DECK[3:9], (enemy(20, ("DAMAGE", 9), ("DAMAGE", 4), order="weighted"),), hand_size=3)
    compiled = lab(setup, games=3).simulate()
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setattr(library.library(), "__dict__", vars(library.Library()))
    monkeypatch.setattr(Kernel._of_thread, "kernel", None)
    slow = lab(setup, games=3)
    assert slow.simulate() == compiled
    assert slow.to_json()["uncompiled"] == "NUMBA_DISABLE_JIT is set"
