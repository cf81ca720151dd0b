"""What a key of a game's cards or effects can mean, and how keys are matched with meanings."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...rulebook.layout import EFFECT_PARTS, PARTS, Layout
from ..lessons import FIELD, Topic
from .columns import Column
from .questions import Questions

FLAT, COPY, SLOT_TYPE, SLOT_VALUE = "effect", "id-copy", "effect-type", "effect-value"
UPGRADED = "upgraded"
MEANINGS = {
    "id": "The id",
    "name": "The name",
    "description": "The rules text",
    "lore": "The lore",
    "cost": "The cost",
    "type": "The type",
    "rarity": "The rarity",
    "target": "The target",
    "effects": "The effects",
    "texturePath": "The picture",
    "upgrade": "The upgrade",
    UPGRADED: "Its namesake, once upgraded",
    COPY: "The id again",
    FLAT: "An effect, with this value",
    SLOT_TYPE: "One effect's type",
    SLOT_VALUE: "One effect's value",
    FIELD: "A field of its own",
}
EFFECT_MEANINGS = {
    "type": "The effect's type",
    "value": "Its value",
    "duration": "Its duration",
    "target": "Its target",
    FIELD: "A parameter",
}
Columns = Mapping[str, Column]


def settled_meanings(layout: Layout) -> dict[str, str]:
    """The meaning that the layout gives to each key that it knows."""
    meanings = dict.fromkeys(layout.order, FIELD) | {key: part for part, key in layout.keys.items()}
    groups = {
        UPGRADED: layout.upgrade_keys.values(),
        COPY: layout.id_copies,
        FLAT: layout.flat_effects.values(),
        SLOT_TYPE: layout.slot_types,
        SLOT_VALUE: layout.slot_values,
    }
    return meanings | {key: meaning for meaning, keys in groups.items() for key in keys}


def possible_meanings(column: Column, *, is_map: bool) -> list[str]:
    """The meanings that the key's values allow. The last is always FIELD."""
    options = [part for part in PARTS if column.fits(part) and not (is_map and part == "id")]
    if column.is_numbers:
        options += [FLAT, SLOT_VALUE]
    if column.is_constants:
        options.append(SLOT_TYPE)
    return [*options, FIELD]


def corrected(
    guessed: Mapping[str, str], options: Mapping[str, list[str]], questions: Questions, of: str = ""
) -> dict[str, str]:
    """The meanings after a person's answers. A part that is given to one key is taken from the key that had it."""
    meanings = dict(guessed)
    for key in options:
        answer = questions.answer(Topic.KEY, key, of)
        if answer == guessed[key] or answer not in options[key]:
            continue
        if answer in (*PARTS, *EFFECT_PARTS):
            meanings |= {other: FIELD for other, meaning in meanings.items() if meaning == answer}
        meanings[key] = answer
    return meanings


class Match(NamedTuple):
    """How well a key would do as a part of the card or of an effect. 0 rules it out."""

    score: float
    key: str
    part: str


def with_best_matches(settled: Mapping[str, str], matches: Iterable[Match]) -> dict[str, str]:
    """The settled meanings, with each other part given to its best key, the surest match first."""
    meanings = dict(settled)
    for score, key, part in sorted(matches, key=lambda match: -match.score):
        if score > 0 and key not in meanings and part not in meanings.values():
            meanings[key] = part
    return meanings
