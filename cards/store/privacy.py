"""Private fields, sets and notes stay in the library: the game's files neither get them nor take them away."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cards.library import CardDefinition, Rulebook
from cards.library.shapes import Definition
from cards.models import Stored


def public_card(card: Definition, rulebook: Rulebook) -> Definition:
    return rulebook.for_the_game(card) if isinstance(card, CardDefinition) else card


def public_cards(cards: Sequence[Stored], rulebook: Rulebook) -> Sequence[Stored]:
    if not (rulebook.private_keys or any(stored.card_set or stored.notes for stored in cards)):
        return cards
    return [replace(stored, card=public_card(stored.card, rulebook), card_set="", notes="") for stored in cards]


def keeping_private(wanted: Iterable[Stored], current: Sequence[Stored], rulebook: Rulebook) -> list[Stored]:
    """The wanted cards, each with the private fields that it has now, unless it brings its own."""
    now = {stored.pk: stored.card for stored in current if isinstance(stored.card, CardDefinition)}
    kept = []
    for stored in wanted:
        had = now[stored.pk].fields.given if stored.pk in now and rulebook.private_keys else {}
        private = {key: had[key] for key in rulebook.private_keys & had.keys() if key not in stored.card.fields}
        if private:
            stored = replace(stored, card=replace(stored.card, fields=stored.card.fields.updated(private)))
        kept.append(stored)
    return kept


def keeping_sets_and_notes(wanted: Iterable[Stored], current: Sequence[Stored]) -> list[Stored]:
    """The wanted cards, each with the set and the notes that it has now."""
    now = {stored.pk: stored for stored in current}
    kept = []
    for stored in wanted:
        if present := now.get(stored.pk):
            stored = replace(stored, card_set=present.card_set, notes=present.notes)
        kept.append(stored)
    return kept


def as_imported(imported: Rulebook, present: Rulebook) -> Rulebook:
    """The rulebook that importing a file leads to. One without private fields keeps those of the present one.

    Such a file may be the API's or a release's, which never have them.
    """
    return imported if imported.private_keys else with_private_fields(imported, present)


def with_private_fields(released: Rulebook, present: Rulebook) -> Rulebook:
    """A rulebook that has left the site, with the private fields of the present one that it has no namesake of."""
    keys = {field.key.casefold() for field in released.whole.fields}
    fields = list(released.declared.fields)
    for place, field in enumerate(present.declared.fields):
        if field.private and field.key.casefold() not in keys:
            fields.insert(place, field)
    return released.changed(fields=tuple(fields))
