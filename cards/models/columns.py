"""Between a card's declared fields and the columns of its row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection, models

from cards.library.fields import Each, Field, ListOf, Nested, Record
from cards.library.values import or_absent


@dataclass(frozen=True)
class Mapped:
    """A declared field that has one column. An absent text is "" there, and a list is its words with spaces."""

    field: Field
    column: str
    takes_null: bool

    def value(self, row: Mapping[str, Any]) -> Any:
        stored = row[self.column]
        if isinstance(self.field, ListOf):
            return tuple(str(stored or "").split())
        return stored if self.field.required else or_absent(stored)

    def stored(self, definition: object) -> Any:
        value = getattr(definition, self.field.attribute)
        if isinstance(self.field, ListOf):
            return " ".join(value or ())
        return "" if value is None and not self.takes_null else value


def mapped_fields(model: type[models.Model], record: Record[Any], prefix: str = "") -> list[Mapped]:
    """The record's fields that are columns of the model. Each column has its field's name, but the id is `game_id`."""
    mapped = []
    for field in record.fields:
        if not isinstance(field, Each | Nested):
            column = model._meta.get_field("game_id" if field.key == "id" else prefix + field.attribute)
            mapped.append(Mapped(field, column.name, column.null or not column.empty_strings_allowed))  # type: ignore[union-attr]
    return mapped


class Constant(models.CharField[str, str]):
    """A type or a rarity. Its `choices` are the released formats', and `clean()` checks it against the rulebook."""

    def validate(self, value: Any, model_instance: models.Model | None) -> None:
        if not value:
            super().validate(value, model_instance)


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], *, replacing: bool = False
) -> None:
    """Inserts plain values, with JSON as text. It is several times as fast as `bulk_create`, and sends no signal.

    With `replacing`, the first column is the primary key, and a row that has it already is written over.
    """
    names = [connection.ops.quote_name(column) for column in columns]
    table = connection.ops.quote_name(model._meta.db_table)
    statement = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
    if replacing:
        key, *others = names
        assignments = ", ".join(f"{name} = excluded.{name}" for name in others)
        statement += f" ON CONFLICT ({key}) DO UPDATE SET {assignments}"
    if rows := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)
