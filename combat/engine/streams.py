"""Random numbers that are the same on every Python, and whose whole state is one integer."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, TypeVar

T = TypeVar("T")

#: JavaScript and every database hold a seed up to here exactly.
MAX_SEED = 2**53 - 1

# Knuth's 64-bit linear congruential generator. Only its high bits are used: the low ones have short periods.
_MULTIPLIER, _INCREMENT, _MASK = 6364136223846793005, 1442695040888963407, 2**64 - 1


class Stream:
    __slots__ = ("state",)

    def __init__(self, state: int) -> None:
        self.state = state

    @classmethod
    def seeded(cls, seed: int, purpose: str) -> "Stream":
        """Streams of one seed are unrelated, so drawing from one never shifts another."""
        return cls(int.from_bytes(blake2b(f"{seed} {purpose}".encode(), digest_size=8).digest()))

    def below(self, limit: int) -> int:
        self.state = state = (self.state * _MULTIPLIER + _INCREMENT) & _MASK
        return state * limit >> 64

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def weighted(self, weights: Sequence[int]) -> int:
        """An index, as likely as its weight."""
        roll, index = self.below(sum(weights)), 0
        while (roll := roll - weights[index]) >= 0:
            index += 1
        return index

    def shuffle(self, items: list[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
