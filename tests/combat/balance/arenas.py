"""Cards and encounters for the lab's tests, apart from the starter content so that tuning it breaks nothing."""

from dataclasses import replace

from cards.library import CardDefinition, EffectDefinition
from combat.balance.fights import Matchup
from combat.balance.lab import Arena, Lab
from combat.engine.battle import BattleSetup, EnemyDefinition, Move


def card(id, *effects, cost=1, target="SINGLE_ENEMY", rarity="COMMON"):
    effects = tuple(EffectDefinition(*effect) for effect in effects)
    return CardDefinition(id, id.title(), "Text.", cost, "SKILL", rarity, target, effects, "card.png")


def enemy(health, *moves, order="cycle", armour=0):
    return EnemyDefinition("Wolf", health, armour, tuple(Move(EffectDefinition(*move)) for move in moves), order)


STRIKE = card("strike", ("DAMAGE", 6))
DEFEND = card("defend", ("BLOCK", 5), target="SELF")
DAGGER = card("dagger", ("DAMAGE", 4), ("POISON", 3, 3))
EXPOSE = card("expose", ("VULNERABLE", 2, 2), target="ALL_ENEMIES")
BANDAGE = card("bandage", ("HEAL", 6), target="SELF")
FOCUS = card("focus", ("STRENGTH", 2), cost=2, target="SELF")
DECK = (*[STRIKE] * 4, *[DEFEND] * 3, DAGGER, EXPOSE, BANDAGE, FOCUS)

BRAWL = BattleSetup(DECK, (enemy(50, ("DAMAGE", 16), ("DAMAGE", 11), ("FORTIFY", 3), order="weighted"),))
PACK = BattleSetup(DECK, (enemy(20, ("DAMAGE", 7), ("POISON", 2, 2), order="weighted"),) * 3)
COOLING = replace(BRAWL, hand_rule="cooldown")


def lab(*setups, games=40, bot="greedy", ruleset="battle", opponent=None, **options):
    arenas = [Arena(f"arena{index}", f"Arena {index}", setup) for index, setup in enumerate(setups or [BRAWL])]
    return Lab(Matchup(ruleset, bot, opponent), arenas, games, **options)
