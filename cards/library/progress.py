"""How long loops report their progress without knowing about terminals."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Track(Protocol):
    def __call__(self, items: Sequence[T], doing: str, /) -> Iterable[T]: ...


def untracked(items: Sequence[T], doing: str, /) -> Iterable[T]:
    return items
