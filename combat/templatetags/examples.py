"""`{% examples_offer %}`: the home page's offer to remove the examples."""

from typing import Any

from django import template

from cards.admin.pages import permissions_for
from combat.content.examples import has_own_cards, plan_removal

register = template.Library()


@register.inclusion_tag("admin/combat/examples_offer.html", takes_context=True)
def examples_offer(context: template.Context) -> dict[str, Any]:
    user = context["request"].user
    if not user.has_perm("cards.delete_card") or not has_own_cards():
        return {}
    plan = plan_removal()
    return {"plan": plan} if plan and user.has_perms(permissions_for(plan)) else {}
