"""`{% used_in card %}`: the decks that hold a card, and whatever names it."""

from typing import Any

from django import template
from django.db.models import Sum

from cards.admin.pages import admin_url
from cards.library.problems import count
from cards.models import BaseCard
from cards.models.rulebook import LibraryRulebook
from cards.store.uses import Use, naming
from combat.models import Deck
from combat.models.decks import CARD_FIELDS

register = template.Library()
SHOWN = 30


@register.inclusion_tag("combat/used_in.html")
def used_in(card: object) -> dict[str, Any]:
    # Read again: after a refused save, the form's instance may have another id.
    if not isinstance(card, BaseCard) or not (saved := type(card).objects.filter(pk=card.pk).first()):
        return {}
    holding = Deck.objects.filter(**{f"entries__{CARD_FIELDS[card.shape.ruleset]}": saved})
    decks = holding.annotate(copies=Sum("entries__count")).order_by("pk").values_list("pk", "name", "copies")
    uses = [Use(Deck, pk, name, count(copies, "copy", "copies")) for pk, name, copies in decks]
    uses += naming(saved)
    return {"saved": True, "uses": [(use, _address(use)) for use in uses[:SHOWN]], "more": len(uses[SHOWN:])}


def _address(use: Use) -> str:
    if use.model is LibraryRulebook:
        return admin_url(use.model, "changelist")
    return admin_url(use.model, "change", use.pk)
