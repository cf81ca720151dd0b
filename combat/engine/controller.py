"""Hands each request to its seat's responder, checks the answer and applies it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cards.library.problems import show

from .protocol import Answer, Game, Json, Listener, Refusal, Request, Responder, Ruleset, S


class Look:
    """Calling it gives the view of the seat that is being asked."""

    def __init__(self, fight: "Fight") -> None:
        self._fight = fight

    def __call__(self) -> Json:
        assert self._fight.pending
        return self.game.view(self._fight.pending.seat)

    @property
    def game(self) -> Game:
        """Hidden cards and all: only for a bot that plays on a copy, and replaces them there."""
        return self._fight.game


class Fight:
    def __init__(self, game: Game) -> None:
        self.game = game
        #: With the setup and the seed, these reproduce the fight.
        self.answers: list[Answer] = []
        #: None once the fight is over.
        self.pending: Request | None = None if game.result else game.request()

    @classmethod
    def start(
        cls,
        ruleset: Ruleset[S],
        setup: S,
        seed: int,
        answers: Iterable[object] = (),
        listeners: Sequence[Listener] = (),
    ) -> "Fight":
        """A new fight or, given the answers so far, its replay."""
        fight = cls(ruleset.start(setup, seed, listeners))
        for answer in answers:
            fight.answer(answer)
        return fight

    def answer(self, answer: object) -> None:
        """Answers the pending request. An illegal answer raises a Refusal and changes nothing."""
        if self.pending is None:
            raise Refusal("fight_over", "The fight is over.")
        legal = as_answer(answer)
        self._apply(legal if legal in self.pending.answers else self.game.interpret(legal))

    def run(self, responders: Mapping[int, Responder]) -> Request | None:
        """Plays on until the fight ends, or until a request has no responder or no answer. Returns that request."""
        look = Look(self)
        while (request := self.pending) and (responder := responders.get(request.seat)):
            answer = responder(request, look)
            if answer is None:
                break
            # One of the request's own answers, which is what bots give, needs no checking.
            for listed in request.answers:
                if answer is listed:
                    self._apply(listed)
                    break
            else:
                self.answer(answer)
        return self.pending

    def _apply(self, answer: Answer) -> None:
        game = self.game
        game.apply(answer)
        self.answers.append(answer)
        self.pending = None if game.result else game.request()


def as_answer(raw: object) -> Answer:
    """An answer from JSON. It is strict about types, since to Python `true` and `1.0` both equal 1."""
    if not isinstance(raw, list | tuple) or not raw or not isinstance(raw[0], str):
        raise Refusal("malformed", f'An action is a list that starts with a verb, like ["play", …], got {show(raw)}.')
    return tuple(tuple(map(_scalar, part)) if isinstance(part, list | tuple) else _scalar(part) for part in raw)


def _scalar(part: Any) -> Any:
    if part is None or type(part) in (str, int):
        return part
    raise Refusal("malformed", f"An action holds only ids, whole numbers, null and lists of ids, got {show(part)}.")
