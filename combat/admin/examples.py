"""Remove the examples, or replace them with the example game."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from cards.admin.pages import confirm_plan, page, permission, require
from cards.library.problems import Refused
from cards.models import Card, Source
from cards.store import Plan
from combat.content.example_game import plan_offered_game
from combat.content.examples import has_own_cards, plan_removal

_ABOUT = (
    "This removes the cards, enemies, decks and encounters that came with the site. "
    "Those that you have edited, and those that your own content uses, stay. It can be undone."
)
_ABOUT_KEEPING_FIGHTS = (
    "This removes the examples that came with the site, apart from the battle's enemies, decks, encounters and "
    "campaigns, and the cards that they use. Those that you have edited or use stay too. It can be undone."
)
_ABOUT_THE_GAME = (
    "This switches the library to the deckbuilder rulebook, and replaces the starter battle cards, enemies, decks and "
    "encounters with a small game that uses it. Those that you have edited or use stay. It can be undone."
)


def game_view(request: HttpRequest) -> HttpResponse:
    require(request, permission("add", Card))
    title = "Load the example game"
    return confirm_plan(
        request,
        plan_offered_game,
        lambda outcome: page(request, Card, "confirm.html", title, about=_ABOUT_THE_GAME, verb=title, **outcome),
        Source.EXAMPLES,
        "",
        then=lambda change: reverse("admin:index"),
    )


def remove_view(request: HttpRequest) -> HttpResponse:
    require(request, permission("delete", Card))
    keep_fights = request.GET.get("keep") == "fights"
    title = "Remove all but the fights" if keep_fights else "Remove the examples"
    about = _ABOUT_KEEPING_FIGHTS if keep_fights else _ABOUT
    return confirm_plan(
        request,
        lambda: _plan(keep_fights),
        lambda outcome: page(request, Card, "confirm.html", title, about=about, verb=title, **outcome),
        Source.BULK,
        "remove the examples",
        then=lambda change: reverse("admin:index"),
    )


def _plan(keep_fights: bool) -> Plan:
    if not has_own_cards():
        raise Refused("the site has no cards but the examples: add or import some of your own first")
    return plan_removal(keep_fights=keep_fights)
