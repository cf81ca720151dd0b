"""What a ruleset, the controller and a responder say to each other."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar

from cards.library.problems import Refused
from cards.library.shapes import Shape

from .reading import Source
from .streams import Stream

Json = dict[str, Any]
#: A verb and its arguments, with tuples for lists: `("play", "strike", 0)`.
Answer = tuple[Any, ...]
#: From the first seat's side.
Result = Literal["win", "loss", "draw", "timeout"]


@dataclass(slots=True)
class Request:
    seat: int
    kind: str
    #: Every legal answer, in an order that gives away nothing hidden.
    answers: Sequence[Answer]


class Refusal(Refused):
    """An answer that is not legal now. Nothing has changed."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code, self.args = code, (code, reason)


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    #: A sentence for the log.
    text: str
    data: Json
    #: The one seat that may know of it, or None for all.
    only_for: int | None = None

    def visible_to(self, seat: int | None) -> bool:
        """None is an onlooker."""
        return self.only_for in (None, seat)


Listener = Callable[[Event], object]
#: Given a request and a way to look at its seat's view, answers it. None leaves it pending.
Responder = Callable[[Request, Callable[[], Json]], Sequence[Any] | None]
#: Makes a responder from the fight's card definitions, by id, and a random stream of its own.
Bot = Callable[[Mapping[str, Any], Stream], Responder]


class Game(ABC):
    """A fight's state, and the rules that change it in place. Piles hold card ids."""

    result: Result | None = None
    round: int = 1
    listeners: Sequence[Listener] = ()

    def emit(self, kind: str, text: str, *, only_for: int | None = None, **data: Any) -> Event:
        """Call it under `if self.listeners:`, so that nobody pays for a sentence that nobody reads."""
        event = Event(kind, text, data, only_for)
        for listener in self.listeners:
            listener(event)
        return event

    @abstractmethod
    def request(self) -> Request:
        """What the fight is waiting for. Asked only while there is no result."""

    @abstractmethod
    def interpret(self, answer: Answer) -> Answer:
        """For an answer that the request does not list: the listed one that it means, or else raises its Refusal."""

    @abstractmethod
    def apply(self, answer: Answer) -> None:
        """Plays a listed answer, and goes on to the next request or the result."""

    @abstractmethod
    def view(self, seat: int) -> Json:
        """What that seat may know. A key that `inspect` has too holds the same value there."""

    def table(self, seat: int) -> Json:
        """The view, with whatever a person wants worked out for them."""
        return self.view(seat)

    @abstractmethod
    def inspect(self) -> Json:
        """The full state, hidden cards included, as a scenario's `expect` spells it."""

    @abstractmethod
    def save(self) -> Json:
        """All that `Ruleset.resume` needs beside the setup, random streams included."""

    @abstractmethod
    def zones(self) -> dict[str, list[str]]:
        """Where every card is."""

    def hidden_zones(self, seat: int) -> tuple[str, ...]:
        """The zones of which that seat may not even know what cards they hold."""
        return ()

    def known_cards(self, seat: int) -> set[str]:
        hidden = self.hidden_zones(seat)
        return {card_id for zone, pile in self.zones().items() if zone not in hidden for card_id in pile}


class Setup(Protocol):
    """What a fight starts from: frozen, picklable, and holding its own definitions."""

    @property
    def cards(self) -> Mapping[str, Any]:
        """The definition of every card in the fight, by id."""


S = TypeVar("S", bound=Setup)


@dataclass(frozen=True)
class Ruleset(Generic[S]):
    shape: Shape[Any]
    seats: int
    #: Shuffles and deals by the seed, up to the first request.
    start: Callable[[S, int, Sequence[Listener]], Game]
    #: The reverse of `Game.save`.
    resume: Callable[[S, Json], Game]
    #: Reads a scenario's `start`.
    read_start: Callable[[Source], S]
    #: The reverse of `read_start`.
    write_start: Callable[[S], Json]
    #: Reads a scenario's `setup`, given the seed.
    read_position: Callable[[Source, int], Game]
    bots: Mapping[str, Bot]
    #: How many cards a deck must have, where the rules say.
    deck_size: int | None = None
    #: For a game with secrets: a scenario's `setup` from a view, and the blank card that it has for each unseen one.
    write_position: Callable[[Json], tuple[Json, Any]] | None = None
    #: The cards as bots know them.
    bot_cards: Callable[[S], Mapping[str, Any]] = lambda setup: setup.cards

    @property
    def name(self) -> str:
        return self.shape.ruleset

    def hides_seed(self, result: str | None) -> bool:
        """The seed gives away every hand, so a game for two keeps it back until there is a result."""
        return self.seats > 1 and not result

    def bot(self, name: str, setup: S, seed: int, seat: int = 0, step: int = 0) -> Responder:
        """A bot for that seat. One that joins a fight under way gets fresh numbers from `step`."""
        return self.bots[name](self.bot_cards(setup), Stream.seeded(seed, f"bot {seat} {step}"))
