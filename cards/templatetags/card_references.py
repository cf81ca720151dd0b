"""`{% deletion_warnings cards %}`: which other cards name the ones that are about to be deleted."""

from collections.abc import Iterable

from django import template

from cards import store
from cards.library.problems import listing
from cards.library.shapes import BATTLE
from cards.models import KINDS, Card, Edit
from cards.store.references import removal_warnings

register = template.Library()


@register.simple_tag
def deletion_warnings(cards: Card | Iterable[Card]) -> list[str]:
    pks = [cards.pk] if isinstance(cards, Card) else [row.pk for row in cards]
    removals = [Edit(stored, None) for stored in KINDS[BATTLE.ruleset].stored(pks)]
    return listing(removal_warnings(store.Plan(BATTLE.ruleset, removals)))
