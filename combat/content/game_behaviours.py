"""What each `behaviour` of the Java game's enemies does, as moves."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cards.library import EffectDefinition, Rulebook
from combat.engine.battle import Move
from combat.engine.battle.setup import ALL_MOVE_ORDERS, Dose

CYCLE, WEIGHTED, FIRST = ALL_MOVE_ORDERS
DEFAULT = "cycle_attack_defend"

#: What the boss's moves name. Only a status can forbid a card or answer one, so these join the library's rulebook.
_STATUSES = Rulebook.from_json(
    {
        "statuses": [
            {
                "id": "BOSS_PHASE",
                "name": "Phase",
                "text": "Phase {stacks} of 3. The second starts at 65% health, and the third at 30%.",
                "stacking": "longest",
                "on": {
                    "health_lost": [
                        "phase = 3 if me.health * 100 <= me.max_health * 30 else 2",
                        "if phase > stacks and me.health * 100 <= me.max_health * 65:",
                        "    apply(me, BOSS_PHASE, phase)",
                    ]
                },
            },
            {
                "id": "BOSS_COOLDOWN",
                "name": "Cooldown",
                "text": "It cannot use Silence or Card damage.",
                "stacking": "replace",
            },
            {
                "id": "BOSS_SILENCE",
                "name": "Silence",
                "text": "You cannot play cards.",
                "debuff": True,
                "stacking": "replace",
                "forbids": "True",
            },
            {
                "id": "BOSS_CARD_DAMAGE",
                "name": "Card damage",
                "text": "Take {stacks} damage for each card that you play.",
                "debuff": True,
                "stacking": "replace",
                "on": {"card_played": "hurt(me, stacks)"},
            },
        ]
    }
).declared.statuses


class Behaviour(NamedTuple):
    order: str
    moves: list[Move]
    statuses: tuple[Dose, ...] = ()
    guesses: str = ""


def behaviour_of(name: str, attack: int) -> Behaviour:
    """`attack` is the enemy's `baseAttack`."""
    behaviour = _BEHAVIOURS.get(name, _unknown)(attack)
    moves = [move for move in behaviour.moves if not move.effect or move.effect.value]
    if moves == behaviour.moves:
        return behaviour
    return behaviour._replace(moves=moves, guesses=f"{behaviour.guesses} Its attack for 0 is left out.".strip())


def with_statuses_for(enemies: object, rulebook: Rulebook) -> Rulebook:
    """The rulebook, with those of the boss's statuses that it lacks and that these entries of a file name."""
    words = set(re.findall(r"\bBOSS_\w+", json.dumps(enemies, default=str)))
    lacking = [status for status in _STATUSES if status.id in words and status.id not in rulebook.statuses]
    return rulebook.changed(statuses=(*rulebook.declared.statuses, *lacking)) if lacking else rulebook


def _damage(amount: int, weight: int = 1) -> Move:
    return Move(EffectDefinition("DAMAGE", amount), weight)


def _fortify(armour: int, weight: int = 1) -> Move:
    return Move(EffectDefinition("FORTIFY", armour), weight)


def _named(name: str, *lines: str, when: str | None = None, weight: str | None = None) -> Move:
    return Move(None, name=name, script=lines, when=when, weighing=weight)


def _attack_and_defend(attack: int) -> Behaviour:
    return Behaviour(CYCLE, [_damage(attack), _fortify(2)])


def _unknown(attack: int) -> Behaviour:
    return _attack_and_defend(attack)._replace(guesses="Its behaviour is unknown, so all of its moves are guesses.")


def _defensive(attack: int) -> Behaviour:
    return Behaviour(CYCLE, [_fortify(5), _damage(attack), _fortify(5), _fortify(5)])


def _erratic(attack: int) -> Behaviour:
    return Behaviour(WEIGHTED, [_damage(attack, 60), _fortify(3, 40)])


def _four_stances(attack: int, *, enrages: bool = False) -> Behaviour:
    tally = (
        "# An enemy spends no energy, so that counts the player's turns in a row without block.",
        "me.energy = 0 if player.block else me.energy + 1",
    )
    first = tally if enrages else ()
    moves = [
        _named("Defend", *first, "me.armour += 4", when="round % 4 == 2 or (round % 4 == 0 and not me.armour)"),
        _named("Attack", *first, f"attack(player, {attack})"),
    ]
    if enrages:
        is_enraged = "me.health * 2 < me.max_health or me.energy >= 3"
        moves.insert(1, _named("Enraged attack", *tally, f"attack(player, 2 * {attack})", when=is_enraged))
    return Behaviour(FIRST, moves)


def _armour_scaling(attack: int) -> Behaviour:
    return Behaviour(
        CYCLE, [_named("Defend", "me.armour += 4"), _named("Attack", f"attack(player, {attack} + me.armour)")]
    )


def _retaliation(attack: int) -> Behaviour:
    moves = [
        _named("Defend", "me.armour += 5", when="last == 'Retaliate'"),
        _named("Retaliate", f"attack(player, 2 * {attack})", when="me.armour == 0"),
        _named("Taunt", "pass", when="last == 'Attack' and streak == 2"),
        _named("Attack", f"attack(player, {attack})"),
    ]
    return Behaviour(FIRST, moves, guesses="What its 2-turn taunt does is unknown: here it only takes one move.")


def _by_phase(first: int, second: int, third: int) -> str:
    return f"{third} if me.BOSS_PHASE == 3 else {second} if me.BOSS_PHASE == 2 else {first}"


def _boss(attack: int) -> Behaviour:
    is_free = "played < 4 or me.BOSS_COOLDOWN"
    cool_down = "apply(me, BOSS_COOLDOWN, 1, 4)  # This turn, and three more."
    moves = [
        _named("Attack", f"attack(player, {attack})", when=is_free, weight=_by_phase(45, 65, 90)),
        _named("Defend", f"me.armour += {_by_phase(4, 6, 8)}", when=is_free, weight=_by_phase(55, 35, 10)),
        _named(
            "Silence",
            "apply(player, BOSS_SILENCE, 1, 2)",
            cool_down,
            when="not me.BOSS_COOLDOWN",
            weight=f"1 if played >= 4 else {_by_phase(0, 20, 15)}",
        ),
        _named(
            "Card damage",
            "apply(player, BOSS_CARD_DAMAGE, 3, 3)",
            cool_down,
            when="played < 4 and not me.BOSS_COOLDOWN",
            weight=_by_phase(0, 10, 25),
        ),
    ]
    guesses = (
        "The game shifts its weights by turn, health, armour and recent moves: here each phase keeps its base weights. "
        "That it hits for its base attack in every phase, that four cards force silence in the first phase too, "
        "and that block stops card damage, are guesses."
    )
    return Behaviour(WEIGHTED, moves, (Dose("BOSS_PHASE", 1),), guesses)


_BEHAVIOURS: dict[str, Callable[[int], Behaviour]] = {
    DEFAULT: _attack_and_defend,
    "defensive_stance": _defensive,
    "erratic": _erratic,
    "cycle_four_stance": _four_stances,
    "enrage_low_health": partial(_four_stances, enrages=True),
    "armour_scaling": _armour_scaling,
    "armour_sacrifice": _armour_scaling,
    "shield_break_retaliation": _retaliation,
    "boss": _boss,
}
