"""The panel on a card's form that shows its worth as it is typed."""

from typing import Any

from django import template

from combat.admin.live import WORDS
from combat.models import Encounter

register = template.Library()


@register.inclusion_tag("combat/lab/live_worth.html", takes_context=True)
def live_worth(context: template.Context) -> dict[str, Any]:
    return {
        "card": context.get("original"),
        "ruleset": context["opts"].model.shape.ruleset,
        "has_encounters": Encounter.objects.filter(ruleset="battle").exists(),
        "may_edit": context["may_edit"],
        "may_report": context["request"].user.has_perm("combat.add_balancereport"),
        "words": WORDS,
    }
