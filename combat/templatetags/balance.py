"""The balance lab's panels on a card's form and on a release's page."""

from typing import Any

from django import template

from cards.library.shapes import SHAPES
from cards.models import Release
from combat.balance.benches import BENCHES
from combat.models import BalanceReport, Encounter
from combat.reports.studies import changes_in

register = template.Library()


@register.inclusion_tag("combat/lab/edit_tools.html", takes_context=True)
def edit_tools(context: template.Context) -> dict[str, Any]:
    card = context.get("original")
    if context["opts"].label != "cards.Card" or not context["has_change_permission" if card else "has_add_permission"]:
        return {}
    encounters = Encounter.objects.filter(ruleset="battle")
    may_tune = "combat.add_balancereport" in context["perms"]
    return {"offered": True, "card": card, "encounters": encounters, "may_tune": may_tune}


@register.inclusion_tag("combat/lab/release_tools.html", takes_context=True)
def release_tools(context: template.Context, release: Release) -> dict[str, Any]:
    BalanceReport.objects.fail_silent()
    changed = ((file.ruleset, len(changes_in(file))) for file in release.files.filter(ruleset__in=BENCHES))
    return {
        "perms": context["perms"],
        "release": release,
        "changed": [(ruleset, SHAPES[ruleset].label, cards) for ruleset, cards in changed if cards],
        "reports": BalanceReport.objects.filter(release=release.name).defer("result"),
    }
