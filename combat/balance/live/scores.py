"""The fights that have been played for card forms, so that an edit costs only the edited card's own."""

import json
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from hashlib import sha256
from operator import sub
from time import perf_counter
from typing import NamedTuple

from cards.library import CardDefinition
from combat.engine import RULESETS
from combat.engine.records import dump_setup

from .. import battles
from ..benches import TRIAL
from ..estimates import Estimate, Tally, paired
from ..lab import Arena, Lab

#: A card is played in stages, each of about this many decisions. Work is counted, so an answer can be repeated.
STAGE_DECISIONS = (4_000, 20_000, 100_000)
#: The games of a stage, in each encounter.
_FEWEST_GAMES, _MOST_GAMES = 2, 2_000
_REMEMBERED_CARDS = 300
#: Fights are kept in parts of about this length, so that little is lost when the work is stopped.
_PART_SECONDS = 0.05

Pulse = Callable[[], object]


class Scores(NamedTuple):
    """One card's fights in one encounter and stage."""

    #: The player's at the end of each fight, in the order of their seeds.
    health: tuple[int, ...] = ()
    played: int = 0
    wins: int = 0


#: A card's scores, by stage and the encounter's index.
Page = dict[tuple[int, int], Scores]


@lru_cache(_REMEMBERED_CARDS)
def _page_for(circumstances: Hashable, card: CardDefinition) -> Page:
    """The card's scores so far. They outlive a scorebook, so that a save loses only those that it can change."""
    return {}


def fingerprint_of(arena: Arena) -> str:
    """A digest that is equal for two encounters whose fights go alike."""
    return sha256(json.dumps([arena.id, dump_setup(RULESETS["battle"], arena.setup)]).encode()).hexdigest()


class Scorebook:
    """Plays cards in stages, and keeps their scores. Threads may share it, since a seed always gives one result."""

    def __init__(self, lab: Lab, pulse: Pulse) -> None:
        self.lab = lab
        self._page = lru_cache(_REMEMBERED_CARDS)(self._find_page)
        samples = [battles.play(lab.matchup.bot, arena.setup, range(_FEWEST_GAMES), pulse) for arena in lab.arenas]
        decisions = max(1, sum(sum(sample.decisions) for sample in samples) / _FEWEST_GAMES)
        self.games = [min(max(int(budget / decisions), _FEWEST_GAMES), _MOST_GAMES) for budget in STAGE_DECISIONS]
        self._circumstances = (*map(fingerprint_of, lab.arenas), *self.games)

    def _find_page(self, card: CardDefinition) -> Page:
        """The card's page. Its key includes the cards that its scripts name, since its fights depend on those."""
        named = self.lab.bench.on_trial(self.lab.arenas[0].setup, card, None, self.lab.library).extras
        return _page_for((self._circumstances, named), card)

    def play(self, card: CardDefinition, stage: int, pulse: Pulse) -> Iterator[None]:
        """Plays what the card still lacks of that stage, and yields whenever some of it has been stored."""
        lab, page = self.lab, self._page(card)
        for index, arena in enumerate(lab.arenas):
            scores = page.get((stage, index), Scores())
            if len(scores.health) == self.games[stage]:
                continue
            setup = lab.bench.weighing(lab.bench.on_trial(arena.setup, card, None, lab.library))
            first = lab.seeds(arena, "Measuring").start + sum(self.games[:stage])
            seeds, size = range(first, first + self.games[stage]), _FEWEST_GAMES
            while part := seeds[len(scores.health) :][:size]:
                began = perf_counter()
                fights = battles.play(lab.matchup.bot, setup, part, pulse)
                size = max(1, int(size * _PART_SECONDS / (perf_counter() - began + 1e-6)))
                played, wins = scores.played + fights.played[TRIAL], scores.wins + fights.results.count("win")
                scores = Scores((*scores.health, *fights.health), played, wins)
                page[stage, index] = scores
                yield

    def stages_done(self, card: CardDefinition) -> int:
        page = self._page(card)
        for stage, games in enumerate(self.games):
            if any(len(page.get((stage, index), Scores()).health) < games for index in range(len(self.lab.arenas))):
                return stage
        return len(self.games)

    def fights_in(self, stages: int) -> int:
        return sum(self.games[:stages]) * len(self.lab.arenas)

    def was_played(self, card: CardDefinition, stages: int) -> bool:
        return any(scores.played for scores in self._scores(card, stages))

    def ever_won(self, card: CardDefinition, stages: int) -> bool:
        return any(scores.wins for scores in self._scores(card, stages))

    def _scores(self, card: CardDefinition, stages: int) -> list[Scores]:
        return [scores for (stage, _), scores in self._page(card).copy().items() if stage < stages]

    def difference(self, card: CardDefinition, control: CardDefinition, stages: int) -> Estimate:
        """The health that the card saves over the control, on the seeds of the first `stages`."""
        tallies = [
            Tally.of(list(map(sub, self._health(card, index, stages), self._health(control, index, stages))))
            for index in range(len(self.lab.arenas))
        ]
        gameplay_key = self.lab.bench.gameplay_key
        if gameplay_key(card) == gameplay_key(control) and not any(tally.nonzero for tally in tallies):
            return Estimate(0.0)
        return paired(tallies)

    def _health(self, card: CardDefinition, index: int, stages: int) -> list[int]:
        page = self._page(card)
        return [health for stage in range(stages) for health in page[stage, index].health]
