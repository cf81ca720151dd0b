"""A worker's share: plays some runs and the paired runs that go with them, and hands back only their totals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from combat.balance.estimates import Tally
from combat.engine.kernel.native.library import library
from combat.engine.streams import MAX_SEED, Stream

from .bots import RANDOM, SKIPPING, Drafter, Story, play_floor
from .lessons import Lessons, Sample, cost_of
from .runs import CARD, SKIP, Choice, Run
from .setup import CampaignSetup

#: How often each side of a fork is played to the end, on other shuffles.
SHUFFLES = 4
BASELINES = (RANDOM, SKIPPING)


@dataclass
class Totals:
    """The sums of many runs. They are whole numbers, so the order in which workers finish cannot change a digit."""

    fights: int = 0
    results: Counter[str] = field(default_factory=Counter)
    #: By floor: the health of the runs that reached it.
    health: defaultdict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    #: By encounter.
    ended: Counter[str] = field(default_factory=Counter)
    health_lost: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    #: By card.
    offered: Counter[str] = field(default_factory=Counter)
    picked: Counter[str] = field(default_factory=Counter)
    #: By card: at each fork, how many more of the SHUFFLES were won with it than without.
    taking: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    #: By baseline: on each seed, the bot's wins less the baseline's.
    leads: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))

    def add(self, story: Sequence[Run]) -> None:
        self.results[str(story[-1].result)] += 1
        for before, after in zip(story[::2], story[1::2], strict=True):
            self.health[before.floor].add(before.health)
            self.health_lost[before.encounter].add(before.health - after.health)
            self.ended[before.encounter] += after.result not in (None, "win")
        for after, onwards in zip(story[1::2], story[2::2], strict=False):
            self.offered.update(after.offered)
            if len(onwards.deck) > len(after.deck):
                self.picked.update(Counter(onwards.deck) - Counter(after.deck))

    def merge(self, other: "Totals") -> None:
        self.fights += other.fights
        for counter in ("results", "ended", "offered", "picked"):
            getattr(self, counter).update(getattr(other, counter))
        for tallies in ("health", "health_lost", "taking", "leads"):
            for key, tally in getattr(other, tallies).items():
                getattr(self, tallies)[key].merge(tally)


@dataclass(frozen=True)
class SampleBatch:
    campaign: CampaignSetup
    samples: Sequence[Sample]


def play_samples(batch: SampleBatch, pulse: Callable[[], object] = lambda: None) -> list[float]:
    library().require()
    return [cost_of(batch.campaign, sample, pulse) for sample in batch.samples]


@dataclass(frozen=True)
class RunBatch:
    campaign: CampaignSetup
    lessons: Lessons
    bot: str
    seed: int
    #: Which of that seed's runs.
    numbers: range


def play_runs(batch: RunBatch, pulse: Callable[[], object] = lambda: None) -> Totals:
    """The totals of the batch's runs. All go up the floors side by side, so that equal fights share one setup."""
    library().require()
    drafter, totals = Drafter(batch.lessons), Totals()
    seeds = (Stream.seeded(batch.seed, f"run {number}").below(MAX_SEED) for number in batch.numbers)
    starts = [Run.start(batch.campaign, seed) for seed in seeds]
    stories = [Story(drafter, [start]) for start in starts]
    baselines = {picks: [Story(replace(drafter, picks=picks), [start]) for start in starts] for picks in BASELINES}
    everyone = [*stories, *chain(*baselines.values())]
    forks = []
    for floor in range(len(batch.campaign.floors)):
        totals.fights += play_floor(everyone, batch.bot, pulse)
        for offer in filter(None, (_offer_to_fork(story, floor) for story in stories)):
            forks.append(_fork(offer, drafter))
            everyone += chain(*forks[-1].values())
    for story in stories:
        totals.add(story.runs)
    for picks, others in baselines.items():
        totals.leads[picks] = Tally.of(
            [story.is_won - other.is_won for story, other in zip(stories, others, strict=True)]
        )
    for fork in forks:
        wins = {choice: sum(story.is_won for story in side) for choice, side in fork.items()}
        without = wins.pop(Choice(SKIP))
        for choice, won in wins.items():
            totals.taking[choice.card].add(won - without)
    return totals


def _offer_to_fork(story: Story, floor: int) -> Run | None:
    """The run at its offer, if it has one on this floor and forks here. The seed alone picks the floor."""
    offer = story.runs[-2]
    if not (offer.floor == floor and offer.choosing and offer.offered):
        return None
    floors = [number for number, each in enumerate(offer.campaign.floors[:-1]) if each.card]
    return offer if Stream.seeded(offer.seed, "fork").choice(floors) == floor else None


def _fork(offer: Run, drafter: Drafter) -> dict[Choice, list[Story]]:
    """The run as it goes on with each of the cards and with none, each on the same few shuffles."""
    sides = {choice: offer.choose(choice) for choice in offer.choices() if choice.verb in (CARD, SKIP)}
    return {
        choice: [Story(drafter, [replace(run, shuffle=number + 1)]) for number in range(SHUFFLES)]
        for choice, run in sides.items()
    }
