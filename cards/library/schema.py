"""JSON Schemas of the card files, for editors and for OpenAPI."""

from typing import Any

from . import limits
from .fields import Schema
from .fields.structures import list_schema
from .rulebook import Rules
from .shapes import Shape

__all__ = ["Schema", "card_schema", "file_schema"]


def file_schema(shape: Shape[Any], format: Rules) -> Schema:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": shape.filename,
        "type": "object",
        "required": ["cards"],
        "properties": {"cards": list_schema(card_schema(shape, format), limits.CARDS)},
    }


def card_schema(shape: Shape[Any], format: Rules) -> Schema:
    return shape.record(format).schema()
