"""The duel card: its definition, rules and JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .definitions import Format, freeze
from .presentation import presentation_faults, presentation_to_json, read_presentation
from .problems import Problem
from .repairs import Fields
from .validation import faults
from .values import choice_fault, id_fault, line_fault, list_fault, number_fault

#: Each beats the next, and the last beats the first.
ELEMENTS = ("FIRE", "AIR", "EARTH", "WATER")
TOP_LEVEL = 4
KEYS = ("id", "name", "level", "elements", "description", "texturePath")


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


def read(fields: Fields) -> DuelDefinition:
    return DuelDefinition(
        fields.get("id"),
        fields.get("name"),
        fields.number("level"),
        fields.choices("elements", ELEMENTS),
        *read_presentation(fields),
    )


def validate(card: DuelDefinition, format: Format | None = None, *, draft: bool = False) -> Iterator[Problem]:
    not_a_list = list_fault(card.elements, "element", most=len(ELEMENTS))
    yield from faults(
        id=id_fault(card.id),
        name=line_fault(card.name),
        level=number_fault(card.level, least=1, most=TOP_LEVEL),
        elements=not_a_list,
    )
    for index, element in enumerate(() if not_a_list else card.elements):
        repeated = f"{element} is listed twice" if element in card.elements[:index] else None
        if fault := choice_fault(element, ELEMENTS) or repeated:
            yield Problem(fault, ("elements", index))
    yield from presentation_faults(card.description, card.texture_path)


def to_json(card: DuelDefinition) -> dict[str, Any]:
    data = {"id": card.id, "name": card.name, "level": card.level, "elements": list(card.elements)}
    return data | presentation_to_json(card.description, card.texture_path)


def from_json(data: Mapping[str, Any]) -> DuelDefinition:
    return DuelDefinition(*map(data.get, KEYS))  # type: ignore[arg-type]
