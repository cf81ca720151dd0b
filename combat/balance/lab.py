"""Splits a question into batches, has a worker pool play them, and adds up what comes back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, NamedTuple

from cards.library import CardService
from combat.engine import Json, Stream

from . import battles
from .benches import BENCHES, TRIAL, Bench
from .crews import WorkerPool
from .estimates import Estimate, Tally, paired
from .fights import WIN, Batch, Matchup, Record

#: A batch is short enough for a lively progress bar, and long enough to be worth sending to a worker.
BATCH_FIGHTS = 120
#: The variants in a batch share its control fights.
BATCH_VARIANTS = 28

#: Told what is being done, how many fights have been played, and of how many. It may raise to stop the run.
Progress = Callable[[str, int, int], object]


class Arena(NamedTuple):
    """An encounter, ready to play."""

    id: str
    name: str
    setup: Any


class Trial(NamedTuple):
    """Cards that are each compared with the control, in place of the deck's copies of `replacing` if it has any."""

    control: Any
    cards: Sequence[Any]
    replacing: str | None = None
    #: A card that they are all compared with as well.
    blank: Any = None

    @property
    def played(self) -> list[Any]:
        return [self.control, *self.cards, *filter(None, [self.blank])]


@dataclass(frozen=True)
class Comparison:
    """One card against its control, with a record for each encounter."""

    bench: Bench
    records: Sequence[Record]
    controls: Sequence[Record]
    #: The two cards play alike, so there is no doubt to allow for.
    alike: bool
    #: How often its fights may be looked at, to decide whether to play more. The intervals allow for that.
    looks: int = 1
    #: How many of these fights the deck won with the blank card, if that was played.
    blank_wins: int = 0

    def _paired(self, tallies: Sequence[Tally], unit: int = 1) -> Estimate:
        return paired(tallies, unit).after_looks(self.looks)

    @property
    def win_rate(self) -> Estimate:
        return Estimate(0.0) if self.alike else self._paired([record.points_gained for record in self.records], WIN)

    @property
    def delta(self) -> Estimate:
        if self.alike or self.bench.measure != "health":
            return self.win_rate
        return self._paired([record.health_saved for record in self.records])

    @property
    def over_blank(self) -> Estimate:
        unit = 1 if self.bench.measure == "health" else WIN
        return self._paired([record.over_blank for record in self.records], unit)

    @property
    def played(self) -> int:
        return sum(record.played[TRIAL] for record in self.records)

    def within(self, index: int) -> "Comparison":
        return replace(self, records=[self.records[index]], controls=[self.controls[index]])

    def joined(self, more: "Comparison") -> "Comparison":
        """This comparison, with the same card's fights on other seeds added."""
        records, controls = deepcopy((self.records, self.controls))
        for record, other in zip((*records, *controls), (*more.records, *more.controls), strict=True):
            record.merge(other)
        alike, blank_wins = self.alike and more.alike, self.blank_wins + more.blank_wins
        return replace(self, records=records, controls=controls, alike=alike, blank_wins=blank_wins)

    def to_json(self) -> Json:
        held = sum(record.held[TRIAL] for record in self.records)
        return self.delta.to_json() | {
            "win_rate": self.win_rate.to_json(),
            "played_when_held": round(self.played / max(held, 1), 4),
            "timeouts": sum(record.results["timeout"] for record in self.records),
        }


