"""Seeded random battles of the built-in effects, each as one hash of its events, tables and states.

`python -P record.py > battles.json`, with release 0.1.0 on the path, made the file beside this one.
"""

import json
from hashlib import sha256

from cards.library import CardDefinition, EffectDefinition
from cards.library.effects import EFFECTS
from combat.engine import RULESETS, Fight, Stream
from combat.engine.battle import BattleSetup, EnemyDefinition, Move

FIGHTS, LARGEST, MOST_ANSWERS = 300, 2**31 - 1, 80


def setup_for(seed):
    stream = Stream.seeded(seed, "golden")

    def number(most):
        return LARGEST if seed % 5 == 0 and not stream.below(3) else 1 + stream.below(most)

    def effect(names):
        name = stream.choice(names)
        rule = EFFECTS[name].duration.value
        timed = rule == "always" or (rule == "optional" and stream.below(2))
        return EffectDefinition(name, number(9), number(3) if timed else 0)

    names = ["DAMAGE", "DAMAGE", *sorted(EFFECTS)]

    def card(name):
        target = stream.choice(["SELF", "SINGLE_ENEMY", "ALL_ENEMIES"])
        effects = tuple(effect(names) for _ in range(1 + stream.below(3)))
        return CardDefinition(name, name, name, stream.below(3), "SKILL", "COMMON", target, effects, "a.png")

    def enemy():
        moves = tuple(Move(effect(names), number(4)) for _ in range(stream.below(4)))
        return EnemyDefinition("Wolf", number(60), stream.below(5), moves, stream.choice(["cycle", "weighted"]))

    cards = [card(f"c{index}") for index in range(6)]
    deck = tuple(stream.choice(cards) for _ in range(3 + stream.below(10)))
    enemies = tuple(enemy() for _ in range(1 + stream.below(3)))
    return BattleSetup(deck, enemies, number(100), number(4), 1 + stream.below(6), ["draw", "cooldown"][seed % 2])


def fingerprint(seed):
    events, seen, setup, battle = [], [], setup_for(seed), RULESETS["battle"]
    fight, bot = Fight.start(battle, setup, seed, listeners=[events.append]), battle.bot("random", setup, seed)
    while fight.pending and len(fight.answers) < MOST_ANSWERS:
        fight.answer(bot(fight.pending, None))
        seen += [fight.game.save(), fight.game.table(0)]
    seen += [[event.kind, event.text, event.data] for event in events]
    return sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()[:12]


if __name__ == "__main__":
    print(json.dumps([fingerprint(seed) for seed in range(FIGHTS)]))
