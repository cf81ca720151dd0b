"""What enemies, decks and encounters share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import connection, models, transaction

from cards.library import Problem, Rulebook, limits
from cards.library.fields import Field, Number
from cards.library.rulebook.refitting import Refit
from cards.models import KINDS, Document, Edit, Kind, Reference, Stored, kind_of
from cards.models.base import within
from cards.models.columns import insert
from cards.models.kinds import Surroundings
from cards.models.rows import LibraryRow, field_message, integers
from combat.engine import Json

from .checking import fight_rules
from .refitting import cards_named, refitted_data, statuses_named


def in_bounds(fields: Iterable[Field]) -> models.Q:
    """The constraint that backs up the numbers among these fields."""
    bounds = models.Q()
    for field in fields:
        if isinstance(field, Number):
            bounds &= within(field.key, field.least, field.most)
    return bounds


def _column(field: Field) -> str:
    return "key" if field.key == "id" else field.key


class CheckedRow(LibraryRow):
    #: Its fields that have a column each.
    declared: ClassVar[tuple[Field, ...]] = ()
    #: Whether a change to the rulebook can make one invalid.
    follows_rulebook: ClassVar[bool] = False

    class Meta:
        abstract = True

    def clean(self) -> None:
        editable = {field.name for field in self._meta.fields if field.editable}
        errors = {str(each.path[0]): field_message(each) for each in self.problems()}
        if errors:
            raise ValidationError({key if key in editable else NON_FIELD_ERRORS: text for key, text in errors.items()})

    def problems(self) -> Iterator[Problem]:
        """What is wrong with this row in today's library, each at the name of a field."""
        return self.problems_under(fight_rules() if self.follows_rulebook else None)

    def problems_under(self, rules: Rulebook | None) -> Iterator[Problem]:
        """What is wrong with this row under these `fight_rules`."""
        for field in self.declared:
            if fault := field.fault(getattr(self, _column(field))):
                yield Problem(fault, (_column(field),))

    @classmethod
    def declared_keys(cls) -> list[str]:
        return [field.key for field in cls.declared]

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any], **others: object) -> Self:
        """An unsaved row with the declared fields that this part of a content file has."""
        return cls(**{_column(field): entry[field.key] for field in cls.declared if field.key in entry}, **others)


class Content(CheckedRow):
    """A row with one list of child rows. The store keeps the two together, as a document."""

    document: ClassVar[type[Document]]
    #: The name by which it reaches its child rows.
    rows_name: ClassVar[str]

    key = models.CharField("id", max_length=limits.NAME, unique=True, help_text="What files and commands call it.")
    name = models.CharField(max_length=limits.NAME)

    class Meta:
        abstract = True
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    def notices(self) -> list[str]:
        """What a designer should know about it as it is saved, although that does not stop a save."""
        return []

    def to_json(self) -> Json:
        """Its entry in the content file."""
        return self.documents([self])[0].to_entry()

    @classmethod
    def write(cls, entry: Json) -> Self:
        """Adds or replaces the row that a checked entry of the content file describes."""
        pks = {name: kind.pks_by_id() for name, kind in KINDS.items()}
        document = cls.document.from_entry(entry, lambda kind, id: Reference(kind, id, pks[kind][id]))
        kind = kind_of(cls)
        [pk] = kind.write([Stored(document, pk=pks[kind.name].get(document.id, 0))])
        row: Self = kind.rows([pk]).get()
        return row

    @classmethod
    def documents(cls, rows: Sequence[Self]) -> list[Document]:
        """The document of each of these saved rows."""
        raise NotImplementedError

    @classmethod
    def rows_for(cls, document: Document) -> tuple[Self, list[Any]]:
        """The unsaved row and child rows that stand for a document."""
        raise NotImplementedError

    @classmethod
    def document_problems(cls, document: Document, surroundings: Surroundings) -> Iterator[Problem]:
        """What is wrong with a whole document, each at its place in the entry."""
        raise NotImplementedError

    @classmethod
    def link_problems(cls, edits: Sequence[Edit], rulebook: Rulebook) -> Iterator[Problem]:
        """See `Kind.link_problems`."""
        return iter(())

    @classmethod
    def owner_field(cls) -> "models.ForeignKey[Any, Any]":
        """The field by which a child row points at its owner."""
        field: models.ForeignKey[Any, Any] = getattr(cls, cls.rows_name).field
        return field

    @classmethod
    def children_of(cls, rows: Iterable[Self], *columns: str) -> Mapping[int, list[Any]]:
        """These columns of the child rows, as named tuples, by their owner's primary key."""
        owner, children = cls.owner_field(), defaultdict(list)
        found = owner.model._default_manager.filter(**{f"{owner.name}__in": integers(row.pk for row in rows)})
        for child in found.values_list(owner.attname, *columns, named=True):
            children[child[0]].append(child)
        return children

    @classmethod
    def replace_children(cls, children: Mapping[int, Sequence[models.Model]]) -> None:
        """Gives each owner exactly these child rows. Save the owners first: that is what the store notices.

        In plain SQL, as the ORM would take a query for every hundred rows or so.
        """
        owner, quote = cls.owner_field(), connection.ops.quote_name
        fields = [field for field in owner.model._meta.concrete_fields if field != owner and not field.primary_key]
        values = [
            [pk, *(field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields)]
            for pk, rows in children.items()
            for row in rows
        ]
        with connection.cursor() as cursor:
            table, column = quote(owner.model._meta.db_table), quote(owner.attname)
            cursor.executemany(f"DELETE FROM {table} WHERE {column} = %s", [[pk] for pk in children])
        insert(owner.model, [field.attname for field in (owner, *fields)], values)


