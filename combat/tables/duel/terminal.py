"""A duel as lines of text."""

from collections.abc import Iterator

from cards.library.definitions import label
from cards.library.duel import DuelDefinition
from combat.engine import Answer
from combat.engine.duel.moves import power

from ..table import Scene
from .board import board, end_label, names


def lines(scene: Scene) -> Iterator[str]:
    table = board(scene)
    for side in (table["theirs"], table["mine"]):
        piles = f"hand {side['hand_size']}, deck {side['deck_size']}, discards {len(side['discard'])}"
        yield f"{side['name']}: damage {side['damage_count']} of {table['fatal']}, {piles}"
        field = (_card(slot["card"]) + (" [attacked]" if slot["spent"] else "") for slot in side["field"])
        yield f"  Field: {', '.join(field) or 'empty'}"
    yield f"  Hand: {', '.join(_card(held['card']) for held in table['hand']) or 'empty'}"
    if scene.request:
        yield f"{scene.request.kind.capitalize()} phase."


def _card(card: DuelDefinition) -> str:
    return f"{card.name} ({card.level} {'/'.join(map(label, card.elements))})"


def describe(scene: Scene, answer: Answer) -> str:
    match answer:
        case ("place", card_id, ()):
            return f"Place {scene.cards[card_id].name}"
        case ("place", card_id, fused):
            return f"Fuse {names(scene, fused)} into {scene.cards[card_id].name}"
        case ("attack", attackers, None):
            return f"Strike the deck with {names(scene, attackers)}"
        case ("attack", attackers, target):
            odds = f"{power(scene.cards, attackers, target)} against {scene.cards[target].level}"
            return f"Attack {scene.cards[target].name} with {names(scene, attackers)} ({odds})"
    return end_label(scene)
