"""`{% examples_offer %}`: the home page's ways to start on a new site, or its offer to remove the examples."""

from collections.abc import Callable
from typing import Any

from django import template
from django.contrib.auth.models import User

from cards.admin.pages import permissions_for
from cards.library.problems import Refused
from cards.library.rulebook import rulebook_for
from cards.library.rulebook.declarations import DECKBUILDER
from cards.models import Card, Library
from cards.store import Plan
from combat.content.example_game import plan_example_game
from combat.content.examples import has_own_cards, plan_removal, takes_the_last_fight

register = template.Library()


@register.inclusion_tag("admin/combat/examples_offer.html", takes_context=True)
def examples_offer(context: template.Context) -> dict[str, Any]:
    user = context["request"].user
    if not user.has_perm("cards.delete_card"):
        return {}
    if has_own_cards():
        return _removals(user)
    return {
        "is_new": True,
        "has_cards": Card.objects.exists(),
        "is_deckbuilder": Library.current().rulebook == rulebook_for(DECKBUILDER),
        "game": _offered(plan_example_game, user),
    }


def _removals(user: User) -> dict[str, Plan | None]:
    """The removals to offer. There is none once only the fights are left and the team has no other to play in."""
    plan = _offered(plan_removal, user)
    if not (plan and takes_the_last_fight(plan)):
        return {"plan": plan}
    keeping_fights = _offered(lambda: plan_removal(keep_fights=True), user)
    return {"plan": plan, "keeping_fights": keeping_fights} if keeping_fights else {}


def _offered(make_plan: Callable[[], Plan], user: User) -> Plan | None:
    """The plan, if it is possible and the user may apply it."""
    try:
        plan = make_plan()
    except Refused:
        return None
    return plan if plan and user.has_perms(permissions_for(plan)) else None