@dataclass
class Lab:
    matchup: Matchup
    arenas: Sequence[Arena]
    #: For each encounter and, in a comparison, each card.
    games: int
    seed: int = 0
    crew: WorkerPool = field(default_factory=WorkerPool)
    progress: Progress = lambda doing, done, total: None
    #: Where to find the cards that a card on trial can add to a fight.
    library: CardService[Any] | None = None
    #: With more than one, cards in doubt play on. Each look doubles their games.
    looks: int = 1
    #: By encounter, if the enemies have been scaled.
    multipliers: dict[str, float] = field(default_factory=dict)
    fights: int = field(default=0, init=False)
    decisions: int = field(default=0, init=False)
    seconds: float = field(default=0.0, init=False)

    @property
    def bench(self) -> Bench:
        return BENCHES[self.matchup.ruleset]

    def withheld(self, *cards: Any) -> str | None:
        """Why one of these cards can get no verdict, or None if all can."""
        reasons = (self.bench.withheld(arena.setup, card) for arena in self.arenas for card in cards if card)
        return next(filter(None, reasons), None)

    def seeds(self, arena: Arena, stage: str) -> range:
        """The seeds of that encounter and stage. They are the same whatever else the run includes."""
        first = 2 * Stream.seeded(self.seed, f"{stage} {arena.id}").below(2**51)
        return range(first, first + self.games)

    @contextmanager
    def playing(self, arenas: Sequence[Arena] = (), games: int = 0) -> Iterator[None]:
        """Within the block, the lab plays these encounters or this many games. Its totals go on counting."""
        before = self.arenas, self.games
        self.arenas, self.games = arenas or self.arenas, games or self.games
        try:
            yield
        finally:
            self.arenas, self.games = before

    @contextmanager
    def searching(self, doing: str) -> Iterator[None]:
        """Within the block, progress is reported as `doing` and without a total, since a search has no known length."""
        tell = self.progress
        self.progress = lambda stage, done, total: tell(doing if total else stage, done, 0)
        try:
            yield
        finally:
            self.progress = tell

    def simulate(self, stage: str = "Playing") -> list[Record]:
        """A record for each encounter, played with no card on trial."""
        return [records[0] for records in self._play(stage, [Trial(None, ())])[0]]

    def compare(self, stage: str, trials: Sequence[Trial]) -> list[Comparison]:
        """A comparison for every card of every trial, in order."""
        comparisons = []
        for trial, by_arena in self._played_in_parts(stage, trials):
            blank_wins = sum(each[-1].results["win"] for each in by_arena) if trial.blank else 0
            for place, card in enumerate(trial.cards, 1):
                controls = [each[0] for each in by_arena]
                records = [each[place] for each in by_arena]
                same_key = self.bench.gameplay_key(card) == self.bench.gameplay_key(trial.control)
                alike = same_key and not any(record.differs for record in records)
                comparisons.append(Comparison(self.bench, records, controls, alike, blank_wins=blank_wins))
        return comparisons

    def _played_in_parts(self, stage: str, trials: Sequence[Trial]) -> Iterator[tuple[Trial, list[list[Record]]]]:
        parts = [
            trial._replace(cards=trial.cards[start : start + BATCH_VARIANTS])
            for trial in trials
            for start in range(0, len(trial.cards), BATCH_VARIANTS)
        ]
        return zip(parts, self._play(stage, parts), strict=True)

    def _play(self, stage: str, trials: Sequence[Trial]) -> list[list[list[Record]]]:
        """By trial, then by encounter: the control's record and each card's."""
        totals = [[[Record() for _ in trial.played] for _ in self.arenas] for trial in trials]
        planned = self.fights + self.games * len(self.arenas) * sum(len(trial.played) for trial in trials)
        compiled = self.matchup.in_kernel and battles.get_ready(self.progress)
        batch_fights = battles.BATCH_FIGHTS[self.matchup.bot] if compiled else BATCH_FIGHTS
        began = perf_counter()

        def batches() -> Iterator[tuple[list[Record], Batch]]:
            for trial, by_arena in zip(trials, totals, strict=True):
                for arena, records in zip(self.arenas, by_arena, strict=True):
                    control, *variants = (self._setup(arena, trial, card) for card in trial.played)
                    seeds, step = self.seeds(arena, stage), batch_fights // len(records)
                    for start in range(0, self.games, step):
                        some = seeds[start : start + step]
                        yield records, Batch(self.matchup, control, tuple(variants), some, bool(trial.blank))

        for records, fresh in self.crew.play(batches(), lambda: self.progress(stage, self.fights, planned)):
            for record, more in zip(records, fresh, strict=True):
                record.merge(more)
                self.fights += more.games
                self.decisions += more.decisions
        self.seconds += perf_counter() - began
        return totals

    def _setup(self, arena: Arena, trial: Trial, card: Any) -> Any:
        if card is None:
            return arena.setup
        setup = self.bench.on_trial(arena.setup, card, trial.replacing, self.library)
        return self.bench.weighing(setup) if trial.blank and not trial.replacing else setup

    def to_json(self) -> Json:
        """What was run, and how long it took."""
        matchup = self.matchup
        described: Json = {"ruleset": matchup.ruleset, "bot": matchup.bot}
        if matchup.opponent:
            described["opponent"] = matchup.opponent
        if matchup.in_kernel and battles.obstacle():
            described["uncompiled"] = battles.obstacle()
        return described | {
            "seed": self.seed,
            "fights": self.fights,
            "decisions": self.decisions,
            "seconds": round(self.seconds, 4),
        }
