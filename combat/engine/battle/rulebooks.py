"""A battle under a library's own rulebook: the copy that it keeps, and what it cannot play."""

from dataclasses import replace
from typing import Any, TypeVar

from cards.library import CardDefinition, CardService
from cards.library.rulebook import Rulebook

from .setup import BattleSetup

S = TypeVar("S")


def under(rulebook: Rulebook, setup: S, library: CardService[Any]) -> S:
    """The setup with its own copy of the rulebook, and without private fields. Only a battle has either."""
    if not isinstance(setup, BattleSetup):
        return setup
    deck = tuple(map(rulebook.for_the_game, setup.deck))
    return replace(setup, deck=deck, rulebook=None if rulebook.public.is_format else rulebook.public)


def skipped_effects(card: CardDefinition, rulebook: Rulebook | None) -> list[str]:
    """The types of the card's effects that the engine cannot play. With any, the card is not simulated."""
    if rulebook is None:
        return []
    return list(dict.fromkeys(effect.type for effect in card.effects if not rulebook.simulates(effect)))
