"""Random numbers that are the same on every Python, and whose whole state is one integer."""

from bisect import bisect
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

    def weighted(self, running_totals: Sequence[int]) -> int:
        """An index, as likely as the weight that it adds to the total."""
        return bisect(running_totals, self.below(running_totals[-1]))

    def shuffle(self, items: list[Any]) -> None:
        state = self.state  # This is `below`, without a call for each card.
        for last in range(len(items) - 1, 0, -1):
            state = (state * _MULTIPLIER + _INCREMENT) & _MASK
            other = state * (last + 1) >> 64
            items[last], items[other] = items[other], items[last]
        self.state = state
