"""A planner of turns, which the kernel's bots fall back on when a program gives them no setup."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from heapq import nlargest
from operator import attrgetter

from cards.library import CardDefinition

from ..protocol import Answer, Json, Request
from ..streams import Stream
from .outlook import Outlook, numbers
from .setup import BattleSetup
from .state import END_TURN
from .turns import Line, Turn

#: The lines that the planner keeps at each depth.
BEAM = 48
#: A smaller gain is rounding.
NOTHING = 1e-9


class CardsWithSetup(dict[str, CardDefinition]):
    """What `Ruleset.bot` makes a bot from. To any bot but the kernel's it is just the cards."""

    def __init__(self, setup: BattleSetup) -> None:
        super().__init__(setup.plain_cards)
        self.setup = setup


def search(turn: Turn) -> Line:
    """Tries every order of cards and targets, and plays the whole turn that ends best."""
    best, lines = turn.start, [turn.start]
    while lines:
        reached: dict[object, Line] = {}
        for line in lines:
            for option in filter(None, (*turn.plays(line), turn.new_hand(line))):
                position = (numbers(option.player), *map(numbers, option.enemies), *sorted(option.hand))
                reached.setdefault(position, option)
        lines = nlargest(BEAM, reached.values(), key=attrgetter("value"))
        if lines and lines[0].value > best.value + NOTHING:
            best = lines[0]
    return turn.new_hand(best) or best


greedy = search


@dataclass(frozen=True)
class Planner:
    """Makes a bot of a way to choose a turn. It knows only the built-in effects, and the lab does not use it."""

    choose: Callable[[Turn], Line]

    def __call__(self, cards: Mapping[str, CardDefinition], stream: Stream) -> Callable[..., Answer]:
        plan: list[Answer] = []
        outlook: Outlook | None = None

        def respond(request: Request, look: Callable[[], Json]) -> Answer:
            nonlocal outlook
            if not plan or plan[-1] not in request.answers:
                view = look()
                outlook = outlook or Outlook(cards, view)
                outlook.observe(view)
                turn = Turn(cards, outlook, view)
                if request.kind == "pick":  # Someone else paid for the new hand.
                    return ("pick", turn.ranked(turn.start.reserve)[0])
                plan[:] = END_TURN, *reversed(self.choose(turn).answers)
            # The request's own answer spares the controller a check.
            return request.answers[request.answers.index(plan.pop())]

        return respond
