"""An object made of declared fields, and the fields that hold such objects."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from ..frozen import Values, json_text
from ..problems import Problem, show
from ..repairs import Fields
from ..values import list_fault
from .base import Field, Schema
from .scalars import Choice, Line, Text
from .structures import list_schema

T = TypeVar("T")
#: The code of a problem with a value whose key the rulebook does not declare.
UNDECLARED = "undeclared"
_NULL = "null"


@dataclass(frozen=True)
class Record(Generic[T]):
    """How one kind of object is read, checked, written and described."""

    definition: type[T]
    fields: tuple[Field, ...]
    _: KW_ONLY
    #: The attribute that holds a rulebook's own fields by key, if the definition has one, and those fields.
    added_in: str = ""
    added: tuple[Field, ...] = ()
    #: Rules about several fields at once, and the same in JSON Schema.
    rules: Callable[[T], Iterable[Problem]] | None = None
    schema_rules: Mapping[str, Any] | None = None

    @cached_property
    def by_key(self) -> dict[str, Field]:
        return {field.key: field for field in (*self.fields, *self.added)}

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.by_key)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """What each added field reads as where it is absent."""
        return {field.key: field.when_absent for field in self.added}

    def read(self, fields: Fields) -> T:
        """The definition, with what has one meaning repaired. It may be invalid: `problems` says."""
        values = {}
        for field in self.fields:
            value = field.read(fields)
            values[field.attribute] = field.default if value is None else value
        if self.added:
            given = {field.key: field.read(fields) for field in self.added if field.key in fields.values}
            values[self.added_in] = Values(given, self.defaults)
        return self.definition(**values)

    def problems(self, item: T) -> list[Problem]:
        problems: list[Problem] = []
        for field in self.fields:
            if found := _problems(field, getattr(item, field.attribute)):
                problems += found
            elif field.rule and (fault := field.rule(item)):
                problems.append(Problem(fault, (field.key,)))
        if self.added_in and (self.added or getattr(item, self.added_in)):
            problems += self._added_problems(getattr(item, self.added_in).given)
        if self.rules:
            problems += self.rules(item)
        return problems

    def validate(self, card: T, format: object = None, *, draft: bool = False) -> Iterator[Problem]:
        """`problems` as a Shape calls it, for cards whose rules are the same in every library and for a draft."""
        return iter(self.problems(card))

    def _added_problems(self, given: dict[str, Any]) -> Iterator[Problem]:
        for field in self.added:
            if field.required and field.key not in given:
                yield Problem("is required", (field.key,))
            elif found := _problems(field, given.pop(field.key, None)):
                yield from found
        for key in given:
            yield Problem("the rulebook has no such field", (key,), code=UNDECLARED)

    def to_json(self, item: T) -> dict[str, Any]:
        """The object with exactly the keys that it has in a file, in their order."""
        data = {}
        for field in self.fields:
            value = getattr(item, field.attribute)
            if field.required or field.always_written or value != field.default:
                data[field.key] = None if value is None else field.to_json(value)
        if self.added_in and (added := getattr(item, self.added_in)):
            data |= added.to_json()
        return data

    def from_json(self, data: Mapping[str, Any]) -> T:
        """The reverse of `to_json`, for data that we wrote. It needs no rulebook: other keys are added fields."""
        values = {}
        added = dict(data)
        for field in self.fields:
            value = added.pop(field.key, None)
            values[field.attribute] = field.default if value is None else field.from_json(value)
        if added and self.added_in:
            values[self.added_in] = Values(added, self.defaults)
        return self.definition(**values)

    def schema(self) -> Schema:
        """The JSON Schema of the object as the game gets it."""
        known = [field for field in self.by_key.values() if not field.lacking and not field.private]
        known.sort(key=lambda field: not field.required)
        return {
            "type": "object",
            "properties": {field.key: self.property_schema(field) for field in known},
            "required": [field.key for field in known if field.required],
            "additionalProperties": False,
            **(self.schema_rules or {}),
        }

    def property_schema(self, field: Field) -> Schema:
        schema = field.schema()
        if field in self.added and schema and not field.required:
            schema = {"anyOf": [schema, {"type": "null"}]}
        notes = {"title": field.label, "description": field.help}
        return schema | {name: text for name, text in notes.items() if text}

    def columns(self, *, lacking_too: bool = False) -> list["Column"]:
        """A spreadsheet's columns: one for each field, and those of a nested object last."""
        columns: list[Column] = []
        nested: list[Column] = []
        for field in self.by_key.values():
            if field.lacking and not lacking_too:
                continue
            if isinstance(field, Nested):
                inner = field.record.columns(lacking_too=lacking_too)
                nested += (replace(column, path=(field.key, *column.path)) for column in inner)
            else:
                columns.append(Column((field.key,), field, keeps_null=field in self.added))
        return columns + nested


