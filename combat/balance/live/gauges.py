"""One form of a card against its peers and against its saved version, as far as their fights have been played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cards.library import CardDefinition

from ..caveats import caveat_for, reference_stands_in
from ..estimates import Estimate
from ..verdicts import INCONCLUSIVE, UNPLAYED, Band
from .scores import STAGE_DECISIONS, Pulse, Scorebook

STAGES = len(STAGE_DECISIONS)
#: The median of more peers than this is sure enough without their last stage.
_FEW_PEERS = 6


@dataclass(frozen=True)
class Reading:
    """A card's worth so far, in health saved against the reference card, as in a report."""

    worth: Estimate
    #: The ends of the fair range. None until the peers have been played.
    fair: tuple[float, float] | None
    verdict: str
    #: Against the saved version. None for a card that is new, or not edited.
    change: Estimate | None
    fights: int
    caveat: str | None = None


@dataclass(frozen=True)
class Gauge:
    book: Scorebook
    card: CardDefinition
    #: The saved version, if that plays differently.
    saved: CardDefinition | None
    peers: Sequence[CardDefinition]

    @property
    def _own(self) -> list[CardDefinition]:
        bench = self.book.lab.bench
        cards = [self.card, bench.reference, bench.blank]
        if self.saved:
            cards.append(self.saved)
        return cards

    def play_card(self, stage: int, pulse: Pulse) -> Iterator[None]:
        for card in self._own:
            yield from self.book.play(card, stage, pulse)

    def play_peers(self, stage: int, pulse: Pulse) -> Iterator[None]:
        if stage < self._peer_stages:
            for peer in self.peers:
                yield from self.book.play(peer, stage, pulse)

    @property
    def _peer_stages(self) -> int:
        return STAGES if len(self.peers) <= _FEW_PEERS else STAGES - 1

    @property
    def is_finished(self) -> bool:
        return self._done(self._own) == STAGES and self._done(self.peers) >= self._peer_stages

    def _done(self, cards: Sequence[CardDefinition]) -> int:
        return min(map(self.book.stages_done, cards), default=STAGES)

    def _difference(self, card: CardDefinition, control: CardDefinition, stages: int) -> Estimate:
        return self.book.difference(card, control, stages).after_looks(STAGES)

    def read(self) -> Reading | None:
        """None until the card has finished its first stage."""
        if not (stages := self._done(self._own)):
            return None
        bench, fair, verdict, caveat = self.book.lab.bench, None, INCONCLUSIVE, None
        # The peers count as far as they have been played, or the range would turn rough again at every key.
        if peer_stages := min(self._done(self.peers), self._peer_stages):
            band, peers = self._band(peer_stages)
            caveat = caveat_for(band, peers, blank_ever_wins=self.book.ever_won(bench.blank, stages))
            blank = self._difference(bench.blank, bench.reference, stages).value
            fair = band.floor.value + blank, band.ceiling.value + blank
            verdict = band.judge(self._difference(self.card, bench.blank, stages))
        return Reading(
            worth=self._difference(self.card, bench.reference, stages),
            fair=fair,
            verdict=verdict if self.book.was_played(self.card, stages) else UNPLAYED,
            change=self._difference(self.card, self.saved, stages) if self.saved else None,
            fights=self.book.fights_in(stages),
            caveat=caveat,
        )

    def _band(self, stages: int) -> tuple[Band, int]:
        """The fair range, and how many peers it comes from."""
        bench = self.book.lab.bench
        played = [peer for peer in self.peers if self.book.was_played(peer, stages)]
        worths = [self._difference(peer, bench.blank, stages) for peer in played]
        reference = self._difference(bench.reference, bench.blank, stages)
        if reference_stands_in(bench, worths, reference):
            return Band.among([reference], bench.least_worth), 0
        return Band.among(worths, bench.least_worth), len(worths)


def play(gauges: Sequence[Gauge], stages: int, pulse: Pulse) -> Iterator[None]:
    """Plays the first `stages`, with what shows soonest first. It may be left at any yield, and started again."""
    for stage in range(stages):
        for gauge in gauges:
            yield from gauge.play_card(stage, pulse)
        for gauge in gauges:
            yield from gauge.play_peers(stage, pulse)
