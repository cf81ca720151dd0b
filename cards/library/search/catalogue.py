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
    """Cards with the keys that can be asked about. Each entry is an Entry, with whatever else those keys read."""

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

    def updated(self, entries: Sequence[Any]) -> "Catalogue":
        """A catalogue of these entries. One that this catalogue has too, as the same object, is not indexed again."""
        before = {id(entry): entry for entry in self.entries}
        after = {id(entry): entry for entry in entries}
        leaving = [before[each] for each in before.keys() - after.keys()]
        joining = [after[each] for each in after.keys() - before.keys()]
        updated = copy(self)
        updated.entries, updated.everything = entries, frozenset(entry.pk for entry in entries)
        indexes = self._indexes.copy() if len(leaving) < len(entries) / 2 else {}
        updated._indexes = {key: _patched(index, key, leaving, joining) for key, index in indexes.items()}
        return updated

    def index(self, key: Key) -> Index:
        """The primary keys by each value of the key. Text is indexed without its letter case and accents."""
        indexes = self._volatile_indexes if key.volatile else self._indexes
        if key not in indexes:
            indexes[key] = _indexed(key, self.entries)
        return indexes[key]

    def where(self, key: Key, test: Callable[[Any], object]) -> set[int]:
        """The cards with a value that passes the test."""
        return {pk for value, pks in self.index(key).items() if test(value) for pk in pks}

    def holding(self, words: str) -> set[int]:
        """The cards with these words in any text that bare words search."""
        wanted = plain(words)
        return self.where(self._all_text, lambda text: wanted in text)

    def sorted(self, pks: Iterable[int], key: Key, *, descending: bool = False) -> list[int]:
        """The primary keys in the key's order. Ties keep their order, and cards without a value come last."""
        places = {choice: place for place, choice in enumerate(key.choices)}
        index = self.index(key)
        values = sorted(index.keys() - {""}, key=lambda value: (places.get(value, len(places)), value))
        ranks = dict.fromkeys(pks, len(values))
        wanted = list(ranks)
        # From the last to the first, so that a card with several values goes by the one that comes first.
        for rank, value in reversed(list(enumerate(values[::-1] if descending else values))):
            ranks.update(dict.fromkeys(index[value], rank))
        return sorted(wanted, key=ranks.__getitem__)


def values_in(value: Any) -> tuple[Any, ...]:
    """What a key has read, as any number of values."""
    if isinstance(value, tuple):
        return value
    return () if value is None else (value,)


def _indexed(key: Key, entries: Iterable[Entry]) -> Index:
    found = defaultdict(list)
    is_text = key.kind is Kind.TEXT
    for entry in entries:
        for value in values_in(key.read(entry)):
            found[plain(str(value)) if is_text else value].append(entry.pk)
    return dict(found)


def _patched(index: Index, key: Key, leaving: Sequence[Entry], joining: Sequence[Entry]) -> Index:
    patched, gone = dict(index), {entry.pk for entry in leaving}
    for value in _indexed(key, leaving):
        if kept := [pk for pk in patched.pop(value) if pk not in gone]:
            patched[value] = kept
    for value, pks in _indexed(key, joining).items():
        patched[value] = [*patched.get(value, ()), *pks]
    return patched


def _joined(keys: Sequence[Key]) -> Callable[[Entry], str]:
    return lambda entry: "\n".join([str(value) for key in keys for value in values_in(key.read(entry))])