def _problems(field: Field, value: Any) -> list[Problem]:
    if value is None and not field.required:
        return []
    return [field.lacking().under(field.key)] if field.lacking else field.problems(value)


@dataclass(frozen=True)
class Column:
    """A field as a spreadsheet has it. A blank cell stands for a key that the object lacks."""

    path: tuple[str, ...]
    field: Field
    #: A game's own field may also be null or blank text, which a cell spells `null` and `""`.
    keeps_null: bool = False

    @cached_property
    def name(self) -> str:
        return ".".join(self.path)

    def cell(self, data: Mapping[str, Any]) -> object:
        """What this column holds for an object's JSON."""
        value: Any = data
        for key in self.path:
            if key not in value:
                return None
            value = value[key]
        if value is None:
            return _NULL if self.keeps_null else None
        if self._may_be_quoted and _needs_quotes(value):
            return json_text(value)
        return self.field.to_cell(value)

    def value(self, text: str) -> Any:
        """The JSON value of a cell that is not blank. Raises Unreadable."""
        if self.keeps_null and text == _NULL:
            return None
        if self._may_be_quoted and _needs_quotes(text):
            return json.loads(text)
        return self.field.from_cell(text)

    @cached_property
    def _may_be_quoted(self) -> bool:
        return self.keeps_null and isinstance(self.field, Text | Line | Choice)


def _needs_quotes(text: str) -> bool:
    """Whether a cell with this text would mean something else: nothing, null, or such a text in quotes."""
    if text.startswith('"'):
        with suppress(ValueError):
            return _needs_quotes(json.loads(text))
    return text == _NULL or not text.strip()


@dataclass(frozen=True, kw_only=True)
class Nested(Field):
    """One object inside another."""

    record: Record[Any]

    def read(self, fields: Fields) -> Any:
        return fields.nested(self.key, self.record.keys, self.record.read)

    def problems(self, value: Any) -> list[Problem]:
        return [problem.under(self.key) for problem in object_problems(self.record, value)]

    def to_json(self, value: Any) -> Any:
        return self.record.to_json(value)

    def from_json(self, data: Any) -> Any:
        return self.record.from_json(data)

    def schema(self) -> Schema:
        return self.record.schema()


@dataclass(frozen=True, kw_only=True)
class Each(Field):
    """A list of objects."""

    record: Record[Any]
    noun: str
    most: int
    may_be_empty: bool = True

    def read(self, fields: Fields) -> Any:
        items = fields.get(self.key)
        if isinstance(items, list) and len(items) > self.most:
            return tuple(items)  # It will be refused for its length, so its items are not worth reading.
        return self.read_items(fields)

    def read_items(self, fields: Fields) -> Any:
        return fields.each(self.key, self.record.keys, self.record.read)

    def fault(self, value: Any) -> str | None:
        return list_fault(value, self.noun, self.most, empty=self.may_be_empty)

    def problems(self, value: Any) -> list[Problem]:
        return super().problems(value) or [
            problem.under(self.key, index) for index, item in enumerate(value) for problem in self.item_problems(item)
        ]

    def item_problems(self, item: Any) -> list[Problem]:
        return object_problems(self.record, item)

    def to_json(self, value: Any) -> Any:
        return [self.record.to_json(item) for item in value]

    def from_json(self, data: Any) -> Any:
        return tuple(map(self.record.from_json, data))

    def schema(self) -> Schema:
        return list_schema(self.item_schema(), self.most, may_be_empty=self.may_be_empty)

    def item_schema(self) -> Schema:
        return self.record.schema()


def object_problems(record: Record[Any], value: Any) -> list[Problem]:
    if not isinstance(value, record.definition):
        return [Problem(f"must be an object, got {show(value)}")]
    return record.problems(value)


def where(**properties: Schema) -> Schema:
    """A JSON Schema about some properties of an object, for a record's `schema_rules`."""
    return {"properties": properties}
