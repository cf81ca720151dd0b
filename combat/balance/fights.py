"""A worker's share: plays a batch of seeds, and hands back only their totals."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import sub
from typing import Any, NamedTuple

from combat.engine import RULESETS, Fight, Json, Request
from combat.engine.kernel.codes import BOTS
from combat.engine.kernel.driver import SEEDS, Fights
from combat.engine.kernel.responders import replay
from combat.engine.protocol import Listener

from . import battles
from .benches import BENCHES, TRIAL
from .estimates import Tally

#: A draw is half a win.
WIN = 2
_POINTS = {"win": WIN, "draw": WIN // 2, "loss": 0, "timeout": 0}
_OTHER_SIDE = {"win": "loss", "loss": "win"}


class Outcome(NamedTuple):
    #: From the first deck's side, wherever it sat.
    result: str
    health_lost: int
    rounds: int
    decisions: int
    #: Copies that came into a hand, and copies played, by id.
    held: Counter[str]
    played: Counter[str]

    def score(self, measure: str) -> int:
        return -self.health_lost if measure == "health" else _POINTS[self.result]


@dataclass(frozen=True)
class Matchup:
    """Who plays what. `opponent` is the second deck's bot."""

    ruleset: str
    bot: str
    opponent: str | None = None

    @property
    def in_kernel(self) -> bool:
        """Whether the kernel plays it. A bot that a program has added to the ruleset plays on the plain engine."""
        return self.ruleset == "battle" and self.bot in BOTS

    def play(self, setup: Any, seed: int, listeners: Sequence[Listener] = ()) -> Outcome:
        """One whole fight. Two decks swap seats from each seed to the next."""
        if self.in_kernel and seed in SEEDS:
            fights = battles.play(self.bot, setup, range(seed, seed + 1))
            if listeners:
                replay(self.bot, setup, seed, listeners)
            lost = setup.health - fights.health[0]
            return Outcome(fights.results[0], lost, fights.rounds[0], fights.decisions[0], fights.held, fights.played)
        ruleset, bench = RULESETS[self.ruleset], BENCHES[self.ruleset]
        first = seed % ruleset.seats
        setup = bench.seated(setup, first)
        fight = Fight.start(ruleset, setup, seed, listeners=listeners)
        game = fight.game
        held: list[str] = []
        played: list[str] = []

        def counting(seat: int) -> Callable[[Request, Callable[[], Json]], Sequence[Any] | None]:
            bot = ruleset.bot(self.bot if seat == first else self.opponent or self.bot, setup, seed, seat)
            kept: list[str] = []

            def respond(request: Request, look: Callable[[], Json]) -> Sequence[Any] | None:
                drawn = bench.newly_held(game, seat, kept)
                held.extend(drawn)
                kept.extend(drawn)
                answer = bot(request, look)
                assert answer
                if answer[0] in ("play", "place"):
                    played.append(bench.card_meant(game, answer))
                    kept.remove(played[-1])
                elif bench.discards_hand(game, tuple(answer)):
                    kept.clear()
                return answer

            return respond

        fight.run({seat: counting(seat) for seat in range(ruleset.seats)})
        assert game.result
        result = _OTHER_SIDE.get(game.result, game.result) if first else game.result
        return Outcome(result, bench.health_lost(game), game.round, len(fight.answers), Counter(held), Counter(played))


