"""`{% examples_offer %}`: the home page's offer of the example game, or to remove the examples."""

from typing import Any

from django import template

from cards.admin.pages import permissions_for
from cards.library.problems import Refused
from combat.content.example_game import plan_example_game
from combat.content.examples import has_own_cards, plan_removal

register = template.Library()


@register.inclusion_tag("admin/combat/examples_offer.html", takes_context=True)
def examples_offer(context: template.Context) -> dict[str, Any]:
    user = context["request"].user
    if not user.has_perm("cards.delete_card"):
        return {}
    try:
        offer, plan = ("plan", plan_removal()) if has_own_cards() else ("game", plan_example_game())
    except Refused:
        return {}
    return {offer: plan} if plan and user.has_perms(permissions_for(plan)) else {}
