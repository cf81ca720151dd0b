"""The JSON Schema of a file under a layout. A CSV's is that of its rows as objects."""

from collections.abc import Iterable

from ..fields import Schema
from ..rulebook import CardReference, Rulebook
from ..rulebook.effect_lists import effect_types_of
from ..rulebook.layout import EXACT_TARGET, NONE, OTHER_VALUE
from .translation import translator_for

_TEXT = {"type": ["string", "null"]}
_BLANK = {"type": "string", "pattern": r"^\s*$"}
_NUMBER = {"anyOf": [{"type": ["integer", "null"]}, {"type": "string", "pattern": r"^\s*([+-]?[0-9]+(\.0+)?)?\s*$"}]}
#: Entries that are no cards, such as a null or a comment, are kept as they are.
_REMARK = {"anyOf": [{"not": {"type": "object"}}, {"propertyNames": {"pattern": r"^(//|#|\$|_)|[Cc]omment"}}]}


def game_file_schema(rulebook: Rulebook) -> Schema:
    layout = translator_for(rulebook).layout
    entry = {"anyOf": [game_card_schema(rulebook), _REMARK]}
    schema: Schema = {"type": "array", "items": entry}
    if layout.container == "map":
        schema = {"type": "object", "additionalProperties": entry, "patternProperties": {r"^(//|\$|_)": {}}}
    for step in reversed(layout.path):
        schema = {"properties": {step: schema}, "required": [step]}
    return schema


def game_card_schema(rulebook: Rulebook) -> Schema:
    layout = translator_for(rulebook).layout
    properties = _properties(rulebook)
    if layout.is_csv:
        constants = [layout.keys.get(part) for part in ("cost", "type", "rarity", "target")]
        properties = {key: schema if key in constants else {"type": "string"} for key, schema in properties.items()}
    if key := layout.keys.get("upgrade"):
        upgrade = {"type": "object", "properties": properties | {key: {}}, "additionalProperties": False}
        properties = properties | {key: {"anyOf": [upgrade, {"enum": [None, False, []]}, _BLANK]}}
    required = [] if layout.container == "map" else [layout.keys["id"]]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _properties(rulebook: Rulebook) -> dict[str, Schema]:
    translator = translator_for(rulebook)
    layout, special_costs = translator.layout, translator.layout.spelling["cost"].all
    of_parts = {
        "id": {"type": ["integer", "string"]},
        "cost": {"anyOf": [_NUMBER, _spelt(rulebook, "cost", special_costs)]} if special_costs else _NUMBER,
        "type": _spelt(rulebook, "type", rulebook.types),
        "rarity": _spelt(rulebook, "rarity", rulebook.rarities),
        "target": _spelt(rulebook, "target", layout.spelling["target"].all),
        "effects": _effects(rulebook) if layout.effect_form == "list" else {},
    }
    properties: dict[str, Schema] = {
        key: {} for key in (*layout.upgrade_keys.values(), *layout.id_copies, *layout.slot_types, *layout.slot_values)
    }
    properties |= {key: of_parts.get(part, _TEXT) for part, key in layout.keys.items()}
    properties |= dict.fromkeys(translator.effects.flat.values(), _NUMBER)
    for field in rulebook.public.fields:
        if field.key != EXACT_TARGET:
            schema = _NUMBER if field.schema().get("type") == "integer" else _or_null(field.schema())
            if isinstance(field, CardReference):
                schema = {"type": ["integer", "string", "null"]}
            properties.setdefault(layout.spelling["field"].theirs(field.key), schema)
    return properties


def _effects(rulebook: Rulebook) -> Schema:
    translator = translator_for(rulebook)
    layout, keys = translator.layout, translator.layout.effect_keys
    listed = [name for name in rulebook.effects if name not in translator.effects.flat]
    properties = {keys.get("type", "type"): _spelt(rulebook, "effect", listed)}
    if "duration" in keys:
        properties[keys["duration"]] = _NUMBER
    if "target" in keys:
        properties[keys["target"]] = _spelt(rulebook, "effect_target", layout.spelling["effect_target"].all)
    for name in listed:
        parameters = [field.key for field in effect_types_of(rulebook).parameters(name)]
        if key := translator.effects.value_key(name):
            properties[key] = {} if OTHER_VALUE in parameters else properties.get(key, _NUMBER)
        for parameter in parameters:
            if parameter not in ("target", EXACT_TARGET, OTHER_VALUE):
                properties[layout.spelling["parameter"].theirs(parameter)] = {}
    effect = {"type": "object", "properties": properties, "additionalProperties": False}
    return {"anyOf": [{"type": "array", "items": effect}, {"type": "null"}, _BLANK]}


def _spelt(rulebook: Rulebook, group: str, names: Iterable[str]) -> Schema:
    """The schema of a key that holds the game's spelling of one of these names, or nothing."""
    spelling = translator_for(rulebook).layout.spelling[group]
    values: list[object] = []
    for name in names:
        if name in spelling.all:
            values += spelling.all[name]
        elif name != NONE:
            values.append(name)
    distinct = {repr(each): each for each in (*values, None)}  # To Python, `true` equals 1.
    return {"anyOf": [{"enum": list(distinct.values())}, _BLANK]}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]} if schema else schema
