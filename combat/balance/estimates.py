"""Running totals, and the 95% intervals that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from operator import mul
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class Tally:
    """Running sums of whole numbers. They are exact, so the order in which workers finish cannot change a digit."""

    count: int = 0
    total: int = 0
    squares: int = 0
    nonzero: int = 0

    def add(self, value: int) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value
        self.nonzero += value != 0

    @classmethod
    def of(cls, values: Sequence[int]) -> "Tally":
        return cls(len(values), sum(values), sum(map(mul, values, values)), len(values) - values.count(0))

    def merge(self, other: "Tally") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares
        self.nonzero += other.nonzero

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def spread(self) -> float:
        """The sum of the squared distances from the mean."""
        return (self.squares * self.count - self.total**2) / self.count


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    #: Half the width of its 95% interval.
    margin: float = 0.0

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin

    def after_looks(self, looks: int) -> "Estimate":
        """The estimate with its interval widened to hold at whichever of so many looks one stops (Bonferroni)."""
        return self if looks == 1 else Estimate(self.value, self.margin * NormalDist().inv_cdf(1 - 0.025 / looks) / Z)

    def to_json(self) -> dict[str, float]:
        return {"delta": round(self.value, 4), "low": round(self.low, 4), "high": round(self.high, 4)}


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t. From three degrees of freedom, Fisher's series is right to 0.3%."""
    if freedom < 3:
        return (inf, 12.706, 4.303)[freedom]
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def mean_interval(tally: Tally) -> tuple[float, float] | None:
    if tally.count < 2:
        return None
    margin = student(tally.count - 1) * sqrt(tally.spread / (tally.count - 1) / tally.count)
    return tally.mean - margin, tally.mean + margin


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The interval of a rate. Unlike the usual formula, it holds near 0% and 100%."""
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    margin = Z * sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def paired(strata: Sequence[Tally], unit: int = 1) -> Estimate:
    """The mean of paired differences, each encounter counting the same. `unit` of the tallies make one of the result.

    When few pairs differ, their spread understates the doubt, and no difference at all would claim certainty.
    So the spread includes two imagined pairs, one differing each way by the usual amount. For win rates that
    is close to Bonett and Price's interval for paired proportions.
    """
    variance = 0.0
    for tally in strata:
        usual = max(unit**2, tally.squares / max(tally.nonzero, 1))
        variance += (tally.spread + 2 * usual / len(strata)) / (tally.count - 1) / tally.count
    margin = student(sum(tally.count - 1 for tally in strata)) * sqrt(variance)
    scale = len(strata) * unit
    return Estimate(sum(tally.mean for tally in strata) / scale, margin / scale)
