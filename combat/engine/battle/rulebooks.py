"""A battle under a library's own rulebook: the copy that it keeps, and what it cannot play."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar, cast

from cards.library import CardDefinition, CardService, EffectDefinition
from cards.library.rulebook import Rulebook
from cards.library.scripts import Kind

from ..upgrades import find_card
from .setup import BattleSetup

S = TypeVar("S")


def under(rulebook: Rulebook, setup: S, library: CardService[Any]) -> S:
    """The setup with its own copy of the rulebook, and without private fields. Only a battle has either."""
    if not isinstance(setup, BattleSetup):
        return setup
    deck = tuple(map(rulebook.for_the_game, setup.deck))
    kept = replace(setup, deck=deck, extras=(), rulebook=None if rulebook.public.is_format else rulebook.public)
    return cast("S", with_named_cards(kept, library, rulebook)) if kept.is_scripted else kept


def with_named_cards(setup: BattleSetup, library: CardService[Any], rulebook: Rulebook | None = None) -> BattleSetup:
    """The setup with those of the library's cards that its scripts can name and that it lacks."""
    return replace(setup, extras=(*setup.extras, *map((rulebook or setup.rules).for_the_game, _extras(setup, library))))


def _extras(setup: BattleSetup, library: CardService[Any]) -> list[CardDefinition]:
    """The cards outside the deck that the fight's scripts can name, and those that their scripts can, and so on."""
    moves = (move for enemy in setup.roster for move in enemy.moves)
    effects = (effect for move in moves for effect in move.all_effects)
    wanted = [card_id for script in setup.scripts for card_id in script.cards]
    wanted += (card_id for effect in effects for card_id in _named_by_effect(effect, setup.rules))
    upgrades = any("upgrade" in script.calls for script in setup.scripts)
    wanted += (card_id for card in setup.cards.values() for card_id in _named_by(card, setup.rules, upgrades))
    seen, found = {"", *setup.cards}, {}
    while wanted:
        if (card_id := wanted.pop()) not in seen:
            seen.add(card_id)
            if card := find_card(library, card_id):
                found[card.id] = card
                wanted += _named_by(card, setup.rules, upgrades)
    return [found[card_id] for card_id in sorted(found.keys() - setup.cards.keys())]


def _named_by(card: CardDefinition, rules: Rulebook, upgrades: bool) -> Iterator[str]:
    for key, (kind, default) in rules.mechanics.fields.items():
        if kind is Kind.CARD_ID:
            yield card.fields.get(key) or default
    for effect in card.effects:
        yield from _named_by_effect(effect, rules)
    if upgrades and card.upgrade:
        yield f"{card.id}+"


def _named_by_effect(effect: EffectDefinition, rules: Rulebook) -> Iterator[str]:
    if scripts := rules.mechanics.effects.get(effect.type):
        for key, (kind, default) in scripts.parameters.items():
            if kind is Kind.CARD_ID:
                yield effect.params.get(key) or default


def skipped_effects(card: CardDefinition, rulebook: Rulebook | None) -> list[str]:
    """The types of the card's effects that the engine cannot play. With any, the card is not simulated."""
    if rulebook is None:
        return []
    return list(dict.fromkeys(effect.type for effect in card.effects if not rulebook.simulates(effect)))
