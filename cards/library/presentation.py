"""The optional `description` and `texturePath` that Gwent and duel cards share. Blank means absent."""

from collections.abc import Iterator
from typing import Any

from .problems import Problem
from .repairs import Fields
from .validation import faults
from .values import or_absent, path_fault, text_fault


def read_presentation(fields: Fields) -> tuple[Any, Any]:
    return or_absent(fields.text("description")), or_absent(fields.relative_path("texturePath"))


def presentation_faults(description: str | None, texture_path: str | None) -> Iterator[Problem]:
    return faults(
        description=None if description is None else text_fault(description, blank=True),
        texturePath=None if texture_path is None else path_fault(texture_path),
    )


def presentation_to_json(description: str | None, texture_path: str | None) -> dict[str, Any]:
    pairs = (("description", description), ("texturePath", texture_path))
    return {key: value for key, value in pairs if value is not None}
