"""The request that a card's form makes as its designer types."""

from dataclasses import replace
from functools import partial

from django import forms
from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from cards.admin.pages import permission, require
from cards.admin.unsaved import Unsaved, unsaved_card
from cards.library import CardDefinition
from cards.library.problems import Refused
from cards.models import Card, Library
from cards.models.rows import sentence
from combat.engine import Json
from combat.engine.kernel.native.library import library
from combat.reports import live, live_chart

#: The inputs that no fight can see. Typing in one asks nothing, and an error in one holds nothing up.
WORDS = (
    *("name", "game_id", "description", "lore", "texture_path", "artwork", "upload"),
    *("upgrade_name", "upgrade_description", "card_set", "notes", "_reason"),
)
#: What the form does next: asks for more, does so with its clock stopped, waits, offers to go on, or nothing.
MORE, PREPARING, COMPILING, CUT_SHORT, DONE = "more", "preparing", "compiling", "cut short", "done"


class Asking(forms.Form):
    form = forms.CharField(max_length=64, required=False)
    edit = forms.IntegerField(min_value=0, required=False)
    age = forms.FloatField(min_value=0, required=False)


@require_http_methods(["GET", "POST"])
def answer(request: HttpRequest) -> HttpResponse:
    """A POST is about the card as typed, and a GET about the saved one, which is all that a viewer has."""
    row = admin.site.get_model_admin(Card).get_object(request, request.GET.get("card", ""))
    is_typed = request.method == "POST"
    editing = "change" if row else "add"
    require(request, permission(editing if is_typed else "view", Card))
    if not (asking := Asking(request.GET)).is_valid():
        return HttpResponseBadRequest("`edit` and `age` must be numbers from 0 up, and `form` a short text.")
    if not (is_typed or row):
        raise Http404
    asked = asking.cleaned_data
    read = partial(_cards, request, row.pk if row else None)
    question = live.Question(read, f"{request.user.pk} {asked['form']}", asked["edit"] or 0, asked["age"] or 0)
    try:
        state, context = _respond(question)
    except Refused as refusal:
        state, context = DONE, {"problem": sentence(str(refusal))}
    has_news = state != MORE or context["lines"]
    html = render_to_string("combat/lab/live_answer.html", context | {"state": state}) if has_news else None
    return JsonResponse({"state": state, "html": html, "fights": context.get("fights", 0)})


def _cards(request: HttpRequest, pk: int | None) -> tuple[CardDefinition, CardDefinition | None]:
    """The card to weigh, and its saved version. Refuses one that cannot be played yet."""
    if request.method == "POST":
        unsaved = unsaved_card(request, Card, pk)
    elif pk and (stored := next(iter(Card.objects.filter(pk=pk).stored()), None)):
        unsaved = Unsaved(stored, stored)
    else:
        raise Refused("this card has been deleted")
    if not (unsaved.card.effects or unsaved.saved or unsaved.card.name):
        raise Refused("give the card an effect, and its worth shows here")
    # An effect with an error is left off the card, so a card without effects may still have some on its form.
    has_effects = unsaved.card.effects or any(note.input.startswith("effects-") for note in unsaved.errors)
    if any(note.input not in WORDS for note in unsaved.errors) and has_effects:
        raise Refused("its worth shows here once the card's errors are mended")
    if not unsaved.card.effects and (unsaved.errors or not Library.current().rulebook.allows("no_effects")):
        raise Refused("give the card an effect, and its worth shows here")
    return replace(unsaved.card, id=unsaved.card.id or "new card"), unsaved.saved.card if unsaved.saved else None


def _respond(question: live.Question) -> tuple[str, Json]:
    if not library().load():
        if obstacle := library().obstacle:
            raise Refused(f"the bots run uncompiled here ({obstacle}), which is too slow to weigh a card as you type")
        library().warm()
        return COMPILING, {"problem": "The bots are being compiled, which happens only once. The worth follows."}
    found = live.answer(question)
    return _state(found), live_chart.present(found)


def _state(found: live.Answer) -> str:
    if found.is_finished:
        return DONE
    if found.is_cut_short:
        return CUT_SHORT
    return PREPARING if found.sized or found.awaits_peers else MORE
