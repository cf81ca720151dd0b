"""Plays on until verdicts are settled: each look doubles the games of the cards that are still in doubt."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from .estimates import Estimate
from .fights import Matchup
from .lab import Comparison, Lab, Trial
from .verdicts import typical

#: The budget. The last look has 8 times the games of the first or, where fights are slow, twice as many.
LOOKS, SLOW_LOOKS = 4, 2


def looks_for(matchup: Matchup) -> int:
    return LOOKS if matchup.in_kernel and matchup.bot != "search" else SLOW_LOOKS


class Sample(NamedTuple):
    """A card's fights up to a look. The first look is 0."""

    id: str
    look: int


class Samples:
    """What has been played of some cards. Those at the same look have played the same seeds."""

    def __init__(self, lab: Lab, trials: Mapping[str, Trial], stage: str = "Measuring") -> None:
        """Each trial is of one card."""
        self.lab, self.trials, self.stage = lab, trials, stage
        self.found: dict[Sample, Comparison] = {}

    def __getitem__(self, sample: Sample) -> Comparison:
        return self.found[sample]

    def play(self, card_ids: Iterable[str], look: int) -> None:
        """Brings the cards up to that look, from wherever they are."""
        due = [card_id for card_id in dict.fromkeys(card_ids) if Sample(card_id, look) not in self.found]
        if not due:
            return
        if look:
            self.play(due, look - 1)
        for card_id, more in self._compare(self.stage, due, look, self.lab.games << max(look - 1, 0)).items():
            so_far = self[Sample(card_id, look - 1)].joined(more) if look else more
            self.found[Sample(card_id, look)] = replace(so_far, looks=self.lab.looks)

    def afresh(self, card_ids: Iterable[str], look: int) -> dict[str, Comparison]:
        """The cards' comparisons on fresh seeds, with as many games as that look has in all."""
        return self._compare("Confirming", list(dict.fromkeys(card_ids)), look, self.lab.games << look)

    def _compare(self, stage: str, card_ids: list[str], look: int, games: int) -> dict[str, Comparison]:
        """A comparison for each id. Cards with the same control share its fights."""
        together: dict[Trial, list[str]] = {}
        for card_id in card_ids:
            together.setdefault(self.trials[card_id]._replace(cards=()), []).append(card_id)
        trials = [
            trial._replace(cards=[self.trials[card_id].cards[0] for card_id in some])
            for trial, some in together.items()
        ]
        with self.lab.playing(games=games):
            found = self.lab.compare(f"{stage} {look + 1}" if look else stage, trials)
        return dict(zip((card_id for some in together.values() for card_id in some), found, strict=True))


def next_peers(peers: Sequence[Sample], worths: Mapping[Sample, Estimate], look: int) -> list[Sample]:
    """The peers for that look. Only those that may yet be the median play on."""
    usual = typical([worths[peer] for peer in peers])
    nearest = sorted(peers, key=lambda peer: abs(worths[peer].value - usual.value))[:2]

    def plays_on(peer: Sample) -> bool:
        return peer in nearest or worths[peer].low <= usual.value <= worths[peer].high

    return [Sample(peer.id, look) if plays_on(peer) else peer for peer in peers]
