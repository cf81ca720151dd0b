"""Whether a card does much more, or much less, than the typical card of its kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, sqrt
from statistics import fmean

from .estimates import Estimate

STRONG, WEAK, FAIR, INCONCLUSIVE, UNPLAYED = "strong", "weak", "fair", "inconclusive", "unplayed"
#: Why a card has no verdict: the engine cannot play it.
NOT_SIMULATED = "not simulated"
#: The median of many estimates is this much less sure than their mean would be.
_MEDIAN_PENALTY = 1.25


def middle(estimates: Sequence[Estimate]) -> list[int]:
    """Where the one or two estimates that make the median are."""
    order = sorted(range(len(estimates)), key=lambda index: estimates[index].value)
    return order[(len(order) - 1) // 2 : len(order) // 2 + 1]


def typical(peers: Sequence[Estimate]) -> Estimate:
    """The median peer."""
    central = [peers[index] for index in middle(peers)]
    sureness = min(1, _MEDIAN_PENALTY / sqrt(len(peers)))
    return Estimate(fmean(peer.value for peer in central), sureness * fmean(peer.margin for peer in central))


@dataclass(frozen=True)
class Band:
    """What is fair: from half to twice what the typical card does, counted from a card that does nothing."""

    typical: float
    floor: Estimate
    ceiling: Estimate

    @classmethod
    def among(cls, peers: Sequence[Estimate], least_worth: float) -> "Band":
        usual = typical(peers)
        if usual.value < least_worth:  # Half or twice a tiny worth would flag cards for tiny differences.
            floor, ceiling = usual.value - least_worth / 2, usual.value + least_worth
            return cls(usual.value, Estimate(floor, usual.margin), Estimate(ceiling, 2 * usual.margin))
        return cls(
            usual.value, Estimate(usual.value / 2, usual.margin / 2), Estimate(2 * usual.value, 2 * usual.margin)
        )

    @property
    def admits_blank(self) -> bool:
        """Whether the peers do so little that a card which does nothing would not be weak."""
        return self.floor.value <= 0

    def judge(self, card: Estimate) -> str:
        """The card's verdict. The band's edges are estimates too, so their margins are added to the card's."""
        over = Estimate(card.value - self.ceiling.value, hypot(card.margin, self.ceiling.margin))
        under = Estimate(self.floor.value - card.value, hypot(card.margin, self.floor.margin))
        if over.low > 0:
            return STRONG
        if under.low > 0:
            return WEAK
        return FAIR if over.high <= 0 and under.high <= 0 else INCONCLUSIVE
