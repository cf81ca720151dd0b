"""What the two-player tables share."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from cards.library.problems import Refused
from cards.library.shapes import shape_of
from combat.engine import RULESETS, Json
from combat.engine.matches import MatchSetup
from combat.models import Encounter

from .table import Scene


def setup(encounter: Encounter) -> MatchSetup[Any]:
    if encounter.opponent_deck is None:
        raise Refused(f"the encounter {encounter} needs an opponent's deck")
    return MatchSetup((encounter.deck.cards(), encounter.opponent_deck.cards()))


def feature(setup: MatchSetup[Any] | None, card: Any) -> tuple[MatchSetup[Any], str]:
    if setup is None:
        shape = shape_of(card)
        size = RULESETS[shape.ruleset].deck_size
        raise Refused(
            f"to playtest a {shape.label} card, first add two decks of {size} and an encounter that pairs them"
        )
    (mine, theirs), notice = setup.decks, ""
    if card not in mine:
        most = Counter(mine).most_common(1)[0][0]
        place = mine.index(most)
        mine = (*mine[:place], card, *mine[place + 1 :])
        notice = f"{card.name} takes the place of one {most.name}."
    return replace(setup, decks=(mine, theirs), opening=(card.id,)), notice


def sides(scene: Scene) -> tuple[Json, Json]:
    """The seat's own side, then the other."""
    players = [
        player | {"seat": seat, "to_move": seat == scene.view["turn"] and not scene.view["result"]}
        for seat, player in enumerate(scene.view["players"])
    ]
    return players[scene.seat], players[1 - scene.seat]


def pile(scene: Scene, card_ids: Iterable[str]) -> list[Json]:
    return [{"card": scene.cards[card_id], "copies": copies} for card_id, copies in Counter(card_ids).items()]


def just_arrived(scene: Scene, kind: str, seat: int, card_ids: list[str]) -> list[bool]:
    """Which of these cards came there through an event of that kind in the news. New cards go last."""
    news = Counter(event.data["card"] for event in scene.news if (event.kind, event.data.get("seat")) == (kind, seat))
    return [card_ids[place:].count(card_id) <= news[card_id] for place, card_id in enumerate(card_ids)]
