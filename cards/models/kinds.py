"""The kinds of content. Plans, the writer, history, restore and undo are written once, against this registry."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Protocol

from django.db.models import Model, QuerySet

from cards.library import Problem, Rulebook
from cards.library.rulebook.refitting import Refit
from cards.library.team import team_problems

from .base import BaseCard
from .documents import Reference
from .rows import integers
from .stored import Edit, Stored


class Surroundings(Protocol):
    """The rest of the library, as the change that is being checked leaves it."""

    @property
    def rules(self) -> Rulebook: ...

    def find(self, reference: Reference) -> Stored | None: ...


class Kind(ABC):
    #: What plans and snapshots call it. A kind of card has its ruleset's name.
    name: str
    model: type[Model]
    #: What summaries and problems call one, and several.
    noun: str
    plural: str
    #: The models of its child rows, each with the column that points at their owner.
    parts: Mapping[type[Model], str] = {}
    #: The unique column that holds its id. A kind with a single row has none.
    id_column: str | None = None
    #: Whether it has a `position` column.
    ordered = False
    #: Whether a change to the rulebook checks all of them again.
    follows_rulebook = False

    @abstractmethod
    def read(self, rows: QuerySet[Any]) -> list[Stored]:
        """These rows, whole, in a number of queries that does not depend on how many they are."""

    def around_change(self, items: Sequence[Stored]) -> AbstractContextManager[None]:
        """A block in which all of a change is written, of any kind. `items` are what `write` will be given."""
        return nullcontext()

    @abstractmethod
    def write(self, items: Sequence[Stored]) -> list[int]:
        """Inserts or replaces whole items, and returns their primary keys. Only the store calls this."""

    @abstractmethod
    def from_json(self, data: Mapping[str, Any], pk: int = 0, position: int = 0) -> Stored:
        """The reverse of `Stored.to_json`."""

    def edit_from_json(
        self, before: Mapping[str, Any] | None, after: Mapping[str, Any] | None, pk: int, position: int
    ) -> Edit:
        """The reverse of `Edit.to_json`."""
        old = self.from_json(before, pk, position) if before else None
        new = self.from_json(after, pk, position) if after else None
        return Edit(old, new)

    @abstractmethod
    def problems(self, stored: Stored, surroundings: Surroundings) -> Iterator[Problem]:
        """What is wrong with one item. The store itself checks that ids are free and that references hold."""

    def refitted(self, stored: Stored, refit: Refit) -> Stored:
        """An item of a kind that `follows_rulebook`, with the new names of what it uses."""
        return stored

    def cards_named(self, stored: Stored, rulebook: Rulebook) -> Iterator[str]:
        """The ids of the battle cards that such an item names in effects and scripts, which are no references."""
        return iter(())

    def statuses_named(self, stored: Stored, rulebook: Rulebook) -> Iterator[str]:
        """The statuses that such an item starts with, or names in effects and scripts."""
        return iter(())

    def link_problems(self, edits: Sequence[Edit], rulebook: Rulebook) -> Iterator[Problem]:
        """What these edits of its items break among the ids that scripts quote, which are no references."""
        return iter(())

    @property
    def label(self) -> str:
        """The noun that tells it from the other kinds, such as "Gwent card"."""
        return str(self.model._meta.verbose_name)

    def rows(self, pks: Iterable[int] | None = None) -> QuerySet[Any]:
        rows = self.model._default_manager.all()
        return rows if pks is None else rows.filter(pk__in=integers(pks))

    def stored(self, pks: Iterable[int] | None = None) -> list[Stored]:
        """All of them, or those with these primary keys, in the library's order."""
        return self.read(self.rows(pks))

    def get(self, pk: int) -> Stored | None:
        return next(iter(self.stored([pk])), None)

    def pks_by_id(self) -> dict[str, int]:
        return dict(self.rows().order_by().values_list(self.id_column, "pk")) if self.id_column else {}

    def owner(self, stored: Stored) -> str:
        """The item as a problem names it."""
        return f"{self.noun} {stored.card.id}" if self.id_column else self.noun


class CardKind(Kind):
    model: type[BaseCard]
    noun, plural = "card", "cards"
    id_column = "game_id"
    ordered = True

    def __init__(self, model: type[BaseCard], parts: Iterable[type[Model]] = ()) -> None:
        self.name, self.model, self.parts = model.shape.ruleset, model, dict.fromkeys(parts, "card_id")

    def read(self, rows: Any) -> list[Stored]:
        return list(rows.stored())

    def write(self, items: Sequence[Stored]) -> list[int]:
        return self.model.write(items)

    def from_json(self, data: Mapping[str, Any], pk: int = 0, position: int = 0) -> Stored:
        return Stored.from_json(self.model.shape, data, pk, position)

    def problems(self, stored: Stored, surroundings: Surroundings) -> Iterator[Problem]:
        yield from self.model.shape.validate(stored.card, surroundings.rules, draft=stored.draft)
        yield from team_problems(stored.card_set, stored.notes)


#: By name, in the order that they are written: a kind refers only to those before it.
KINDS: dict[str, Kind] = {}


def register(*kinds: Kind) -> None:
    """Call this where an app's models are imported, so that the store's signals find the kinds."""
    KINDS.update((kind.name, kind) for kind in kinds)


def kind_of(model: type[Model]) -> Kind:
    """The kind that rows of this model are, or are a part of."""
    return next(kind for kind in KINDS.values() if model is kind.model or model in kind.parts)
