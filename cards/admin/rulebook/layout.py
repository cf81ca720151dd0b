"""The pages that correct a learnt layout, and confirm a guessed effect type or status."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from cards import store
from cards.library.learning import Corrections
from cards.library.problems import Refused
from cards.library.rulebook.sections import Section
from cards.models import Library, Source
from cards.models.rulebook import LibraryRulebook
from cards.store.relearning import plan_relearning
from cards.store.rulebook import plan_rulebook
from cards.web.parameters import values_under

from ..pages import admin_url, confirm_plan
from ..proposing import is_proposing, save_as_proposal
from .reading import rulebook_page


def layout_view(request: HttpRequest) -> HttpResponse:
    answers = values_under(request.POST, "guess-")
    found: dict[str, Any] = {}

    def make_plan() -> store.Plan:
        plan, learnt = plan_relearning(Corrections(guesses=answers))
        found["lessons"] = [(lesson, "") for lesson in learnt.lessons]
        return plan

    def show(outcome: Mapping[str, Any]) -> HttpResponse:
        return rulebook_page(request, "layout.html", "File layout", **found, **outcome)

    overview = admin_url(LibraryRulebook, "changelist")
    return confirm_plan(request, make_plan, show, Source.RULEBOOK, "correct the layout", then=lambda change: overview)


@require_POST
def confirm_view(request: HttpRequest, section: Section) -> HttpResponse:
    name = request.GET.get("name", "")
    back = "admin:index" if request.GET.get("from") == "home" else admin_url(LibraryRulebook, "changelist")
    note = f"confirm {section.noun} {name}"
    try:
        with store.change(request.user, Source.RULEBOOK, note) as change:
            rulebook = Library.current().rulebook
            declared: Any = section.known(rulebook).get(name)
            if getattr(declared, "guess", False):
                plan = plan_rulebook(section.declare(rulebook, replace(declared, guess=False), name))
                if is_proposing(request):
                    return save_as_proposal(request, plan, Source.RULEBOOK, note)
                change.apply(plan)
    except Refused as refusal:  # Any change to the rulebook checks every card, and a script may have left a bad one.
        messages.error(request, f"Not confirmed: {refusal}")
    return redirect(back)
