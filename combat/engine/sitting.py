"""A fight with people at the table: bots answer at once, people when they like, and there is a log and an undo."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from .controller import Fight
from .protocol import Event, Refusal, Request, Ruleset, Setup

PERSON = "person"


class Sitting:
    def __init__(
        self, ruleset: Ruleset[Any], setup: Setup, seed: int, seats: Sequence[str], answers: Iterable[object] = ()
    ) -> None:
        """`seats` has PERSON or a bot's name for each seat. `answers` are those given so far, the bots' too."""
        self.ruleset, self.setup, self.seed, self.seats = ruleset, setup, seed, seats
        self.people = [seat for seat, who in enumerate(seats) if who == PERSON]
        self._replay(answers)

    def _replay(self, answers: Iterable[object]) -> None:
        self.events: list[Event] = []
        #: How many answers and events there were before each answer that a person gave.
        self._marks: list[tuple[int, int]] = []
        self.fight = Fight.start(self.ruleset, self.setup, self.seed, listeners=[self.events.append])
        with suppress(Refusal):  # Saved under rules that have since changed: it goes on from where it still holds.
            for answer in answers:
                self._take(answer)
        self._let_bots_play()

    def answer(self, answer: object) -> None:
        self._take(answer)
        self._let_bots_play()

    def _take(self, answer: object) -> None:
        request, mark = self.fight.pending, (len(self.fight.answers), len(self.events))
        self.fight.answer(answer)
        if request and request.seat in self.people:
            self._marks.append(mark)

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
        self._replay(self.fight.answers[: self._marks[-1][0]])

    @property
    def seat(self) -> int:
        """Whose side of the table to show: the person being asked, or else the first."""
        return self.fight.pending.seat if self.fight.pending else next(iter(self.people), 0)

    def request_for(self, seat: int) -> Request | None:
        request = self.fight.pending
        return request if request and request.seat == seat else None

    def log(self, seat: int) -> list[Event]:
        return [event for event in self.events if event.visible_to(seat)]

    def news(self, seat: int) -> list[Event]:
        """The end of the log: what has happened since a person last answered."""
        return [event for event in self.events[self._marks[-1][1] if self._marks else 0 :] if event.visible_to(seat)]