@dataclass(slots=True)
class Record:
    """The totals of any number of fights, in a fixed amount of memory."""

    results: Counter[str] = field(default_factory=Counter)
    health_lost: Tally = field(default_factory=Tally)
    rounds: Tally = field(default_factory=Tally)
    decisions: int = 0
    held: Counter[str] = field(default_factory=Counter)
    played: Counter[str] = field(default_factory=Counter)
    #: Against the control's fight on the same seed.
    health_saved: Tally = field(default_factory=Tally)
    points_gained: Tally = field(default_factory=Tally)
    #: Against the blank card's fight, in the ruleset's measure: health or points.
    over_blank: Tally = field(default_factory=Tally)
    #: The pairs that went best and worst for this card: points gained, health saved, seed.
    best: tuple[int, ...] = (0, 0, 0)
    worst: tuple[int, ...] = (0, 0, 0)

    @property
    def games(self) -> int:
        return self.rounds.count

    @property
    def differs(self) -> bool:
        """Whether any fight went otherwise than its control's."""
        return bool(self.health_saved.nonzero or self.points_gained.nonzero)

    def add(self, outcome: Outcome, only: str | None = None) -> None:
        """`only` names the one card whose plays are of interest."""
        self.results[outcome.result] += 1
        self.health_lost.add(outcome.health_lost)
        self.rounds.add(outcome.rounds)
        self.decisions += outcome.decisions
        self.held.update({only: outcome.held[only]} if only else outcome.held)
        self.played.update({only: outcome.played[only]} if only else outcome.played)

    def add_pair(self, outcome: Outcome, control: Outcome, seed: int) -> None:
        self.add(outcome, TRIAL)
        gained = _POINTS[outcome.result] - _POINTS[control.result]
        saved = control.health_lost - outcome.health_lost
        self.points_gained.add(gained)
        self.health_saved.add(saved)
        if gained or saved:
            pair = (gained, saved, seed)
            self.best, self.worst = max(self.best, pair), min(self.worst, pair)

    def merge(self, other: "Record") -> None:
        for counter in ("results", "held", "played"):
            getattr(self, counter).update(getattr(other, counter))
        for tally in ("health_lost", "rounds", "health_saved", "points_gained", "over_blank"):
            getattr(self, tally).merge(getattr(other, tally))
        self.decisions += other.decisions
        self.best = max(self.best, other.best)
        self.worst = min(self.worst, other.worst)


@dataclass(frozen=True)
class Batch:
    matchup: Matchup
    control: Any
    #: Setups that are each compared with the control, seed by seed.
    variants: tuple[Any, ...]
    seeds: range
    #: The last variant has the blank card, and the others are compared with that too.
    ends_with_blank: bool = False


def play_batch(batch: Batch, pulse: Callable[[], object] = lambda: None) -> list[Record]:
    """The control's record, then each variant's. `pulse` may be called meanwhile, and may raise to stop."""
    if batch.matchup.in_kernel and all(seed in SEEDS for seed in (*batch.seeds[:1], *batch.seeds[-1:])):
        return _play_in_kernel(batch, pulse)
    records = [Record() for _ in range(1 + len(batch.variants))]
    measure = BENCHES[batch.matchup.ruleset].measure
    for seed in batch.seeds:
        control, *outcomes = (batch.matchup.play(setup, seed) for setup in (batch.control, *batch.variants))
        records[0].add(control)
        for record, outcome in zip(records[1:], outcomes, strict=True):
            record.add_pair(outcome, control, seed)
            if batch.ends_with_blank:
                record.over_blank.add(outcome.score(measure) - outcomes[-1].score(measure))
    return records


def _play_in_kernel(batch: Batch, pulse: Callable[[], object]) -> list[Record]:
    """The same totals, worked out a column at a time."""
    setups = (batch.control, *batch.variants)
    played = [battles.play(batch.matchup.bot, setup, batch.seeds, pulse) for setup in setups]
    lost = [[setup.health - left for left in fights.health] for setup, fights in zip(setups, played, strict=True)]
    records = list(map(_totals, played, lost))
    control_points = [_POINTS[result] for result in played[0].results] if batch.variants else []
    for record, fights, its_lost in zip(records[1:], played[1:], lost[1:], strict=True):
        record.held = Counter({TRIAL: fights.held[TRIAL]})
        record.played = Counter({TRIAL: fights.played[TRIAL]})
        gained = list(map(sub, map(_POINTS.__getitem__, fights.results), control_points))
        saved = list(map(sub, lost[0], its_lost))
        record.points_gained, record.health_saved = Tally.of(gained), Tally.of(saved)
        pairs = [record.best, *(pair for pair in zip(gained, saved, batch.seeds, strict=True) if pair[0] or pair[1])]
        record.best, record.worst = max(pairs), min(pairs)
        if batch.ends_with_blank:
            record.over_blank = Tally.of(list(map(sub, lost[-1], its_lost)))
    return records


def _totals(fights: Fights, lost: list[int]) -> Record:
    results, rounds = Counter(fights.results), Tally.of(fights.rounds)
    return Record(results, Tally.of(lost), rounds, sum(fights.decisions), fights.held, fights.played)
