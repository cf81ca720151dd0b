"""Where a scripted battle stands between two answers, and which answers are legal there."""

from collections.abc import Sequence

from ...protocol import Game, Json, Listener, Request
from ..setup import COOLDOWN
from ..state import END_TURN, NEW_HAND
from .offers import Offer
from .rounds import Rounds
from .state import Combatant, Copy


class Position(Game):
    """All that views read. `ScriptedBattle` adds the steps that change it."""

    def __init__(self, world: Rounds, listeners: Sequence[Listener]) -> None:
        self.setup, self.world, self.listeners = world.setup, world, listeners
        self.offers: dict[str, Offer] = {}
        #: The cards to choose or pick from, and for each handle the first of them that it means.
        self.options: list[Copy] = []
        self.places: dict[str, int] = {}
        #: While a script waits for a choice: the state before the step, the step, and the choices so far.
        self.waiting: Json | None = None

    @property
    def phase(self) -> str:
        if self.result:
            return "over"
        if self.waiting:
            return "choose"
        return "pick" if self.picks else "play"

    @property
    def picks(self) -> int:
        return self.world.picks

    @property
    def player(self) -> Combatant:
        return self.world.player

    @property
    def enemies(self) -> list[Combatant]:
        return self.world.enemies

    @property
    def hand(self) -> list[str]:
        return [card.id for card in self.world.hand]

    def request(self) -> Request:
        if self.phase != "play":
            return Request(0, self.phase, [(self.phase, handle) for handle in sorted(self.places)])
        answers = [play for offer in self.offers.values() for play in offer.plays]
        if self.setup.hand_rule == COOLDOWN and self.player.energy and (self.world.hand or self.world.draw_pile):
            answers.append(NEW_HAND)
        return Request(0, "play", [*answers, END_TURN])

    def zones(self) -> dict[str, list[str]]:
        zones = {name: [card.id for card in pile] for name, pile in self.world.piles.items()}
        return zones | {"in_play": [card.id for card in self.world.in_play if self.waiting and card.pile is None]}
