"""Tags for boards, and the Playtest button of a card's form."""

import json
from typing import Any

from django import template
from django.utils.html import format_html

from cards.models import BaseCard
from cards.templatetags.card_face import EMBLEMS
from combat.engine import Answer
from combat.models import CombatSession, Encounter

register = template.Library()


@register.filter
def action(answer: Answer) -> str:
    """The value of a board's button named `action`."""
    return json.dumps(answer)


@register.simple_tag
def icon(name: str) -> str:
    """The emblem that card faces use for an effect, row or element."""
    return format_html(
        '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', EMBLEMS.get(name, "")
    )


@register.inclusion_tag("combat/playtest_tools.html", takes_context=True)
def playtest_tools(context: template.Context, card: object) -> dict[str, Any]:
    if not isinstance(card, BaseCard) or context.get("editing_proposal"):  # A proposal's page has its own.
        return {}
    fights = CombatSession.objects.filter(player=context["request"].user, ruleset=card.shape.ruleset)
    return {
        # Read again: after a refused save, the form's instance holds the edits.
        "card": type(card).objects.filter(pk=card.pk).first(),
        "encounters": Encounter.objects.filter(ruleset=card.shape.ruleset),
        "latest": fights.values_list("encounter", flat=True).first(),
    }


@register.simple_tag
def encounters_of(ruleset: str = "") -> list[Encounter]:
    """Those of one ruleset, or of all."""
    return list(Encounter.objects.filter(ruleset=ruleset) if ruleset else Encounter.objects.all())
