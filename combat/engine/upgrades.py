"""In a fight, a card's upgraded form is a card of its own, whose id ends in `+`."""

from dataclasses import replace
from typing import Any
from zlib import crc32

from cards.library import CardDefinition, CardService, limits


def upgraded_form(card: CardDefinition, library: CardService[Any]) -> CardDefinition:
    """The upgrade, under an id that no card of the library has. A card without an upgrade stays as it is.

    An upgrade without a name of its own has the card's and a `+`, so that logs and reports tell the two apart.
    """
    if card.upgrade is None:
        return card
    key = f"{card.id}+"
    while len(key) > limits.NAME or library.get_card(key):
        key = f"{card.id[: limits.NAME - 10]}~{crc32(key.encode()):08x}+"
    return replace(card.upgraded(), id=key, name=card.upgrade.name or f"{card.name[: limits.NAME - 1]}+")


def find_card(library: CardService[Any], card_id: str) -> Any:
    """The card with that id; failing that, for `strike+`, the upgrade of `strike`; else None."""
    if (card := library.get_card(card_id)) or not card_id.endswith("+"):
        return card
    base = library.get_card(card_id[:-1])
    return upgraded_form(base, library) if isinstance(base, CardDefinition) and base.upgrade else None
