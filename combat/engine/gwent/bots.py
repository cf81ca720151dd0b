"""Gwent's own bot."""

from collections.abc import Callable, Mapping

from cards.library.gwent import WEATHER, GwentDefinition

from ..protocol import Answer, Json, Request, Responder
from ..streams import Stream
from .game import PASS


def greedy_bot(cards: Mapping[str, GwentDefinition], stream: Stream) -> Responder:
    """Fights for every round that its hand could still win, and stops as soon as the round is won."""

    def respond(request: Request, look: Callable[[], Json]) -> Answer:
        players = look()["players"]
        mine, theirs = players[request.seat], players[1 - request.seat]
        lead, hand = mine["strength"] - theirs["strength"], mine["hand"]
        if lead > 0 and theirs["passed"]:
            return PASS
        if lead + sum(cards[card_id].strength for card_id in hand) > 0:
            return ("play", stream.choice(hand))
        weather = [card_id for card_id in hand if cards[card_id].type == WEATHER]
        return ("play", stream.choice(weather)) if weather else PASS

    return respond
