"""What the site needs to know of a ruleset, beyond its rules."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from combat.engine import Answer, Event, Json, Request
from combat.engine.sitting import PlaySession
from combat.models import Encounter


@dataclass(frozen=True)
class Scene:
    """All that one seat may know. Boards are drawn from this alone, so they cannot give anything away."""

    seat: int
    view: Json
    #: The definitions of the cards that it knows of, by id.
    cards: Any
    #: None unless this seat is being asked.
    request: Request | None
    log: Sequence[Event]
    #: The end of the log, since this seat last answered.
    news: Sequence[Event]

    @classmethod
    def of(cls, sitting: PlaySession, seat: int) -> "Scene":
        game = sitting.fight.game
        cards = {card_id: sitting.setup.cards[card_id] for card_id in game.known_cards(seat)}
        return cls(seat, game.table(seat), cards, sitting.request_for(seat), sitting.log(seat), sitting.news(seat))


@dataclass(frozen=True)
class Table:
    #: The engine's setup for an encounter, from the cards as they are saved now.
    setup: Callable[[Encounter], Any]
    #: The context of the template `combat/boards/<ruleset>.html`, which sees it as `board`.
    board: Callable[[Scene], Json]
    #: The board as lines for a terminal.
    lines: Callable[[Scene], Iterable[str]]
    #: An answer in words, for the terminal's menu.
    describe: Callable[[Scene, Answer], str]
    #: Puts a card in the opening hand of a setup (or of a practice fight, for None), and says what else that took.
    feature: Callable[[Any, Any], tuple[Any, str]]
