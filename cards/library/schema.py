"""JSON Schemas of the card files, for editors and for OpenAPI."""

from collections.abc import Iterable
from typing import Any

from . import duel, gwent, limits
from .definitions import CARD_TYPES, RARITIES, TARGETS, Format, Target
from .effects import EFFECTS, Duration, effect_types
from .shapes import Shape

Schema = dict[str, Any]

_NO_CONTROLS = r"[^\u0000-\u001f\u007f-\u009f]"
_NAME = {"type": "string", "maxLength": limits.NAME, "pattern": rf"^(?=\s*\S){_NO_CONTROLS}+$(?!\n)"}
_ID = _NAME | {"pattern": rf"^(?!\s){_NO_CONTROLS}+$(?!\n)(?<!\s)", "description": "Unique and case-sensitive."}
_TEXT = {"type": "string", "maxLength": limits.TEXT}
_PATH = {
    "type": "string",
    "maxLength": limits.PATH,
    "pattern": rf"^(?=\s*\S)(?!\s*(/|[A-Za-z]:))(?!(.*/)?\.\.(/|$))(?!.*\\){_NO_CONTROLS}+$(?!\n)",
    "description": "Relative to the game's assets folder.",
}


def file_schema(shape: Shape[Any], format: Format) -> Schema:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": shape.filename,
        "type": "object",
        "required": ["cards"],
        "properties": {"cards": _list(card_schema(shape, format), limits.CARDS)},
    }


def card_schema(shape: Shape[Any], format: Format) -> Schema:
    return {"battle": _battle, "gwent": _gwent, "duel": _duel}[shape.ruleset](format)


def _battle(format: Format) -> Schema:
    effects = _list(_effect(format), limits.EFFECTS)
    fields = {
        "id": _ID,
        "name": _NAME,
        "description": _TEXT,
        "cost": _number(0),
        "type": _choice(CARD_TYPES),
        "rarity": _choice(RARITIES),
        "target": _choice(TARGETS),
        "effects": effects,
        "texturePath": _PATH,
    }
    if format == Format.BASE:
        return _object(fields)
    own = {key: fields[key] for key in ("name", "description", "cost", "rarity", "effects")}
    upgrade = _object(own | {"description": _TEXT | {"pattern": r"\S"}})
    return _object(fields, lore=_TEXT, upgrade=upgrade) | {
        "if": _where(target={"const": Target.SELF.value}),
        "then": _only_effects(helpful=True),
        "else": _only_effects(helpful=False),
    }


def _effect(format: Format) -> Schema:
    def having(rule: Duration) -> Schema:
        return _where(type=_choice(name for name, kind in EFFECTS.items() if kind.duration_in(format) is rule))

    return _object({"type": _choice(effect_types(format)), "value": _number(1)}, duration=_number(0)) | {
        "allOf": [
            {"if": having(Duration.ALWAYS), "then": _where(duration={"minimum": 1}) | {"required": ["duration"]}},
            {"if": having(Duration.NEVER), "then": _where(duration={"const": 0})},
        ]
    }


def _only_effects(*, helpful: bool) -> Schema:
    effects = {"items": _where(type=_choice(name for name, kind in EFFECTS.items() if kind.helpful == helpful))}
    return _where(effects=effects, upgrade=_where(effects=effects))


def _gwent(format: Format) -> Schema:
    fields = {"id": _ID, "name": _NAME, "type": _choice(gwent.TYPES), "strength": _number(0)}
    return _object(fields, ability={"enum": [*gwent.ABILITIES, None]}, description=_TEXT, texturePath=_PATH) | {
        "if": _where(type={"const": gwent.WEATHER}),
        "then": _where(strength={"const": 0}, ability=_choice(gwent.WEATHER_ABILITIES)) | {"required": ["ability"]},
        "else": _where(strength={"minimum": 1}, ability={"enum": [*gwent.UNIT_ABILITIES, None]}),
    }


def _duel(format: Format) -> Schema:
    elements = _list(_choice(duel.ELEMENTS), len(duel.ELEMENTS)) | {"uniqueItems": True}
    fields = {"id": _ID, "name": _NAME, "level": _number(1, duel.TOP_LEVEL), "elements": elements}
    return _object(fields, description=_TEXT, texturePath=_PATH)


def _object(required: Schema, **optional: Schema) -> Schema:
    return {"type": "object", "properties": required | optional, "required": [*required], "additionalProperties": False}


def _where(**properties: Schema) -> Schema:
    return {"properties": properties}


def _list(items: Schema, most: int) -> Schema:
    return {"type": "array", "minItems": 1, "maxItems": most, "items": items}


def _choice(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}


def _number(least: int, most: int = limits.NUMBER) -> Schema:
    return {"type": "integer", "minimum": least, "maximum": most}
