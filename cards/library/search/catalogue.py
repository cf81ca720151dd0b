"""The cards that a query is put to, indexed by each key when it is first asked about."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import Any

from .keys import Entry, Key, Keys, Kind
from .letters import plain

#: Primary keys, by a value that those cards have.
Index = Mapping[Any, Sequence[int]]


class Catalogue:
    """Each of its entries is an Entry, with whatever else its keys read."""

    def __init__(self, entries: Sequence[Any], keys: Keys) -> None:
        self.entries, self.keys = entries, keys
        self.everything = frozenset(entry.pk for entry in entries)
        self._indexes: dict[Key, Index] = {}
        self._volatile_indexes: dict[Key, Index] = {}
        self._all_text = Key("", Kind.TEXT, _joined([key for key in keys if key.searched]))

    def with_volatile(self, keys: Iterable[Key]) -> "Catalogue":
        """A catalogue for one request, which has these keys too and shares the indexes of the others."""
        extended = copy(self)
        extended.keys, extended._volatile_indexes = self.keys.with_site_keys(keys), {}
        return extended

    def index(self, key: Key) -> Index:
        """Text is indexed without its letter case and accents."""
        indexes = self._volatile_indexes if key.volatile else self._indexes
        if key not in indexes:
            found = defaultdict(list)
            for entry in self.entries:
                for value in values_in(key.read(entry)):
                    found[plain(str(value)) if key.kind is Kind.TEXT else value].append(entry.pk)
            indexes[key] = dict(found)
        return indexes[key]

    def where(self, key: Key, test: Callable[[Any], object]) -> set[int]:
        """The cards with a value that passes the test."""
        return {pk for value, pks in self.index(key).items() if test(value) for pk in pks}

    def holding(self, words: str) -> set[int]:
        """The cards with these words in any text that bare words search."""
        wanted = plain(words)
        return self.where(self._all_text, lambda text: wanted in text)

    def sorted(self, pks: Iterable[int], key: Key, *, descending: bool = False) -> list[int]:
        """Ties keep their order, and cards without a value come last either way."""
        places = {choice: place for place, choice in enumerate(key.choices)}
        ranks: dict[int, Any] = {}
        for value, having in self.index(key).items():
            if value != "":
                rank: Any = places.get(value, len(places)) if key.kind is Kind.CHOICE else value
                for pk in having:
                    ranks[pk] = min(rank, ranks.get(pk, rank))
        pks = list(pks)
        ranked = sorted((pk for pk in pks if pk in ranks), key=ranks.__getitem__, reverse=descending)
        return [*ranked, *(pk for pk in pks if pk not in ranks)]


def values_in(value: Any) -> tuple[Any, ...]:
    """What a key has read, as any number of values."""
    if isinstance(value, tuple):
        return value
    return () if value is None else (value,)


def _joined(keys: Sequence[Key]) -> Callable[[Entry], str]:
    return lambda entry: "\n".join([str(value) for key in keys for value in values_in(key.read(entry))])
