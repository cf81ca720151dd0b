"""A card's worth against one of its numbers, and which value to try next."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from combat.engine import Json

from ..verdicts import FAIR, UNPLAYED
from ..worth import Entry
from .numbers import COST, CardNumber

#: The first values to try are today's times these.
_LADDER = (0, 0.25, 0.5, 0.75, 1.25, 1.5, 2, 3)
#: Two values that differ by less than this share are as good as neighbours.
_GRAIN = 0.04
#: No value is tried that is more than this many times today's.
_REACH = 100
#: Values up to this may all be too small to show which way the curve goes. A little block can even do harm.
_SMALL = 10


class Point(NamedTuple):
    #: A report's row for the card with this value.
    row: Json
    #: Whether it was played on until its verdict was settled, or its budget spent.
    settled: bool = False

    @property
    def side(self) -> int:
        """Whether its estimate is under the fair range (-1), in it (0) or over it (1)."""
        delta, fair = self.row["delta"], self.row["fair"]
        if self.row["verdict"] == UNPLAYED or delta < fair["low"]:
            return -1
        return 1 if delta > fair["high"] else 0

    @property
    def is_fair(self) -> bool:
        return self.settled and self.row["verdict"] == FAIR


@dataclass
class Curve:
    entry: Entry
    number: CardNumber
    points: dict[int, Point] = field(default_factory=dict)
    #: The rows of the values that were tried in the library as they would leave it, on fresh seeds.
    trials: dict[int, Json] = field(default_factory=dict)

    def first_values(self, energy: int) -> list[int]:
        now, least, most = self.number.value, self.number.least, self.number.most
        values = {now - 1, now, now + 1, now + 2, now + 3, *(round(now * share) for share in _LADDER)}
        if self.number.key == COST:  # Whatever costs more than a turn's energy plays alike.
            most = max(now, energy + 1)
            values |= set(range(min(most, 10) + 1))
        return sorted({max(least, min(value, most)) for value in values})

    def _by_distance(self) -> list[int]:
        return sorted(self.points, key=lambda value: (abs(value - self.number.value), value))

    def next_value(self) -> int | None:
        """The value to settle next, or None if the nearest fair one is known, or there is none."""
        for value in self._by_distance():
            point = self.points[value]
            if point.is_fair:
                return self._nearer_than(value)
            if point.side == 0 and not point.settled:
                return value
        for low, high in pairwise(sorted(self.points)):
            if self.points[low].side != self.points[high].side and _has_room(low, high):
                return (low + high) // 2
        return self._further()

    def _nearer_than(self, fair: int) -> int | None:
        """Halfway from a fair value to the next one towards today's."""
        now = self.number.value
        between = [value for value in self.points if now <= value < fair or fair < value <= now]
        other = min(between, key=lambda value: abs(value - fair), default=fair)
        return (fair + other) // 2 if _has_room(*sorted((fair, other))) else None

    def _further(self) -> int | None:
        """A larger value, while the curve is heading for the range."""
        first, last = self.points[min(self.points)], self.points[max(self.points)]
        rises = last.row["low"] > first.row["delta"]
        falls = last.row["high"] < first.row["delta"]
        value = min(2 * max(self.points) + 1, self.number.most, _REACH * max(self.number.value, 1))
        may_yet_rise = last.side < 0 and max(self.points) <= _SMALL
        is_heading = may_yet_rise or (rises and last.side <= 0) or (falls and last.side >= 0)
        return value if is_heading and self.number.key != COST and value > max(self.points) else None

    @property
    def suggested(self) -> int | None:
        return next((value for value, row in self.trials.items() if row["verdict"] == FAIR), None)

    def next_trial(self) -> int | None:
        """The nearest fair value that has not failed on fresh seeds."""
        untried = (value for value in self._by_distance() if value not in self.trials)
        return next((value for value in untried if self.points[value].row["verdict"] == FAIR), None)


def _has_room(low: int, high: int) -> bool:
    return high - low > max(1, _GRAIN * high)
