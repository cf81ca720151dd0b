"""The Gwent card: its definition and its fields."""

from dataclasses import dataclass
from typing import Any

from .fields import Choice, Id, Line, Number, Record
from .fields.records import where
from .presentation import PRESENTATION

ROWS = ("MELEE", "RANGED", "SIEGE")
WEATHER = "WEATHER"
TYPES = (*ROWS, WEATHER)
UNIT_ABILITIES = ("MORALE", "BOND")
WEATHER_ABILITIES = ("FROST", "FOG", "RAIN", "CLEAR")
ABILITIES = (*UNIT_ABILITIES, *WEATHER_ABILITIES)


@dataclass(frozen=True, slots=True)
class GwentDefinition:
    id: str
    name: str
    type: str
    strength: int
    ability: str | None = None
    description: str | None = None
    texture_path: str | None = None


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


RECORD = Record(
    GwentDefinition,
    (
        Id("id"),
        Line("name"),
        Choice("type", TYPES),
        Number("strength", rule=_strength_fault),
        Choice("ability", ABILITIES, required=False, always_written=True, rule=_ability_fault),
        *PRESENTATION,
    ),
    schema_rules={
        "if": where(type={"const": WEATHER}),
        "then": where(strength={"const": 0}, ability=Choice("ability", WEATHER_ABILITIES).schema())
        | {"required": ["ability"]},
        "else": where(strength={"minimum": 1}, ability={"enum": [*UNIT_ABILITIES, None]}),
    },
)
KEYS, read, validate, from_json = RECORD.keys, RECORD.read, RECORD.validate, RECORD.from_json


def to_json(card: GwentDefinition) -> dict[str, Any]:
    return RECORD.to_json(card)
