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
    """Empty until they have been played. They outlast a save, since most saves change no encounter's fights."""
    return []


class _RememberingLab(Lab):
    """For one encounter. The search for its multiplier starts again in each request, and soon is where it was."""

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
    """Raises Interrupted soon after the time `end`. What it has played by then is kept."""
    lab = _RememberingLab(matchup, [arena], games=0, progress=lambda *_: pulse())
    lab.end = end
    return multiplier_for(lab, arena)
