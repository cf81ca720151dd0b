"""The duel card: its definition and its fields."""

from dataclasses import dataclass
from typing import Any

from .definitions import freeze
from .fields import Id, Line, ListOf, Number, Record
from .presentation import PRESENTATION

#: Each beats the next, and the last beats the first.
ELEMENTS = ("FIRE", "AIR", "EARTH", "WATER")
TOP_LEVEL = 4


@dataclass(frozen=True, slots=True)
class DuelDefinition:
    id: str
    name: str
    level: int
    elements: tuple[str, ...]
    description: str | None = None
    texture_path: str | None = None

    def __post_init__(self) -> None:
        freeze(self, "elements")


RECORD = Record(
    DuelDefinition,
    (
        Id("id"),
        Line("name"),
        Number("level", least=1, most=TOP_LEVEL),
        ListOf("elements", ELEMENTS, noun="element", may_be_empty=False, may_repeat=False, most=len(ELEMENTS)),
        *PRESENTATION,
    ),
)
KEYS, read, validate, from_json = RECORD.keys, RECORD.read, RECORD.validate, RECORD.from_json


def to_json(card: DuelDefinition) -> dict[str, Any]:
    return RECORD.to_json(card)
