"""The optional `description` and `texturePath` that Gwent and duel cards share. Blank means absent."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .fields import Blank, Path, Record, Text
from .problems import Problem
from .repairs import Fields

PRESENTATION = (Text("description", Blank.ABSENT, required=False), Path("texturePath", required=False))


@dataclass(frozen=True)
class _Presentation:
    description: str | None
    texture_path: str | None


_ALONE = Record(_Presentation, PRESENTATION)


def read_presentation(fields: Fields) -> tuple[Any, Any]:
    found = _ALONE.read(fields)
    return found.description, found.texture_path


def presentation_faults(description: str | None, texture_path: str | None) -> Iterator[Problem]:
    return iter(_ALONE.problems(_Presentation(description, texture_path)))


def presentation_to_json(description: str | None, texture_path: str | None) -> dict[str, Any]:
    return _ALONE.to_json(_Presentation(description, texture_path))
