"""How much health, or attack, an enemy needs for the deck to win a given share of its fights."""

from dataclasses import replace

from cards.library import limits
from cards.library.rulebook import Rulebook
from combat.engine import Json
from combat.engine.battle import BattleSetup, EnemyDefinition

from ..difficulty import close_in, win_rate
from ..fights import Record
from ..lab import Lab
from ..scaling import hardest_hit, with_attack, with_enemies, with_health
from ..simulation import summary

HEALTH, ATTACK = ENEMY_NUMBERS = ("health", "attack")
#: A value is suggested if fresh seeds put its win rate this near to the target, or cannot tell the two apart.
NEAR_ENOUGH = 0.05
#: No value is tried that is more than this many times today's.
_REACH = 100
#: The plot also gets the values that are these shares of the nearest one.
_AROUND = (0.6, 0.8, 0.9, 1.1, 1.2, 1.4)


def value_of(enemy: EnemyDefinition, number: str, rules: Rulebook) -> int:
    """The enemy's health or, for "attack", its hardest hit."""
    return enemy.health if number == HEALTH else hardest_hit(enemy, rules)


def with_value(enemy: EnemyDefinition, number: str, value: int, rules: Rulebook) -> EnemyDefinition:
    """The enemy with that value. Its other hits, or the top of its range of health, change in proportion."""
    multiplier = value / value_of(enemy, number, rules)
    return with_health(enemy, multiplier) if number == HEALTH else with_attack(enemy, multiplier, rules)


def is_same(one: EnemyDefinition, other: EnemyDefinition) -> bool:
    """Whether they are equal but for their ids, which an enemy has only where scripts can summon it."""
    return replace(one, id="") == replace(other, id="")


def tune_enemy(lab: Lab, enemy: EnemyDefinition, number: str, target: float) -> Json:
    """The result of a search for the value that gives the `target` win rate, over all the lab's encounters."""
    rules = lab.arenas[0].setup.rules
    records: dict[int, Record] = {}
    now = value_of(enemy, number, rules)

    def edited(setup: BattleSetup, value: int) -> BattleSetup:
        return with_enemies(
            setup, lambda each: with_value(each, number, value, rules) if is_same(each, enemy) else each
        )

    def play(value: int, stage: str) -> Record:
        total = Record()
        with lab.playing([arena._replace(setup=edited(arena.setup, value)) for arena in lab.arenas]):
            for record in lab.simulate(stage):
                total.merge(record)
        return total

    def rate_at(value: int) -> float:
        if value not in records:
            records[value] = play(value, "Measuring")
        return win_rate(records[value])

    def nearest() -> int:
        return min(records, key=lambda value: (abs(rate_at(value) - target), abs(value - now)))

    bounds = range(1, min(_REACH * now, limits.NUMBER) + 1)
    with lab.searching("Trying values"):
        close_in(rate_at, target, now, bounds, near=0.005)
        for value in [round(share * nearest()) for share in _AROUND]:
            if value in bounds:
                rate_at(value)
    best = nearest()
    again = summary(lab, play(best, "Confirming"))
    rate = again["win_rate"]
    holds = abs(rate["mean"] - target) <= NEAR_ENOUGH or rate["low"] <= target <= rate["high"]
    tuning = {"name": enemy.name, "number": number, "label": number.capitalize(), "current": now, "target": target}
    tuning |= {
        "points": [{"value": value, **summary(lab, record)} for value, record in sorted(records.items())],
        "suggested": best if holds else None,
        "nearest": best,
        "confirmation": again,
    }
    arenas = [{"id": arena.id, "name": arena.name} for arena in lab.arenas]
    return {"kind": "enemy_tuning", **lab.to_json(), "games": lab.games, "tunings": [tuning], "encounters": arenas}
