"""JSON Schemas of the card files, for editors and for OpenAPI."""

from typing import Any

from . import limits
from .fields import Schema
from .fields.structures import list_schema
from .layouts.files import layout_of
from .layouts.schema import game_file_schema
from .rulebook import Rules, rulebook_for
from .shapes import BATTLE, Shape

__all__ = ["Schema", "card_schema", "file_schema"]


def file_schema(shape: Shape[Any], format: Rules) -> Schema:
    heading = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": shape.filename}
    if shape is BATTLE and layout_of(format):
        return heading | game_file_schema(rulebook_for(format))
    return {
        **heading,
        "type": "object",
        "required": ["cards"],
        "properties": {"cards": list_schema(card_schema(shape, format), limits.CARDS)},
    }


def card_schema(shape: Shape[Any], format: Rules) -> Schema:
    return shape.record(format).schema()
