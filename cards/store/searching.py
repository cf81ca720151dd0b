"""Puts a query to the library's cards, which are held in memory, so that no part of it ever reaches SQL."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from cards.library import design
from cards.library.search import Catalogue, Key, Kind, card_keys
from cards.library.shapes import SHAPES
from cards.models import Library, Stored

from .reading import Kept, all_cards, incremental
from .warnings import open_warnings

#: Gives a ruleset's keys for one request. It should leave all costly reading to their `read`.
KeySource = Callable[[str], Iterable[Key]]
#: Each source, with the one that the API asks in its place.
_sources: dict[KeySource, KeySource] = {}


def register(source: KeySource, *, public: KeySource | None = None) -> None:
    """Lets another app add keys, such as `deck`. `public` gives them as the API has them, if that differs."""
    _sources[source] = public or source


def catalogue(ruleset: str, *, public: bool = False) -> Catalogue:
    """The cards and their keys as they are now. A public one has no draft, and knows of nothing private."""
    sources = _sources.values() if public else _sources.keys()
    keys = (replace(key, volatile=True) for source in sources for key in source(ruleset))
    if public:
        return _public_catalogue(ruleset).catalogue.with_volatile(key for key in keys if not key.private)
    return _team_catalogue(ruleset).catalogue.with_volatile(keys)


class _Indexed(NamedTuple):
    #: All that its keys are made from. While that stands, only the cards that changed are indexed again.
    basis: object
    catalogue: Catalogue


@incremental
def _public_catalogue(ruleset: str, kept: Kept[_Indexed] | None) -> _Indexed:
    published = [stored for stored in all_cards(ruleset) if not stored.draft]
    rulebook = Library.current().rulebook
    if kept and kept.result.basis == rulebook:
        return _Indexed(rulebook, kept.result.catalogue.updated(published))
    return _Indexed(rulebook, Catalogue(published, card_keys(SHAPES[ruleset], rulebook.public)))


@incremental
def _team_catalogue(ruleset: str, kept: Kept[_Indexed] | None) -> _Indexed:
    cards, rulebook = all_cards(ruleset), Library.current().rulebook
    sets = sorted({stored.card_set for stored in cards} - {""})
    basis = (rulebook, sets)
    if kept and kept.result.basis == basis:
        return _Indexed(basis, kept.result.catalogue.updated(cards))
    keys = card_keys(SHAPES[ruleset], rulebook).with_site_keys(_team_keys(sets))
    return _Indexed(basis, Catalogue(cards, keys))


def _team_keys(set_names: Sequence[str]) -> Iterator[Key]:
    sets = {name: name for name in set_names}
    yield Key("draft", Kind.FLAG, attrgetter("draft"), private=True, kept_as="draft")
    yield Key("published", Kind.FLAG, lambda stored: not stored.draft, private=True)
    yield Key(
        "set", Kind.CHOICE, lambda stored: stored.card_set or None, choices=sets, private=True, kept_as="card_set"
    )
    yield Key("notes", Kind.TEXT, attrgetter("notes"), private=True, searched=True, kept_as="notes")


def _warning_keys(ruleset: str) -> Iterator[Key]:
    kinds = cache(lambda: open_warnings(ruleset).kinds)

    def read(stored: Stored) -> tuple[str, ...]:
        return tuple(sorted(kinds().get(stored.pk, ())))

    yield Key("warning", Kind.CHOICE, read, title="Warnings", choices=design.KINDS, private=True)


register(_warning_keys)
