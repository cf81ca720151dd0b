"""The bots of a run: who chooses its rewards, and playing many runs side by side."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from combat.engine.kernel.driver import Kernel
from combat.engine.streams import Stream

from .lessons import Lessons
from .runs import CARD, Choice, Run

HELPFUL, RANDOM, SKIPPING = "helpful", "random", "skip"


@dataclass(frozen=True)
class Drafter:
    """Takes whatever should save most health. The two baselines differ from it only in which cards they take."""

    lessons: Lessons
    picks: str = HELPFUL

    def __call__(self, run: Run) -> Choice:
        choices = run.choices()
        best = self._best(run, choices)
        cards = [choice for choice in choices if choice.verb == CARD]
        if self.picks == HELPFUL or not cards or (best.verb != CARD and best != choices[0]):
            return best
        if self.picks == RANDOM:
            return Stream.seeded(run.seed, f"pick {run.floor}").choice(cards)
        return self._best(run, [choice for choice in choices if choice.verb != CARD])

    def _best(self, run: Run, choices: Sequence[Choice]) -> Choice:
        gains = self.lessons.gains(run, choices)
        return max(choices, key=gains.__getitem__)


@dataclass
class Story:
    """A run as a bot plays it."""

    drafter: Drafter
    #: The run as it stood before the first fight, after it, before the second, and so on.
    runs: list[Run]

    @property
    def is_won(self) -> bool:
        return self.runs[-1].result == "win"


def play_floor(stories: Sequence[Story], bot: str, pulse: Callable[[], object] = lambda: None) -> int:
    """Takes each run that is not over through its next floor, and returns how many those were.

    Runs with the same fight share one setup, since a bot takes far longer to study a deck than to play it.
    """
    sharing = defaultdict(list)
    for story in stories:
        if not (run := story.runs[-1]).result:
            sharing[run.floor, run.encounter, run.deck].append(story)
    for fight, alike in sharing.items():
        kernel = Kernel.holding(alike[0].runs[-1].campaign.battle(*fight))
        for story in alike:
            run = story.runs[-1]
            seed = run.fight_seed
            outcome = kernel.play(bot, range(seed, seed + 1), health=run.health, pulse=pulse)
            after = run.fought(outcome.results[0], outcome.health[0])
            story.runs.append(after)
            if not after.result:
                story.runs.append(after.choose(story.drafter(after)))
    return sum(map(len, sharing.values()))
