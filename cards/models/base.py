"""What the three card models share."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models
from django.db.models import Q

from cards.library import limits
from cards.library.problems import Location, Problem
from cards.library.shapes import Shape

from .artwork import Artwork
from .library import Library
from .rows import LibraryQuerySet, LibraryRow, Position, field_message
from .stored import Stored

_COLUMNS = {"id": "game_id", "texturePath": "texture_path"}


class CardQuerySet(LibraryQuerySet["BaseCard"]):
    def published(self) -> Self:
        return self.filter(draft=False)

    def search(self, words: str) -> Self:
        """Cards that hold every word. SQLite's LIKE ignores case in ASCII only, so other words go by pattern."""
        for word in set(words[: limits.NAME].split()):
            lookup, value = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
            anywhere = Q(*((f"{column}__{lookup}", value) for column in self.model.searched), _connector=Q.OR)
            self = self.none() if "\x00" in word else self.filter(anywhere)
        return self

    def stored(self) -> list[Stored]:
        """Whole cards, read by one statement so that a write beside it cannot tear one."""
        return list(self.model.read(self))


class BaseCard(LibraryRow):
    shape: ClassVar[Shape[Any]]
    searched: ClassVar[tuple[str, ...]] = ("game_id", "name", "description")

    game_id = models.CharField(
        "id", max_length=limits.NAME, unique=True, help_text="What game builds and saves call this card."
    )
    name = models.CharField(max_length=limits.NAME)
    description = models.TextField(blank=True)
    texture_path = models.CharField(
        max_length=limits.PATH, blank=True, help_text="Its picture, inside the game's assets folder."
    )
    draft = models.BooleanField(
        default=False, help_text="Tick while it is unfinished: a draft stays out of exports, the API and releases."
    )
    artwork = models.ForeignKey(Artwork, models.PROTECT, null=True, blank=True, related_name="+")
    position = Position(blank=True, editable=False, db_index=True)

    objects: ClassVar[Any] = CardQuerySet.as_manager()

    class Meta:
        abstract = True
        ordering = ("position", "pk")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        errors = defaultdict(list)
        for problem in self.problems():
            if problem.is_error:
                column = self.column_for(problem.path)
                errors[column or NON_FIELD_ERRORS].append(field_message(problem) if column else str(problem))
        if errors:
            raise ValidationError(errors)

    def problems(self) -> Iterator[Problem]:
        return self.shape.validate(self.definition, Library.current().card_format, draft=self.draft)

    @property
    def definition(self) -> Any:
        return self.define(self.row())

    def peers(self) -> models.QuerySet[Any]:
        return type(self)._base_manager.all()

    def row(self) -> dict[str, Any]:
        return {column: getattr(self, column) for column in self.columns()}

    @classmethod
    def columns(cls) -> list[str]:
        return [field.attname for field in cls._meta.concrete_fields]

    @classmethod
    def column_for(cls, path: Location) -> str | None:
        """The field that a problem at this place in the file belongs to."""
        column = "_".join(_COLUMNS.get(step, step) for step in path if isinstance(step, str))
        return column if column in cls.columns() else None

    @classmethod
    def define(cls, row: Mapping[str, Any]) -> Any:
        """The definition that these column values stand for."""
        raise NotImplementedError

    @classmethod
    def values_for(cls, card: Any) -> dict[str, Any]:
        """The reverse of `define`, less the columns that every model has."""
        raise NotImplementedError

    @classmethod
    def read(cls, rows: CardQuerySet) -> Iterator[Stored]:
        for row in rows.values(*cls.columns()):
            yield cls.stored_from(row, cls.define(row))

    @staticmethod
    def stored_from(row: Mapping[str, Any], card: Any) -> Stored:
        return Stored(card, row["draft"], row["artwork_id"], row["id"], row["position"])

    @classmethod
    def write(cls, cards: Sequence[Stored]) -> list[int]:
        """Inserts or replaces whole cards, and returns their primary keys. Only the store calls this."""
        rows = [
            cls(  # type: ignore[misc]
                pk=stored.pk or None,
                game_id=stored.card.id,
                name=stored.card.name,
                description=stored.card.description or "",
                texture_path=stored.card.texture_path or "",
                draft=stored.draft,
                artwork_id=stored.artwork,
                position=stored.position,
                **cls.values_for(stored.card),
            )
            for stored in cards
        ]
        cls.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=cls.columns()[1:])
        return [row.pk for row in rows]


def within(column: str, least: int, most: int = limits.NUMBER) -> Q:
    return Q((f"{column}__gte", least), (f"{column}__lte", most))


def named() -> Q:
    return ~Q(game_id="") & ~Q(name="")
