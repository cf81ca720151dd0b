"""The two requests behind “What does this edit do?”."""

from django.contrib import admin
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from cards.admin.pages import permission, require
from cards.admin.unsaved import unsaved_card
from cards.library.problems import Refused
from cards.models import Card, Library
from cards.models.rows import sentence
from combat.engine import Json
from combat.reports import edit_trials


@require_POST
def answer(request: HttpRequest) -> HttpResponse:
    cards = admin.site.get_model_admin(Card)
    row = cards.get_object(request, request.GET.get("card", ""))
    require(request, permission("change" if row else "add", Card))
    unsaved = unsaved_card(request, Card, row.pk if row else None)
    context: Json = {}
    if unsaved.errors:
        context["problem"] = "Fix the card's errors first."
    elif not (unsaved.card.effects or Library.current().rulebook.allows("no_effects")):
        context["problem"] = "Give the card an effect first."
    else:
        saved, encounter = unsaved.saved, request.POST.get("trial_encounter") or None
        try:
            context["answers"] = edit_trials.answers(saved.card if saved else None, unsaved.card, encounter)
        except Refused as refusal:
            context["problem"] = sentence(str(refusal))
    return render(request, "combat/lab/edit_answer.html", context)


def fight(request: HttpRequest) -> HttpResponse:
    require(request, permission("view", Card))
    try:
        context = edit_trials.both_fights(request.GET.get("pair", ""))
    except BadSignature as error:
        raise Http404 from error
    except Refused as refusal:
        context = {"problem": sentence(f"this fight can no longer be played: {refusal}")}
    context |= admin.site.each_context(request) | {"title": "One fight, both ways"}
    return render(request, "admin/combat/balancereport/fight.html", context)
