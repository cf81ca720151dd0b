"""What the three card models share."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models
from django.db.models import F, Q, Value
from django.db.models.functions import Concat

from cards.library import limits
from cards.library.problems import Location, Problem
from cards.library.shapes import Shape
from cards.library.team import team_problems
from cards.library.validation import lookalike_faults

from .artwork import Artwork
from .columns import Mapped, insert, mapped_fields
from .library import Library
from .rows import LibraryQuerySet, LibraryRow, Position, field_message
from .searching import pattern_for, words_in
from .stored import Stored

_COLUMNS = {"id": "game_id", "texturePath": "texture_path"}
_SHARED = ("game_id", "name", "description", "texture_path")


class CardQuerySet(LibraryQuerySet["BaseCard"]):
    def published(self) -> Self:
        return self.filter(draft=False)

    def set_names(self) -> list[str]:
        """The names of the sets, sorted, in one spelling each: `Venom` and `venom` are one set."""
        names = {name.casefold(): name for name in sorted(self._set_spellings(), reverse=True)}
        return sorted(names.values(), key=str.casefold)

    def in_set(self, name: str) -> Self:
        return self.filter(card_set__in=[each for each in self._set_spellings() if each.casefold() == name.casefold()])

    def _set_spellings(self) -> list[str]:
        return list(self.exclude(card_set="").order_by().values_list("card_set", flat=True).distinct())

    def search(self, words: str, among: Sequence[str] = ()) -> Self:
        """Cards that hold every word, in any letter case and with or without accents. `among` limits the columns."""
        if "\x00" in words:
            return self.none()
        parts = [part for column in among or self.model.searched for part in (F(column), Value("\n"))]
        found = self.alias(all_text=Concat(*parts, output_field=models.TextField()))
        for word in words_in(words):
            found = found.filter(all_text__regex=pattern_for(word))
        return found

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
        default=False,
        help_text="Tick while it is unfinished: a draft stays out of the game's file, the API and releases.",
    )
    card_set = models.CharField(
        "set",
        max_length=limits.NAME,
        blank=True,
        default="",
        db_index=True,
        help_text="Such as an expansion. The list, printing and the lab can go by it.",
    )
    notes = models.TextField(blank=True, default="", help_text="Neither the set nor the notes ever reach the game.")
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
            if not problem.is_error:
                continue
            if column := self.column_for(problem.path):
                errors[column].append(field_message(problem))
            else:
                errors[NON_FIELD_ERRORS].append(str(problem))
        for problem in team_problems(self.card_set, self.notes):
            errors[str(problem.path[0])].append(field_message(problem))
        if errors:
            raise ValidationError(errors)

    def validate_unique(self, exclude: Collection[str] | None = None) -> None:
        super().validate_unique(exclude)
        if "game_id" in (exclude or ()) or self.peers().filter(pk=self.pk, game_id=self.game_id).exists():
            return
        others = self.peers().exclude(pk=self.pk).order_by().values_list("game_id", flat=True)
        if faults := lookalike_faults([self.game_id], others):
            raise ValidationError({"game_id": field_message(Problem(faults[self.game_id]))})

    def problems(self) -> Iterator[Problem]:
        return self.shape.validate(self.definition, Library.current().rulebook, draft=self.draft)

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
    @cache
    def mapped(cls) -> list[Mapped]:
        """Its declared fields that have a column each."""
        return mapped_fields(cls, cls.shape.record(None))

    @classmethod
    def own_fields(cls) -> list[Mapped]:
        """Those of them that not every kind of card has."""
        return [each for each in cls.mapped() if each.column not in _SHARED]

    @classmethod
    def define(cls, row: Mapping[str, Any]) -> Any:
        """The definition that these column values stand for."""
        return cls.shape.definition(**{each.field.attribute: each.value(row) for each in cls.mapped()})

    @classmethod
    def values_for(cls, card: Any) -> dict[str, Any]:
        """The reverse of `define`, less the columns that every model has."""
        return {each.column: each.stored(card) for each in cls.mapped() if each.column not in _SHARED}

    @classmethod
    def read(cls, rows: CardQuerySet) -> Iterator[Stored]:
        for row in rows.values(*cls.columns()):
            yield cls.stored_from(row, cls.define(row))

    @staticmethod
    def stored_from(row: Mapping[str, Any], card: Any) -> Stored:
        return Stored(
            card,
            row["draft"],
            row["artwork_id"],
            row["id"],
            row["position"],
            card_set=row["card_set"],
            notes=row["notes"],
        )

    @classmethod
    def write(cls, cards: Sequence[Stored]) -> list[int]:
        """Inserts or replaces whole cards, and returns their primary keys. Only the store calls this."""
        return cls.write_rows(cards, [cls.row_for(stored) for stored in cards])

    @classmethod
    def row_for(cls, stored: Stored) -> dict[str, Any]:
        """The value of each column but the primary key."""
        card = stored.card
        return {
            "game_id": card.id,
            "name": card.name,
            "description": card.description or "",
            "texture_path": card.texture_path or "",
            "draft": stored.draft,
            "card_set": stored.card_set,
            "notes": stored.notes,
            "artwork_id": stored.artwork,
            "position": stored.position,
            **cls.values_for(card),
        }

    @classmethod
    def write_rows(cls, cards: Sequence[Stored], rows: Sequence[dict[str, Any]]) -> list[int]:
        if not rows:
            return []
        columns, replacements, additions = list(rows[0]), [], []
        for stored, row in zip(cards, rows, strict=True):
            if stored.pk:
                replacements.append([stored.pk, *row.values()])
            else:
                additions.append(list(row.values()))
        insert(cls, ["id", *columns], replacements, replacing=True)
        # The new keys are read back, as SQLite cannot return them before version 3.35.
        last = cls.objects.aggregate(last=models.Max("pk"))["last"] or 0
        insert(cls, columns, additions)
        new = dict(cls.objects.filter(pk__gt=last).order_by().values_list("game_id", "pk"))
        return [stored.pk or new[stored.card.id] for stored in cards]


def within(column: str, least: int, most: int = limits.NUMBER) -> Q:
    return Q((f"{column}__gte", least), (f"{column}__lte", most))


def named() -> Q:
    return ~Q(game_id="") & ~Q(name="")
