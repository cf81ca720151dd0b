"""The search key `deck`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from cards.library.search import Key, Kind
from combat.models import Deck, DeckEntry
from combat.models.decks import CARD_FIELDS


def deck_keys(ruleset: str) -> Iterator[Key]:
    names = dict(Deck.objects.filter(ruleset=ruleset).values_list("key", "name"))
    decks = cache(lambda: _decks_by_card(ruleset))
    yield Key("deck", Kind.CHOICE, lambda stored: tuple(decks().get(stored.pk, ())), title="Decks", choices=names)


def public_deck_keys(ruleset: str) -> Iterator[Key]:
    """The API's key. It knows only decks with a published card, and lists none with a draft, lest it leak a new set."""
    entries = DeckEntry.objects.filter(deck__ruleset=ruleset).order_by()
    held = set(entries.values_list("deck__key", f"{CARD_FIELDS[ruleset]}__draft").distinct())
    for key in deck_keys(ruleset):
        known = {deck: name for deck, name in key.choices.items() if (deck, False) in held}
        yield replace(key, choices=known, unlisted={deck for deck, draft in held if draft})


def _decks_by_card(ruleset: str) -> dict[int, list[str]]:
    entries = DeckEntry.objects.filter(deck__ruleset=ruleset).order_by("deck__key")
    found = defaultdict(list)
    for card, deck in entries.values_list(CARD_FIELDS[ruleset], "deck__key").distinct():
        found[card].append(deck)
    return found
