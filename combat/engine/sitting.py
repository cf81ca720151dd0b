"""A fight with people at the table: bots answer at once, people when they like, and there is a log and an undo."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cards.library.problems import shorten

from .controller import Fight
from .protocol import Event, Json, Refusal, Request, Ruleset, Setup
from .records import as_position, as_scenario

PERSON = "person"


class _Mark(NamedTuple):
    """An answer that a person gave: whose, and how many answers and events came before it."""

    seat: int
    answers: int
    events: int


class BrokenReplay(NamedTuple):
    """Saved answers that today's rules do not accept to the end."""

    replayed: int
    saved: int
    reason: str


class PlaySession:
    def __init__(
        self, ruleset: Ruleset[Any], setup: Setup, seed: int, seats: Sequence[str], answers: Iterable[object] = ()
    ) -> None:
        """`seats` has PERSON or a bot's name for each seat. `answers` are those given so far, the bots' too.

        If the rules refuse one of them, the fight stands just before it, and `broken` says so.
        """
        self.ruleset, self.setup, self.seed, self.seats = ruleset, setup, seed, seats
        self.people = [seat for seat, who in enumerate(seats) if who == PERSON]
        self._replay(list(answers))

    def _replay(self, answers: Sequence[object]) -> None:
        self.events: list[Event] = []
        self._marks: list[_Mark] = []
        self.fight = Fight.start(self.ruleset, self.setup, self.seed, listeners=[self.events.append])
        self.broken: BrokenReplay | None = None
        try:
            for answer in answers:
                self._take(answer)
        except Refusal as refusal:
            self.broken = BrokenReplay(len(self.fight.answers), len(answers), str(refusal))
        self._let_bots_play()

    def answer(self, answer: object) -> None:
        self._take(answer)
        self._let_bots_play()

    def _take(self, answer: object) -> None:
        request, before = self.fight.pending, (len(self.fight.answers), len(self.events))
        self.fight.answer(answer)
        if request and request.seat in self.people:
            self._marks.append(_Mark(request.seat, *before))

    def _let_bots_play(self) -> None:
        step = len(self.fight.answers)
        bots = {seat: name for seat, name in enumerate(self.seats) if name != PERSON}
        self.fight.run({seat: self.ruleset.bot(name, self.setup, self.seed, seat, step) for seat, name in bots.items()})

    @property
    def can_undo(self) -> bool:
        return bool(self._marks)

    def undo(self) -> None:
        """Takes back the last answer that a person gave, and whatever the bots did after it."""
        if not self._marks:
            raise Refusal("nothing_to_undo", "There is nothing to undo.")
        self._replay(self.fight.answers[: self._marks[-1].answers])

    @property
    def seat(self) -> int:
        """Whose side of the table to show: the person being asked, or else the last who answered."""
        if self.fight.pending:
            return self.fight.pending.seat
        return self._marks[-1].seat if self._marks else next(iter(self.people), 0)

    def request_for(self, seat: int) -> Request | None:
        request = self.fight.pending
        return request if request and request.seat == seat else None

    def log(self, seat: int | None) -> list[Event]:
        return [event for event in self.events if event.visible_to(seat)]

    def news(self, seat: int) -> list[Event]:
        """The end of the log: what has happened since that seat last answered."""
        since = max((mark.events for mark in self._marks if mark.seat == seat), default=0)
        return [event for event in self.events[since:] if event.visible_to(seat)]

    @property
    def names(self) -> Sequence[str]:
        """One for each seat, in a game for two."""
        return getattr(self.setup, "names", ())

    @property
    def name(self) -> str:
        """Of the person at `seat`, in a game for two."""
        return self.names[self.seat]

    @property
    def hides_seed(self) -> bool:
        return self.ruleset.hides_seed(self.fight.game.result)

    def titled(self, title: str) -> str:
        """With the seed if it may be shown, and short enough for a scenario's name."""
        return shorten(title, 150) + ("" if self.hides_seed else f", seed {self.seed}")

    def scenario(self, title: str) -> Json:
        if self.hides_seed:
            return as_position(self.ruleset, self.setup, self.fight.game, self.titled(title), self.seat)
        return as_scenario(self.ruleset, self.setup, self.seed, self.fight, self.titled(title), self.seat)


#: Its released name.
Sitting = PlaySession
