"""The duel's own bot."""

from collections.abc import Callable, Sequence

from ..protocol import Answer, Json, Request, Responder
from ..streams import Stream
from .moves import END_PHASE, Cards, attacks, levels, without


def greedy_bot(cards: Cards, stream: Stream) -> Responder:
    """Builds the strongest field that it can this turn, then deals the most damage."""

    def respond(request: Request, look: Callable[[], Json]) -> Answer:
        moves = request.answers[:-1]
        if not moves:
            return END_PHASE
        if request.kind == "placement":
            # Trading one card for one of its level gains nothing, and brings the end of the deck nearer.
            useful = [move for move in moves if len(move[2]) != 1]
            return max(useful, key=lambda move: (not move[2], len(move[2])), default=END_PHASE)
        players = look()["players"]
        ready = without(players[request.seat]["field"], players[request.seat]["attacked"])
        return max(moves, key=lambda move: _harm(cards, move, ready, players[1 - request.seat]["field"]))

    return respond


def _harm(cards: Cards, attack: Answer, ready: Sequence[str], targets: Sequence[str]) -> tuple[int, int]:
    """The most damage that this attack and those after it can deal, then the most levels that they clear."""
    _, attackers, target = attack
    if target is None:
        return len(ready), 0
    ready, targets = without(ready, attackers), without(targets, [target])
    later = (_harm(cards, follow, ready, targets) for follow in attacks(cards, ready, targets))
    damage, cleared = max(later, default=(0, 0))
    return damage + 1, cleared + levels(cards, [target])
