"""The pages that add, edit, remove, bring back and reorder the things in a rulebook."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from cards.library import Rulebook
from cards.library.definitions import TARGETS
from cards.library.rulebook.sections import ALLOW, ORDERED, Section
from cards.library.rulebook.sentences import NAMES
from cards.models import Library
from cards.models.rulebook import LibraryRulebook

from ..pages import admin_url
from .forms import FORMS
from .reading import rulebook_page
from .sample import suggested_cards
from .saving import lock_for, save


def add_view(request: HttpRequest, section: Section) -> HttpResponse:
    return _form_view(request, section, None)


def edit_view(request: HttpRequest, section: Section) -> HttpResponse:
    return _form_view(request, section, request.GET.get("name", ""))


def _form_view(request: HttpRequest, section: Section, name: str | None) -> HttpResponse:
    if section not in FORMS:
        raise Http404
    with lock_for(request):
        posted = request.POST if request.method == "POST" else None
        form = FORMS[section](posted, section, Library.current().rulebook, name)
        if name is not None and form.old is None and posted is None:
            return _gone(request, section, name)

        def show(outcome: Mapping[str, Any]) -> HttpResponse:
            title = f"Edit the {section.noun} {name}" if form.old_name else f"New {section.noun}"
            context = {**form.context(section.noun), "names": NAMES, "targets": TARGETS}
            context |= {"subject": section.key, "suggested": suggested_cards}
            return rulebook_page(request, "form.html", title, section=section, **context, **outcome)

        if posted is None or form.has_clash():
            return show({})
        if (rulebook := form.result()) is None:
            return show({"invalid": True})
        new_name = form.cleaned_data[form.name_input]
        if not form.old_name:
            note = f"add {section.noun} {new_name}"
        elif new_name == name:
            note = f"edit {section.noun} {name}"
        else:
            note = f"rename {section.noun} {name} to {new_name}"
        return save(request, rulebook, note, show, renames=form.renames(), anchor=section.key)


def remove_view(request: HttpRequest, section: Section) -> HttpResponse:
    with lock_for(request):
        rulebook, name = Library.current().rulebook, request.GET.get("name", "")
        if name not in section.known(rulebook):
            return _gone(request, section, name)
        verb = "Forbid" if section is ALLOW else "Remove"
        return _confirm(request, section, name, section.remove(rulebook, name), verb, ask=True)


def bring_in_view(request: HttpRequest, section: Section) -> HttpResponse:
    with lock_for(request):
        rulebook, name = Library.current().rulebook, request.GET.get("name", "")
        if name not in (*section.absent(rulebook), *section.inherited(rulebook)):
            return redirect(admin_url(LibraryRulebook, "changelist"))
        if section is ALLOW:
            verb, ask = "Allow", False
        elif name in section.known(rulebook):  # The team's own edits to it would go.
            verb, ask = "Reset", True
        else:
            verb, ask = "Bring back", False
        return _confirm(request, section, name, section.bring_in(rulebook, name), verb, ask=ask)


@require_POST
def move_view(request: HttpRequest, section: Section) -> HttpResponse:
    if section not in ORDERED:
        raise Http404
    with lock_for(request):
        rulebook, name = Library.current().rulebook, request.GET.get("name", "")
        if name not in section.known(rulebook):
            return _gone(request, section, name)
        places = -1 if request.GET.get("to") == "up" else 1
        return _confirm(request, section, name, section.move(rulebook, name, places), "Move", ask=False)


def _confirm(
    request: HttpRequest, section: Section, name: str, rulebook: Rulebook, verb: str, *, ask: bool
) -> HttpResponse:
    what = name if section is ALLOW else f"the {section.noun} {name}"

    def show(outcome: Mapping[str, Any]) -> HttpResponse:
        return rulebook_page(request, "confirm.html", f"{verb} {what}", verb=verb, **outcome)

    return save(request, rulebook, f"{verb.lower()} {what}", show, ask=ask, anchor=section.key)


def _gone(request: HttpRequest, section: Section, name: str) -> HttpResponse:
    messages.warning(request, f"The rulebook has no {section.noun} “{name}”. Somebody may have renamed or removed it.")
    return redirect(admin_url(LibraryRulebook, "changelist"))
