"""What the battle's bots understand, and that each is stronger than the one before."""

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from combat.balance.estimates import Tally, paired
from combat.balance.fights import Matchup
from combat.engine import RULESETS, Fight
from combat.engine.battle import BattleSetup
from tests.combat.balance.arenas import BANDAGE, BRAWL, COOLING, DEFEND, EXPOSE, FOCUS, PACK, STRIKE, card, enemy
from tests.combat.setups.battle import setups

BATTLE = RULESETS["battle"]
both = pytest.mark.parametrize("bot", ["greedy", "search"])


def first_turn(bot, hand, *enemies, **settings):
    """The cards that the bot plays from this hand, with their targets."""
    setup = BattleSetup(tuple(hand), enemies, hand_size=len(hand), **settings)
    fight, responder = Fight.start(BATTLE, setup, 0), BATTLE.bot(bot, setup, 0)
    fight.run({0: lambda request, look: responder(request, look) if fight.game.round == 1 else None})
    return [" ".join(map(str, answer[1:])) for answer in fight.answers if answer[0] == "play"]


@both
def test_it_finishes_the_fight_instead_of_blocking(bot):
    hand = [DEFEND, DEFEND, STRIKE, STRIKE, STRIKE]
    assert first_turn(bot, hand, enemy(18, ("DAMAGE", 12))) == ["strike 0"] * 3


@both
def test_it_kills_one_of_several_enemies_when_it_can(bot):
    foes = enemy(40, ("DAMAGE", 7)), enemy(12, ("DAMAGE", 12))
    assert first_turn(bot, [DEFEND, DEFEND, STRIKE, STRIKE], *foes, energy=2) == ["strike 1"] * 2


@both
def test_it_blocks_as_much_as_is_coming(bot):
    hand = [DEFEND, DEFEND, DEFEND, STRIKE, STRIKE, STRIKE]
    assert first_turn(bot, hand, enemy(90, ("FORTIFY", 1))).count("defend") == 0
    assert first_turn(bot, hand, enemy(90, ("DAMAGE", 5))).count("defend") == 1
    assert first_turn(bot, hand, enemy(90, ("DAMAGE", 10))).count("defend") == 2


@both
def test_it_knows_that_poison_kills_before_the_enemy_moves(bot):
    venom = card("venom", ("POISON", 5, 1))
    assert first_turn(bot, [DEFEND, venom], enemy(5, ("DAMAGE", 9), armour=50), energy=1) == ["venom 0"]


@both
@pytest.mark.parametrize("setup", [EXPOSE, replace(FOCUS, cost=1)], ids=["vulnerable", "strength"])
def test_it_sets_up_before_it_attacks(bot, setup):
    assert first_turn(bot, [STRIKE, STRIKE, setup], enemy(90, ("FORTIFY", 1))) == [setup.id, "strike 0", "strike 0"]


@both
def test_it_weakens_the_enemy_that_hits_hardest(bot):
    sap = card("sap", ("FEEBLE", 1, 1))
    assert first_turn(bot, [sap], enemy(50, ("DAMAGE", 4)), enemy(50, ("DAMAGE", 20))) == ["sap 1"]


@both
def test_it_plays_no_card_that_does_nothing_or_hurts_it(bot):
    assert first_turn(bot, [BANDAGE, card("slip", ("DAMAGE", 3), target="SELF")], enemy(50, ("FORTIFY", 1))) == []


def test_only_search_gives_up_the_best_single_card_for_a_better_turn():
    hand = [card("big", ("DAMAGE", 20), cost=3), card("quick", ("DAMAGE", 8))]
    assert first_turn("greedy", hand, enemy(90, ("DAMAGE", 5))) == ["quick 0"]
    assert first_turn("search", hand, enemy(90, ("DAMAGE", 5))) == ["big 0"]


@both
def test_under_the_cooldown_rule_it_pays_for_a_better_hand(bot):
    setup = BattleSetup((BANDAGE, STRIKE), (enemy(6),), hand_size=1, hand_rule="cooldown", opening=("bandage",))
    fight = Fight.start(BATTLE, setup, 0)
    fight.run({0: BATTLE.bot(bot, setup, 0)})
    assert fight.answers == [("new_hand",), ("pick", "strike"), ("play", "strike", 0)]


@both
def test_it_can_take_over_a_new_hand_halfway(bot):
    fight = Fight.start(BATTLE, COOLING, 0, [("new_hand",)])
    fight.run({0: BATTLE.bot(bot, COOLING, 0)})
    assert fight.game.result == "win"


@both
@given(setup=setups(), seed=st.integers(0, 99))
def test_it_plays_any_battle_legally(bot, setup, seed):
    fight, responder = Fight.start(BATTLE, setup, seed), BATTLE.bot(bot, setup, seed)
    fight.run({0: lambda request, look: responder(request, look) if fight.game.round < 6 else None})
    assert fight.game.result or fight.game.round == 6


@pytest.mark.parametrize("setup", [BRAWL, PACK, COOLING], ids=["one enemy", "three enemies", "cooldown"])
def test_each_bot_loses_clearly_less_health_than_the_one_before(setup):
    setup = replace(setup, deck=(*setup.deck, card("big", ("DAMAGE", 20), cost=3), card("mid", ("DAMAGE", 13), cost=2)))
    lost = [[Matchup("battle", bot).play(setup, seed).health_lost for seed in range(120)] for bot in BATTLE.bots]
    for weaker, stronger in pairwise(lost):
        saved = Tally()
        for before, after in zip(weaker, stronger, strict=True):
            saved.add(before - after)
        assert paired([saved]).low > 0
