"""The Gwent card: its definition, rules and JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .definitions import Format
from .presentation import presentation_faults, presentation_to_json, read_presentation
from .problems import Problem
from .repairs import Fields
from .validation import faults
from .values import choice_fault, id_fault, line_fault, number_fault

ROWS = ("MELEE", "RANGED", "SIEGE")
WEATHER = "WEATHER"
TYPES = (*ROWS, WEATHER)
UNIT_ABILITIES = ("MORALE", "BOND")
WEATHER_ABILITIES = ("FROST", "FOG", "RAIN", "CLEAR")
ABILITIES = (*UNIT_ABILITIES, *WEATHER_ABILITIES)
KEYS = ("id", "name", "type", "strength", "ability", "description", "texturePath")


@dataclass(frozen=True, slots=True)
class GwentDefinition:
    id: str
    name: str
    type: str
    strength: int
    ability: str | None = None
    description: str | None = None
    texture_path: str | None = None


def read(fields: Fields) -> GwentDefinition:
    return GwentDefinition(
        fields.get("id"),
        fields.get("name"),
        fields.choice("type", TYPES),
        fields.number("strength"),
        fields.choice("ability", ABILITIES),
        *read_presentation(fields),
    )


def validate(card: GwentDefinition, format: Format | None = None, *, draft: bool = False) -> Iterator[Problem]:
    yield from faults(
        id=id_fault(card.id),
        name=line_fault(card.name),
        type=choice_fault(card.type, TYPES),
        strength=number_fault(card.strength) or _strength_fault(card),
        ability=(None if card.ability is None else choice_fault(card.ability, ABILITIES)) or _ability_fault(card),
    )
    yield from presentation_faults(card.description, card.texture_path)


def _strength_fault(card: GwentDefinition) -> str | None:
    if card.type == WEATHER and card.strength:
        return f"a weather card needs a strength of 0, got {card.strength}"
    return "a unit needs a strength of at least 1, got 0" if card.type in ROWS and not card.strength else None


def _ability_fault(card: GwentDefinition) -> str | None:
    if card.type == WEATHER and card.ability not in WEATHER_ABILITIES:
        return f"a weather card needs one of {', '.join(WEATHER_ABILITIES)}, got {card.ability or 'none'}"
    if card.type in ROWS and card.ability in WEATHER_ABILITIES:
        return f"a unit may have {' or '.join(UNIT_ABILITIES)} or no ability, got {card.ability}"
    return None


def to_json(card: GwentDefinition) -> dict[str, Any]:
    data = {"id": card.id, "name": card.name, "type": card.type, "strength": card.strength, "ability": card.ability}
    return data | presentation_to_json(card.description, card.texture_path)


def from_json(data: Mapping[str, Any]) -> GwentDefinition:
    return GwentDefinition(*map(data.get, KEYS))  # type: ignore[arg-type]
