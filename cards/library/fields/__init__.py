"""Declared fields. One declaration gives a field's reading, repairs, validation, JSON, schema and spreadsheet cell."""

from .base import Field, Schema, Unreadable
from .records import Column, Each, Nested, Record
from .scalars import Blank, Choice, Flag, Id, Line, Number, Path, Text
from .structures import AnyJson, ListOf

__all__ = [
    "AnyJson",
    "Blank",
    "Choice",
    "Column",
    "Each",
    "Field",
    "Flag",
    "Id",
    "Line",
    "ListOf",
    "Nested",
    "Number",
    "Path",
    "Record",
    "Schema",
    "Text",
    "Unreadable",
]
