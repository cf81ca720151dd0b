"""Scales encounters as a report does, in steps that can be spread over many requests."""

from copy import deepcopy
from functools import lru_cache
from time import monotonic

from ..difficulty import multiplier_for
from ..fights import Matchup, Record
from ..lab import Arena, Lab
from .scores import Pulse, fingerprint_of
from .sharing import Interrupted


@lru_cache(500)
def _records_for(fingerprint: str, stage: str, games: int) -> list[Record]:
    """The list that keeps those fights' records. It outlasts a save, since most saves change no encounter."""
    return []


class _RememberingLab(Lab):
    """A lab of one encounter that keeps its records, so that each request can redo the search so far at no cost."""

    #: It starts no new fights after this time.
    end: float

    def simulate(self, stage: str = "Playing") -> list[Record]:
        records = _records_for(fingerprint_of(self.arenas[0]), stage, self.games)
        if not records:
            if self.fights and monotonic() > self.end:
                raise Interrupted
            records[:] = super().simulate(stage)
        return deepcopy(records)


def multiplier_by(end: float, matchup: Matchup, arena: Arena, pulse: Pulse) -> float:
    """The arena's multiplier. Raises Interrupted soon after the time `end`, and keeps what it has played by then."""
    lab = _RememberingLab(matchup, [arena], games=0, progress=lambda *_: pulse())
    lab.end = end
    return multiplier_for(lab, arena)