class ContentKind(Kind):
    model: type[Content]
    id_column = "key"

    def __init__(self, model: type[Content]) -> None:
        self.model, self.name = model, str(model._meta.model_name)
        self.noun = str(model._meta.verbose_name)
        self.plural = str(model._meta.verbose_name_plural)
        self.follows_rulebook = model.follows_rulebook
        owner = model.owner_field()
        self.parts = {owner.model: owner.attname}

    def read(self, rows: models.QuerySet[Any]) -> list[Stored]:
        found = list(rows)
        return [Stored(document, pk=row.pk) for row, document in zip(found, self.model.documents(found), strict=True)]

    @transaction.atomic
    def write(self, items: Sequence[Stored]) -> list[int]:
        built = [self.model.rows_for(stored.card) for stored in items]
        rows = [row for row, _ in built]
        for row, stored in zip(rows, items, strict=True):
            row.pk = stored.pk or None
        columns = [field.attname for field in self.model._meta.concrete_fields if not field.primary_key]
        self.model.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=columns)
        if any(row.pk is None for row in rows):  # SQLite returns new keys only since 3.35.
            pks = self.pks_by_id()
            for row in rows:
                row.pk = pks[row.key]
        self.model.replace_children({row.pk: children for row, children in built})
        return [row.pk for row in rows]

    def from_json(self, data: Mapping[str, Any], pk: int = 0, position: int = 0) -> Stored:
        return Stored(self.model.document.from_json(data), pk=pk)

    def problems(self, stored: Stored, surroundings: Surroundings) -> Iterator[Problem]:
        return self.model.document_problems(stored.card, surroundings)

    def refitted(self, stored: Stored, refit: Refit) -> Stored:
        return replace(stored, card=replace(stored.card, data=refitted_data(stored.card.data, refit)))

    def cards_named(self, stored: Stored, rulebook: Rulebook) -> Iterator[str]:
        return cards_named(stored.card.data.get("moves", []), rulebook)

    def statuses_named(self, stored: Stored, rulebook: Rulebook) -> Iterator[str]:
        return statuses_named(stored.card.data, rulebook)

    def link_problems(self, edits: Sequence[Edit], rulebook: Rulebook) -> Iterator[Problem]:
        return self.model.link_problems(edits, rulebook)
