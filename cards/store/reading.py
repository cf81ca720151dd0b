"""Reading the library, and keeping what is prepared from it until the next write."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from functools import wraps
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import UUID

from cards.library import CardDefinition
from cards.library.battle import with_defaults
from cards.library.groups import Rank
from cards.library.values import id_fault
from cards.models import MODELS, Library, Stored
from cards.models.writes import Write

T = TypeVar("T")
#: Set while the library holds writes that will be rolled back. Nothing that is prepared from those is kept.
is_rehearsal = ContextVar("is_rehearsal", default=False)


class Kept(NamedTuple, Generic[T]):
    """A prepared result, with the token that the library had when it was begun."""

    token: UUID
    result: T


def incremental(update: Callable[[str, Kept[T] | None], T]) -> Callable[[str], T]:
    """Keeps a ruleset's result in this process, and has it updated from the last one when the token has changed.

    The token is read before the cards are, so a result is never older than its token.
    """
    kept: dict[str, Kept[T]] = {}
    one_build_at_a_time = threading.Lock()

    @wraps(update)
    def get(ruleset: str) -> T:
        token = Library.current().token
        with one_build_at_a_time:
            last = kept.get(ruleset)
            if last and last.token == token:
                return last.result
            result = update(ruleset, last)
            if not is_rehearsal.get():
                kept[ruleset] = Kept(token, result)
            return result

    del get.__wrapped__  # Or `help` would show the parameters of `update`.
    return get


def prepared(build: Callable[[str], T]) -> Callable[[str], T]:
    """Keeps a ruleset's result in this process for as long as the library's token stands."""
    return wraps(build)(incremental(lambda ruleset, _: build(ruleset)))


@incremental
def all_cards(ruleset: str, kept: Kept[tuple[Stored, ...]] | None) -> tuple[Stored, ...]:
    """Every card, drafts too, in the library's order. One that no write has touched stays the very same object."""
    if not kept:
        return _read_again(ruleset, (), None)
    token, earlier = kept
    touched = Write.touched_since(token, ruleset)
    while True:
        cards = _read_again(ruleset, earlier, touched)
        # A write that came in meanwhile may be in the cards that were read, and missing from the rest.
        read, touched = touched, Write.touched_since(token, ruleset)
        if read is None or read == touched:
            return cards


def _read_again(ruleset: str, cards: tuple[Stored, ...], pks: set[int] | None) -> tuple[Stored, ...]:
    """The cards, with those of these primary keys as they are now. None stands for all."""
    rows = MODELS[ruleset].objects
    if pks is None:
        return tuple(rows.stored())
    if not pks:
        return cards
    untouched = [stored for stored in cards if stored.pk not in pks]
    return tuple(sorted([*untouched, *rows.among(pks).stored()], key=rank_of))


def rank_of(stored: Stored) -> Rank:
    """Its place in the library's order."""
    return stored.position, stored.pk


class DatabaseCards:
    """The CardService of the database. With `drafts`, it also has the drafts that are complete enough to play."""

    def __init__(self, ruleset: str = "battle", *, drafts: bool = False) -> None:
        self.ruleset, self.drafts = ruleset, drafts

    def get_card(self, card_id: str | None) -> Any:
        found = [] if id_fault(card_id) else MODELS[self.ruleset].objects.filter(game_id=card_id).stored()
        return next(self._offered(found), None)

    def get_all_cards(self) -> tuple[Any, ...]:
        return tuple(self._offered(all_cards(self.ruleset)))

    def _offered(self, cards: Iterable[Stored]) -> Iterator[Any]:
        rulebook = Library.current().rulebook
        for stored in cards:
            is_complete = bool(getattr(stored.card, "effects", True)) or rulebook.allows("no_effects")
            if not stored.draft or (self.drafts and is_complete):
                yield with_defaults(stored.card, rulebook) if isinstance(stored.card, CardDefinition) else stored.card
