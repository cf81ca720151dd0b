"""The faces that the deck editor fetches: of the rows that come into view, and of the cards that a search finds."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from cards.admin.bulk import NUMBERS
from cards.admin.pages import permission, require
from cards.library.problems import count
from cards.library.search import QueryError, find
from cards.models import MODELS, BaseCard
from cards.store.searching import catalogue
from combat.models import Deck

from .base import primary_keys

FOUND = 12
#: `deck-editor.js` asks for no more at once.
MOST_FACES = 60


def numbers_of(card: BaseCard) -> str:
    """The number that the deck's curve counts the card under, plain and then upgraded, such as "2 1"."""
    plain = getattr(card, NUMBERS[card.shape.ruleset])
    upgraded = getattr(card, "upgrade_cost", None)
    return f"{plain} {plain if upgraded is None else upgraded}"


def faces_view(request: HttpRequest) -> HttpResponse:
    if not (model := MODELS.get(request.GET.get("ruleset", "battle"))):
        raise Http404
    require(request, permission("view", Deck), permission("view", model))
    if asked := request.GET.getlist("card")[:MOST_FACES]:
        rows, status = list(model.objects.among(primary_keys(asked))), ""
    else:
        rows, status = _search(model, request.GET.get("q", ""))
    numbers = {row.pk: numbers_of(row) for row in rows}
    cards = [
        {"stored": stored, "numbers": numbers[stored.pk], "upgraded": _upgraded(stored.card)}
        for stored in model.objects.among(numbers).stored()
    ]
    return render(request, "admin/combat/deck/faces.html", {"cards": cards, "status": status})


def _search(model: type[BaseCard], query: str) -> tuple[list[BaseCard], str]:
    """The first cards that match, and a line that counts them or names the query's mistake."""
    found = model.objects.all()
    try:
        if query:
            found = found.among(find(query, catalogue(model.shape.ruleset)))
    except QueryError as mistake:
        return [], f"At position {mistake.start + 1}: {mistake.message}"
    total = found.count()
    status = f"The first {FOUND} of {total:,} cards." if total > FOUND else f"{count(total, 'card')} found."
    return list(found[:FOUND]), status


def _upgraded(card: Any) -> Any:
    return card.upgraded() if getattr(card, "upgrade", None) else None
