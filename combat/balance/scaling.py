"""Makes an encounter's enemies harder or easier, until its fights can tell cards apart."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import replace

from cards.library import EffectDefinition, limits
from cards.library.rulebook import Rulebook
from cards.library.rulebook.script_fields import ScriptText, script_lines
from combat.engine.battle import BattleSetup, EnemyDefinition, Move
from combat.engine.battle.move_effects import rules_for_move

_HARMFUL_CALLS = {"attack", "hurt", "lose"}


def times(number: int, multiplier: float) -> int:
    """The rounded product, which is at least 1. A number of 0 or less is returned as it is."""
    return min(max(1, int(number * multiplier + 0.5)), limits.NUMBER) if number > 0 else number


def scaled(setup: BattleSetup, multiplier: float) -> BattleSetup:
    """The setup with the health and the attacks of every enemy multiplied, those of summoned ones included."""
    if multiplier == 1:
        return setup
    return with_enemies(setup, lambda enemy: with_attack(with_health(enemy, multiplier), multiplier, setup.rules))


def with_enemies(setup: BattleSetup, version: Callable[[EnemyDefinition], EnemyDefinition]) -> BattleSetup:
    return replace(setup, enemies=tuple(map(version, setup.enemies)), summons=tuple(map(version, setup.summons)))


def with_health(enemy: EnemyDefinition, multiplier: float) -> EnemyDefinition:
    most = enemy.most_health and times(enemy.most_health, multiplier)
    health = times(enemy.health, multiplier)
    return replace(enemy, health=health, most_health=most if most != health else None)


def with_attack(enemy: EnemyDefinition, multiplier: float, rules: Rulebook) -> EnemyDefinition:
    return _with_hits(enemy, lambda hit: times(hit, multiplier), rules)


def hardest_hit(enemy: EnemyDefinition, rules: Rulebook) -> int:
    """The largest number that `with_attack` multiplies, or 0 if there is none."""
    hits = [0]

    def note(hit: int) -> int:
        hits.append(hit)
        return hit

    _with_hits(enemy, note, rules)
    return max(hits)


def _with_hits(enemy: EnemyDefinition, change: Callable[[int], int], rules: Rulebook) -> EnemyDefinition:
    def effect_of(effect: EffectDefinition) -> EffectDefinition:
        return replace(effect, value=change(effect.value)) if _does_harm(effect, rules) else effect

    def move_of(move: Move) -> Move:
        return replace(
            move,
            effect=move.effect and effect_of(move.effect),
            effects=tuple(map(effect_of, move.effects)),
            script=move.script and _script_with_hits(move.script, change),
        )

    return replace(enemy, moves=tuple(map(move_of, enemy.moves)))


def _does_harm(effect: EffectDefinition, rules: Rulebook) -> bool:
    scripts = rules_for_move(rules, effect.type).mechanics.effects.get(effect.type)
    return effect.type == "POISON" or bool(scripts and scripts.script and _HARMFUL_CALLS & set(scripts.script.calls))


def _script_with_hits(script: ScriptText, change: Callable[[int], int]) -> ScriptText:
    """Changes the numbers where they stand, so that the script keeps its comments and reads as before."""
    lines = [line.encode() for line in script_lines(script)]  # The parser counts columns in bytes.
    hits = [
        number
        for node in ast.walk(ast.parse(b"\n".join(lines)))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _HARMFUL_CALLS and len(node.args) > 1
        if getattr(node.args[0], "id", "") != "me"
        for number in _amounts(node.args[1])
    ]
    for hit in sorted(hits, key=lambda hit: -hit.col_offset):
        assert isinstance(hit.value, int)
        line = lines[hit.lineno - 1]
        lines[hit.lineno - 1] = b"%b%d%b" % (line[: hit.col_offset], change(hit.value), line[hit.end_col_offset :])
    changed = tuple(line.decode() for line in lines)
    return "\n".join(changed) if isinstance(script, str) else changed


def _amounts(node: ast.expr) -> Iterator[ast.Constant]:
    """The written numbers that an amount grows with: each term of a sum, and one factor of a product."""
    match node:
        case ast.Constant(value=int()) if not isinstance(node.value, bool):
            yield node
        case ast.BinOp(left, ast.Add() | ast.Sub(), right) | ast.IfExp(_, left, right):
            yield from (*_amounts(left), *_amounts(right))
        case ast.BinOp(left, ast.Mult(), right):
            yield from list(_amounts(right)) or _amounts(left)
        case ast.Call(ast.Name("min" | "max" | "random"), arguments):
            for argument in arguments:
                yield from _amounts(argument)
