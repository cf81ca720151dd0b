"""What a drafting bot learns before its first run: how each card, pair and upgrade changes the health that fights cost.

It plays sample decks against the campaign's own encounters and fits a model to the results, so it knows no card
and no effect by name. The samples have fixed seeds: the bot depends on the campaign alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations
from statistics import fmean
from typing import NamedTuple

from cards.library import limits
from combat.engine.kernel.driver import Kernel
from combat.engine.streams import Stream

from .runs import CARD, REST, UPGRADE, Choice, Run
from .setup import CampaignSetup

SAMPLES_FOR_A_CARD, MOST_SAMPLES, FIGHTS_FOR_A_SAMPLE = 30, 4_000, 24
#: Each weight is pulled towards 0 as if by this many samples without any effect. A pair is seen far less often.
_PENALTY_OF_ONE, _PENALTY_OF_A_PAIR = 2.0, 12.0
_SWEEPS = 30
#: A run is safe with this many times the health that its next fights should cost.
_MARGIN = 2
#: A sample's cost is taken relative to its encounter's usual one plus this share of the player's health.
_LEAST_SCALE = 0.05

#: The id of an added card or of an upgrade, or the ids of two added cards.
Feature = tuple[str, ...]


class Sample(NamedTuple):
    floor: int
    encounter: str
    added: tuple[str, ...]
    upgrades: tuple[str, ...]
    deck: tuple[str, ...]
    seed: int

    @property
    def features(self) -> Counter[Feature]:
        return Counter([*((card,) for card in (*self.added, *self.upgrades)), *combinations(sorted(self.added), 2)])


def samples_for(campaign: CampaignSetup) -> list[Sample]:
    """Decks that a careless player could hold on some floor. Late floors come up most, as most cards are held there."""
    floors, stream = campaign.floors, Stream.seeded(0, "samples")
    options = len(campaign.rewards) if any(floor.card for floor in floors[:-1]) else 0
    if any(floor.upgrade for floor in floors[:-1]):
        options += len(set(filter(campaign.upgrade_of, campaign.deck)))
    lateness = list(accumulate(range(len(floors))))
    samples = []
    for number in range(min(SAMPLES_FOR_A_CARD * options, MOST_SAMPLES)):
        run = replace(Run.start(campaign, number), floor=stream.weighted(lateness))
        deck = list(run.deck)
        added = []
        upgrades = []
        for floor in floors[: run.floor]:
            if floor.card and campaign.rewards and stream.below(3):
                added.append(stream.choice(campaign.rewards))
                deck.append(added[-1])
            if floor.upgrade and stream.below(3):
                place = stream.below(len(deck))
                if better := campaign.upgrade_of(deck[place]):
                    deck[place] = better
                    upgrades.append(better)
        held = tuple(sorted(deck))
        samples.append(Sample(run.floor, run.encounter, tuple(added), tuple(upgrades), held, run.fight_seed))
    return samples


def cost_of(campaign: CampaignSetup, sample: Sample, pulse: Callable[[], object]) -> float:
    """The health that the sample's fight costs on average.

    The player has health to spare, so that no death hides how bad a deck is, and a wound, so that healing counts.
    """
    most = min(3 * campaign.health, limits.NUMBER)
    start = most - campaign.health // 4
    setup = replace(campaign.battle(sample.floor, sample.encounter, sample.deck), health=most)
    seeds = range(sample.seed, sample.seed + FIGHTS_FOR_A_SAMPLE)
    fights = Kernel.holding(setup).play("greedy", seeds, health=start, pulse=pulse)
    outcomes = zip(fights.results, fights.health, strict=True)
    return fmean(start - left if result == "win" else start for result, left in outcomes)


@dataclass(frozen=True)
class Lessons:
    #: By what share each feature changes the cost of a fight.
    weights: dict[Feature, float]
    #: For each floor, the usual cost of its fight in health. The weights are shares of this.
    stakes: list[float]

    def gains(self, run: Run, choices: Sequence[Choice]) -> dict[Choice, float]:
        """The health that each choice should save this deck over the floors that are left."""
        added = _added(run)
        stake = sum(self.stakes[run.floor + 1 :])
        gains = {}
        for choice in choices:
            features: list[Feature] = []
            if choice.verb == UPGRADE:
                features = [(run.campaign.upgrade_of(choice.card) or "",)]
            elif choice.verb == CARD:
                features = [(choice.card,), *(tuple(sorted((choice.card, other))) for other in added)]
            saved = -stake * sum(self.weights.get(feature, 0.0) for feature in features)
            gains[choice] = run.healing * self._urgency(run) if choice.verb == REST else saved
        return gains

    def _urgency(self, run: Run) -> float:
        """What a rest's healing is multiplied by: 1, or more where health may not last until the next rest."""
        needed = 0.0
        for floor in range(run.floor + 1, len(self.stakes)):
            needed += self.stakes[floor]
            if run.campaign.floors[floor].rest:
                break
        return max(1.0, _MARGIN * needed / run.health)


def _added(run: Run) -> list[str]:
    """The cards that the run has drafted, each by the id that it was offered under."""
    plain = run.campaign.plain_ids
    cards = [plain.get(card, card) for card in run.deck]
    for card in run.campaign.deck:
        cards.remove(plain.get(card, card))
    return cards


def learn(campaign: CampaignSetup, samples: Sequence[Sample], costs: Sequence[float]) -> Lessons:
    """Fits the weights by ridge regression. Each floor's encounter has an intercept of its own, with no penalty."""
    fights: dict[tuple[int, str], list[int]] = defaultdict(list)
    columns: dict[Feature, list[tuple[int, int]]] = defaultdict(list)
    for row, sample in enumerate(samples):
        fights[sample.floor, sample.encounter].append(row)
        for feature, times in sample.features.items():
            columns[feature].append((row, times))
    least = _LEAST_SCALE * campaign.health
    scales = {fight: least + max(0.0, fmean(costs[row] for row in rows)) for fight, rows in fights.items()}
    errors = [cost / scales[sample.floor, sample.encounter] for sample, cost in zip(samples, costs, strict=True)]
    weights = dict.fromkeys(columns, 0.0)
    for _ in range(_SWEEPS):
        for rows in fights.values():
            level = fmean(errors[row] for row in rows)
            for row in rows:
                errors[row] -= level
        for feature, column in columns.items():
            penalty = _PENALTY_OF_ONE if len(feature) == 1 else _PENALTY_OF_A_PAIR
            pull = sum(times * errors[row] for row, times in column) - penalty * weights[feature]
            step = pull / (sum(times * times for _, times in column) + penalty)
            weights[feature] += step
            for row, times in column:
                errors[row] -= step * times
    stakes = [
        fmean([scales.get((number, key), least) for key in floor.pool], list(floor.pool.values()))
        for number, floor in enumerate(campaign.floors)
    ]
    return Lessons(weights, stakes)
