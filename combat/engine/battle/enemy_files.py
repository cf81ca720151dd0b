"""An enemy as a scenario file or a stored fight has it, with named moves, conditions and starting statuses."""

from dataclasses import replace
from typing import Any

from cards.library import EffectDefinition, limits
from cards.library.battle import EFFECT_KEYS, write_effect
from cards.library.frozen import frozen, thawed
from cards.library.problems import Level, Problem, listing, show
from cards.library.rulebook import rulebook_for
from cards.library.rulebook.effect_lists import effect_types_of
from cards.library.rulebook.script_fields import ScriptField, ScriptText
from cards.library.scripts import Scope, ScriptError, compile_script

from ..protocol import Json
from ..reading import PILE, Checked, Source
from .move_effects import rules_for_move
from .setup import ALL_MOVE_ORDERS, CYCLE, MOST_MOVES, WEIGHTED, Dose, EnemyDefinition, Move
from .stacking import stacked

SCRIPTED_ENEMY_KEYS = ("id", "name", "health", "armour", "order", "moves", "approximate", "statuses")
_CHOICE_KEYS = ("weight", "when")


def read_scripted_enemy(fields: Checked, *, least_health: int = 1) -> EnemyDefinition:
    sources = fields.children("moves", "move", MOST_MOVES)
    weighted = any(isinstance(source.raw, dict) and source.raw.get("weight") is not None for source in sources)
    health, most_health = _read_health(fields, least_health)
    return EnemyDefinition(
        name=fields.line("name", "Enemy"),
        health=health,
        armour=fields.number("armour", 0),
        moves=tuple(map(_read_move, sources)),
        order=fields.choice("order", ALL_MOVE_ORDERS, WEIGHTED if weighted else CYCLE),
        approximate=fields.flag("approximate"),
        most_health=most_health,
        statuses=read_statuses(fields),
        id=fields.id("id", ""),
    )


def _read_health(fields: Checked, least: int) -> tuple[int, int | None]:
    ends = fields.fields.get("health")
    if not isinstance(ends, list):
        return fields.number("health", least=least), None
    found: list[Problem] = []
    pair = Source(dict(zip(("low", "high"), ends, strict=False)), found).open("low", "high")
    low, high = pair.number("low", least=1), pair.number("high", least=1)
    if len(ends) != 2 or low > high or any(problem.is_error for problem in found):
        got = ", ".join(listing([show(end) for end in ends], 3))
        fields.refuse(f"a range is [low, high], in whole numbers from 1, got [{got}]", "health")
        return 1, None
    fields.report(problem.under("health") for problem in found)
    return low, high


def read_statuses(fields: Checked) -> tuple[Dose, ...]:
    """Under a rulebook of its own, a status may have no timer, and stacks below 0."""
    names, has_own = rulebook_for(fields.rulebook).statuses, fields.rulebook is not None
    doses = []
    for source in fields.children("statuses", "item", PILE):
        entry = source.open(*EFFECT_KEYS)
        if not names:
            entry.refuse("the rulebook has no statuses", "type")
            continue
        name, stacks = entry.choice("type", names), entry.number("value", 1, least=-limits.NUMBER if has_own else 1)
        doses.append(Dose(name, stacks, entry.number("duration", 0) if has_own else entry.number("duration", least=1)))
    return _combined(doses, fields) if has_own else tuple(doses)


def _combined(doses: list[Dose], fields: Checked) -> tuple[Dose, ...]:
    """One dose for each status, as if they were applied in turn, unless the status keeps its doses separate."""
    statuses = rulebook_for(fields.rulebook).mechanics.statuses
    found: dict[str | int, Dose] = {}
    for index, dose in enumerate(doses):
        status = statuses.get(dose.status)
        if not status or status.declared.stacking == "separate":
            found[index] = dose
        elif old := found.get(dose.status):
            both = stacked(status.declared.stacking, (old.stacks, old.turns), (dose.stacks, dose.turns))
            found[dose.status] = Dose(dose.status, *(max(min(each, limits.NUMBER), -limits.NUMBER) for each in both))
            message = f"{dose.status} is listed twice, and its doses do not stay separate: make them one"
            fields.report([Problem(message, ("statuses", index, "type"), Level.WARNING)])
        else:
            found[dose.status] = dose
    return tuple(found.values())


def _read_move(source: Source) -> Move:
    scopes = rulebook_for(source.rulebook).mechanics.scopes
    if isinstance(source.raw, dict) and "type" not in source.raw and source.raw.keys() & {"name", "effects", "script"}:
        entry = source.open("name", "effects", "script", *_CHOICE_KEYS)
        if entry.has("effects") == entry.has("script"):
            entry.refuse('a named move needs either "effects" or "script"')
        effects = tuple(_read_effect(each)[0] for each in entry.children("effects", "effect", limits.EFFECTS))
        move = Move(None, name=entry.line("name"), effects=effects, script=_script(entry, "script", scopes.move()))
    else:
        effect, entry = _read_effect(source, *_CHOICE_KEYS)
        move = Move(effect)
    move = replace(move, when=_script(entry, "when", scopes.move_choice()))
    weight = entry.fields.get("weight")
    if isinstance(weight, str) and not weight.strip().isdecimal():
        return replace(move, weighing=_script(entry, "weight", scopes.move_choice()))
    return replace(move, weight=entry.number("weight", 1, least=1))


def _read_effect(source: Source, *other_keys: str) -> tuple[EffectDefinition, Checked]:
    raw = source.raw if isinstance(source.raw, dict) else {}
    types = effect_types_of(rules_for_move(source.rulebook, raw.get("type")))
    record = types.record_for(raw)
    entry = source.open(*record.keys, *other_keys)
    effect = record.read(entry.fields)
    entry.report(problems := types.problems(effect))
    return EffectDefinition("DAMAGE", 1) if problems else effect, entry


def _script(entry: Checked, key: str, scope: Scope) -> ScriptText | None:
    if not entry.has(key):
        return None
    text: Any = frozen(entry.fields.get(key))
    if problems := ScriptField(key).problems(text):
        entry.report(problems)
        return None
    try:
        compile_script(text, scope)
    except ScriptError as error:
        entry.refuse(str(error), key)
        return None
    return text if isinstance(text, str) else tuple(text)


def write_statuses(doses: tuple[Dose, ...]) -> list[Json]:
    return [{"type": dose.status, "value": dose.stacks, "duration": dose.turns} for dose in doses]


def write_enemy(enemy: EnemyDefinition) -> Json:
    weights = enemy.order == WEIGHTED or any(move.weight != 1 for move in enemy.moves)
    moves = [write_move(move, weights) for move in enemy.moves]
    health = [enemy.health, enemy.most_health] if enemy.most_health else enemy.health
    data = {"name": enemy.name, "health": health, "armour": enemy.armour, "order": enemy.order, "moves": moves}
    optional = {"approximate": enemy.approximate, "statuses": write_statuses(enemy.statuses), "id": enemy.id}
    return data | {key: value for key, value in optional.items() if value}


def write_move(move: Move, with_weight: bool) -> Json:
    data: Json
    if move.effect:
        data = write_effect(move.effect)
    elif move.script is None:
        data = {"name": move.name, "effects": list(map(write_effect, move.effects))}
    else:
        data = {"name": move.name, "script": thawed(move.script)}
    if move.when is not None:
        data["when"] = thawed(move.when)
    if with_weight or move.weighing:
        data["weight"] = move.weighing or move.weight
    return data
