"""The actions that publish many cards, make drafts of them, move them to a set or write their text."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from cards import store
from cards.library.problems import count
from cards.library.text.blanks import with_blanks_written
from cards.models import Library, Source, Stored

from ..bulk import selection_page
from ..pages import confirm_plan
from .inputs import SetField


def _confirm(
    request: HttpRequest, queryset: Any, edited: Callable[[Stored], Stored], title: str, note: str, form: Any = None
) -> HttpResponse:
    """Previews and applies one edit to each selected card. With a form, that must be valid first."""
    model, pks = queryset.model, set(queryset.values_list("pk", flat=True))

    def show(outcome: Any) -> HttpResponse:
        return selection_page(request, model, title.format(cards=count(len(pks), "card")), form, outcome)

    def make_plan() -> store.Plan:
        current = model.objects.stored()
        wanted = [edited(stored) if stored.pk in pks else stored for stored in current]
        return store.Plan.between(model.shape.ruleset, current, wanted)

    if form is not None and not form.is_valid():
        return show({})
    return confirm_plan(request, make_plan, show, Source.BULK, note)


@admin.action(description="Publish selected %(verbose_name_plural)s…", permissions=["change"])
def publish(model_admin: Any, request: HttpRequest, queryset: Any) -> HttpResponse:
    return _confirm(request, queryset, lambda stored: replace(stored, draft=False), "Publish {cards}", "publish")


@admin.action(description="Make drafts of selected %(verbose_name_plural)s…", permissions=["change"])
def make_drafts(model_admin: Any, request: HttpRequest, queryset: Any) -> HttpResponse:
    title = "Make drafts of {cards}"
    return _confirm(request, queryset, lambda stored: replace(stored, draft=True), title, "make drafts")


@admin.action(description="Move selected %(verbose_name_plural)s to a set…", permissions=["change"])
def move_to_set(model_admin: Any, request: HttpRequest, queryset: Any) -> HttpResponse:
    form = forms.Form(request.POST if "filled" in request.POST else None)
    form.fields["card_set"] = SetField(queryset.model, "A new name starts a set. Blank takes them out of theirs.")
    name = form.cleaned_data["card_set"] if form.is_valid() else ""
    note = f"move to the set {name}" if name else "take out of their set"
    return _confirm(request, queryset, lambda s: replace(s, card_set=name), "Move {cards} to a set", note, form)


@admin.action(description="Write the blank descriptions of selected %(verbose_name_plural)s…", permissions=["change"])
def write_descriptions(model_admin: Any, request: HttpRequest, queryset: Any) -> HttpResponse:
    rulebook = Library.current().rulebook

    def written(stored: Stored) -> Stored:
        return replace(stored, card=with_blanks_written(stored.card, rulebook))

    return _confirm(request, queryset, written, "Write the blank descriptions of {cards}", "write blank descriptions")
