"""Lets a bot that knows only the built-in effects get through a scripted battle. It plays legally, and not well."""

from collections.abc import Callable, Mapping

from cards.library import CardDefinition
from cards.library.effects import EFFECTS

from ..protocol import Answer, Json, Request
from .game import END_TURN
from .outlook import Outlook
from .turns import Line, Turn

#: A bot ends its turn after so many answers, in case free cards keep coming.
LONGEST_TURN = 40


class Improviser:
    """Plans afresh for each answer, and then spends what is left on the cards whose scripts it cannot read."""

    def __init__(
        self, cards: Mapping[str, CardDefinition], choose: Callable[[Turn], Line], scripted: frozenset[str]
    ) -> None:
        self.cards, self.choose, self.scripted = cards, choose, scripted
        self.outlook: Outlook | None = None
        self.round = self.answers = 0

    def __call__(self, request: Request, look: Callable[[], Json]) -> Answer:
        if request.kind == "choose":
            return request.answers[0]
        view = _simplified(look(), request)
        self.round, self.answers = view["round"], self.answers + 1 if view["round"] == self.round else 1
        if not self.outlook or len(self.outlook.shown) != len(view["enemies"]):
            self.outlook = Outlook(self.cards, view)
        self.outlook.observe(view)
        turn = Turn(self.cards, self.outlook, view)
        if request.kind == "pick":
            return ("pick", turn.ranked(turn.start.reserve)[0])
        if self.answers > LONGEST_TURN:
            return END_TURN
        planned = [answer for answer in self.choose(turn).answers[:1] if answer in request.answers]
        plays = (answer for answer in request.answers if answer[0] == "play")
        unread = [answer for answer in plays if view["copies"][answer[1]]["id"] in self.scripted]
        return (*planned, *unread, END_TURN)[0]


def _simplified(view: Json, request: Request) -> Json:
    """The view with only the playable cards in hand, and each intent as a built-in effect."""
    playable = {answer[1] for answer in request.answers if answer[0] == "play"}
    view["player"]["hand"] = [card_id for card_id in view["player"]["hand"] if card_id in playable]
    for fighter in (view["player"], *view["enemies"]):
        fighter["strength"] = max(fighter["strength"], 0)
    for enemy in view["enemies"]:
        intent = enemy["intent"]
        if intent and not (intent.get("type") in EFFECTS and len(intent) == 3 and intent["value"] > 0):
            damage = intent["damage"] - enemy["strength"] if "effects" in intent else 0
            enemy["intent"] = {"type": "DAMAGE", "value": damage} if damage > 0 else None
    return view
