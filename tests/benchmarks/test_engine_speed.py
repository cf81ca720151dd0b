"""Random battles against random play of rlcard's bare UNO game, on one core, taking turns in the same run."""

import random
from itertools import count
from time import process_time

import pytest

from cards.library import CardDefinition, EffectDefinition
from combat.engine import RULESETS, Fight
from combat.engine.battle import BattleSetup, EnemyDefinition, Move


def card(name, cost, target, *effects):
    effects = tuple(EffectDefinition(*effect) for effect in effects)
    return CardDefinition(name, name, name, cost, "SKILL", "COMMON", target, effects, "card.png")


DECK = (
    *[card("strike", 1, "SINGLE_ENEMY", ("DAMAGE", 6))] * 4,
    *[card("defend", 1, "SELF", ("BLOCK", 5))] * 3,
    card("poison_dagger", 1, "SINGLE_ENEMY", ("DAMAGE", 4), ("POISON", 3, 3)),
    card("expose", 1, "ALL_ENEMIES", ("VULNERABLE", 2, 2)),
    card("bandage", 1, "SELF", ("HEAL", 6)),
    card("inner_focus", 2, "SELF", ("STRENGTH", 2)),
)
MOVES = (Move(EffectDefinition("DAMAGE", 7), 3), Move(EffectDefinition("FORTIFY", 3), 2))


def decisions_per_second(play, seconds=0.25):
    decisions, start = 0, process_time()
    while (elapsed := process_time() - start) < seconds:
        decisions += play()
    return decisions / elapsed


@pytest.mark.benchmark
@pytest.mark.parametrize("enemies", [1, 3])
def test_random_battles_decide_as_fast_as_rlcard_uno(enemies):
    uno = pytest.importorskip("rlcard.games.uno.game").UnoGame()
    chance, seeds, ruleset = random.Random(0), count(), RULESETS["battle"]
    setup = BattleSetup(DECK, (EnemyDefinition("Wolf", 60 // enemies, 2, MOVES, "weighted"),) * enemies)

    def play_uno():
        uno.init_game()
        decisions = 0
        while not uno.is_over():
            uno.step(chance.choice(uno.get_legal_actions()))
            decisions += 1
        return decisions

    def play_battle():
        seed = next(seeds)
        fight = Fight.start(ruleset, setup, seed)
        fight.run({0: ruleset.bot("random", setup, seed)})
        return len(fight.answers)

    rounds = [(decisions_per_second(play_battle), decisions_per_second(play_uno)) for _ in range(5)]
    ours, theirs = map(max, zip(*rounds, strict=True))
    print(f"\nenemies: {enemies}; decisions a second: {ours:,.0f}, rlcard UNO {theirs:,.0f} ({ours / theirs:.2f}×)")
    assert ours >= theirs
