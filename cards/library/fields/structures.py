"""Fields that hold a list of texts, or any JSON at all."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from .. import limits
from ..frozen import Values, frozen, json_text, thawed
from ..jsonfile import RepeatedKeys, parse_json
from ..problems import Level, Location, Problem, Refused, show
from ..repairs import Fields
from ..values import choice_fault, list_fault, text_fault
from .base import Field, Schema, Unreadable
from .scalars import Choice, Text

_ITEM_SEPARATOR = re.compile(r"[;,\n]")
_WORD = re.compile(r"[^\s;,/+|]+")
#: From here on a float holds only whole numbers, and PostgreSQL gives it back as one.
_WHOLE_FLOATS = 1e16


def typed_json(text: str) -> Any:
    """The JSON value that a person typed. Raises Unreadable."""
    try:
        return parse_json(text.encode(errors="surrogatepass"))[0]
    except Refused as refusal:
        raise Unreadable(f"cannot read {show(text)}: {refusal.problems[0].message}") from refusal


@dataclass(frozen=True)
class ListOf(Field):
    """Texts in order. With `choices`, only those."""

    choices: tuple[str, ...] = ()
    noun: str = "item"
    may_be_empty: bool = True
    may_repeat: bool = True
    most: int = limits.ITEMS

    empty = ()

    def read(self, fields: Fields) -> Any:
        return fields.choices(self.key, self.choices)

    def fault(self, value: Any) -> str | None:
        return list_fault(value, self.noun, self.most, empty=self.may_be_empty)

    def problems(self, value: Any) -> list[Problem]:
        if problems := super().problems(value):
            return problems
        for index, item in enumerate(value):
            fault = self.item_fault(item)
            if not fault and not self.may_repeat and item in value[:index]:
                fault = f"{item} is listed twice"
            if fault:
                problems.append(Problem(fault, (self.key, index)))
        return problems

    def item_fault(self, item: Any) -> str | None:
        return choice_fault(item, self.choices) if self.choices else text_fault(item, blank=True)

    def to_json(self, value: Any) -> Any:
        return thawed(value)

    def from_json(self, data: Any) -> Any:
        return frozen(data)

    def schema(self) -> Schema:
        item = (Choice(self.key, self.choices) if self.choices else Text(self.key)).schema()
        schema = list_schema(item, self.most, may_be_empty=self.may_be_empty)
        return schema if self.may_repeat else schema | {"uniqueItems": True}

    def to_cell(self, data: Any) -> object:
        """`a; b`, or a JSON list where that would not read back the same."""
        text = "; ".join(data)
        is_plain = text.strip() not in ("", "null") and "[" not in text and self.from_cell(text) == data
        return text if is_plain else json_text(data)

    def from_cell(self, text: str) -> Any:
        if text.lstrip().startswith("["):
            return typed_json(text)
        if self.choices and all(map(_WORD.fullmatch, self.choices)):
            return _WORD.findall(text)
        return [item.strip() for item in _ITEM_SEPARATOR.split(text) if item.strip()]


def list_schema(items: Schema, most: int, *, may_be_empty: bool = False) -> Schema:
    return {"type": "array", "minItems": 0 if may_be_empty else 1, "maxItems": most, "items": items}


@dataclass(frozen=True)
class AnyJson(Field):
    """Whatever the game keeps there."""

    empty = None

    def read(self, fields: Fields) -> Any:
        return self._frozen_exactly(fields.get(self.key), fields)

    def _frozen_exactly(self, value: Any, fields: Fields) -> Any:
        """The value frozen, with each number as the int or float that is exactly it. Other numbers stay Decimal."""
        if isinstance(value, RepeatedKeys):
            fields.note(self.key, f"the key {show(value.repeated[0])} appears twice inside it", Level.ERROR)
        if isinstance(value, dict):
            return Values({key: self._frozen_exactly(item, fields) for key, item in value.items()})
        if isinstance(value, list):
            return tuple(self._frozen_exactly(item, fields) for item in value)
        if not isinstance(value, Decimal) or not math.isfinite(value):
            return value
        if value.copy_abs() >= _WHOLE_FLOATS:
            return int(value) if value == value.to_integral_value() else value
        return float(value) + 0.0 if Decimal(repr(float(value))) == value else value  # Adding turns -0.0 into 0.0.

    def problems(self, value: Any) -> list[Problem]:
        data = thawed(value)
        problems = list(_unstorable(data, (self.key,)))
        if not problems and (fault := text_fault(json_text(data))):
            problems.append(Problem(fault, (self.key,)))
        return problems

    def to_json(self, value: Any) -> Any:
        return thawed(value)

    def from_json(self, data: Any) -> Any:
        return frozen(data)

    def schema(self) -> Schema:
        return {}

    def to_cell(self, data: Any) -> object:
        return json_text(data)

    def from_cell(self, text: str) -> Any:
        return typed_json(text)


def _unstorable(value: Any, path: Location) -> Iterator[Problem]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _unstorable(key, path)
            yield from _unstorable(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _unstorable(item, (*path, index))
    elif isinstance(value, str):
        if fault := text_fault(value, blank=True):
            yield Problem(fault, path)
    elif not (value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))):
        yield Problem(f"{show(value)} cannot be kept exactly: use a number of at most 15 digits, or text", path)
