"""Items gathered by a key, in a form that is cheap to bring up to date."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
#: Where an item stands in the library's order. No two have the same.
Rank = tuple[int, ...]


@dataclass(frozen=True)
class Groups(Generic[K, T]):
    """Items by a key, each group in the library's order.

    It never changes, so that one thread can read it while another makes the next.
    """

    _members: Mapping[K, Mapping[Rank, T]] = field(default_factory=dict)

    def members(self, key: K) -> Mapping[Rank, T]:
        """The items with this key, in order."""
        return self._members.get(key, {})

    def changed(self, removed: Iterable[tuple[K, Rank]], added: Iterable[tuple[K, Rank, T]]) -> "Groups[K, T]":
        """The groups without some members and with others. Those that are untouched are shared."""
        leaving: dict[K, set[Rank]] = defaultdict(set)
        joining: dict[K, dict[Rank, T]] = defaultdict(dict)
        for key, rank in removed:
            leaving[key].add(rank)
        for key, rank, item in added:
            joining[key][rank] = item
        groups = dict(self._members)
        for key in leaving.keys() | joining.keys():
            staying = {rank: item for rank, item in groups.pop(key, {}).items() if rank not in leaving[key]}
            if members := staying | joining[key]:
                groups[key] = {rank: members[rank] for rank in sorted(members)}
        return Groups(groups)
