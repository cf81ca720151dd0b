"""Which cards the lab weighs when it is asked about a set."""

from cards.library.problems import Refused, show
from cards.library.shapes import SHAPES
from cards.library.values import suggest
from cards.store import DatabaseCards, all_cards


def cards_in_set(ruleset: str, name: str) -> list[str]:
    """The ids of the set's cards. A new set is mostly drafts, so those count too, unless they have no effects yet."""
    cards = all_cards(ruleset)
    members = [stored.card.id for stored in cards if name and stored.card_set.casefold() == name.casefold()]
    if not members:
        names = tuple(dict.fromkeys(stored.card_set for stored in cards if stored.card_set))
        hint = f". {suggest(name[:60], names)}" if names else ""
        raise Refused(f"no {SHAPES[ruleset].label} card is in the set {show(name)}{hint}")
    playable = {card.id for card in DatabaseCards(ruleset, drafts=True).get_all_cards()}
    if playable.isdisjoint(members):
        raise Refused(f"the set {show(name)} has only drafts without effects")
    return [card_id for card_id in members if card_id in playable]
