"""How the pages under /play/ show a refusal."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cards.library.problems import Refused, listing
from cards.models.rows import sentence
from combat.models.saved_plays import SavedPlay


def report_refusal(request: HttpRequest, refusal: Refused) -> None:
    for line in listing(refusal.problems, 5):
        messages.error(request, sentence(line.removesuffix(".")))


def cannot_set_up(request: HttpRequest, saved: SavedPlay, refusal: Refused) -> HttpResponse:
    """A redirect to the lobby, with messages that say why the saved fight or run cannot be opened."""
    messages.error(request, f"“{saved}” is kept, but today's rules cannot set it up:")
    report_refusal(request, refusal)
    return redirect("combat:lobby")
