"""A card's form as it stands in the browser: the card that it would save, and what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, QueryDict

from cards.library.text import rewrite_text
from cards.models import BaseCard, Card, Library, Stored


@dataclass
class Note:
    """An error or a warning, with the name of the input that it is about."""

    message: str
    input: str = ""
    label: str = ""
    #: Text for that input which would settle it.
    fix: str = ""


@dataclass
class Unsaved:
    #: The card as typed. Where there are errors, a value may be missing or still be the saved one.
    stored: Stored
    saved: Stored | None
    errors: list[Note] = field(default_factory=list)
    #: The text that a new card's blank descriptions get, by input.
    written: dict[str, str] = field(default_factory=dict)

    @property
    def card(self) -> Any:
        return self.stored.card


def unsaved_card(request: HttpRequest, model: type[BaseCard], pk: int | None) -> Unsaved:
    """Runs the admin's own form and formsets over the POST, and saves nothing. The caller checks permissions."""
    data = request.POST.copy()
    data["_preview"] = "1"
    unsaved = _read(request, model, pk, data)
    written = {name: text for name, text in rules_texts(unsaved.card).items() if not data.get(name, "").strip()}
    upgrade = getattr(unsaved.card, "upgrade", None)
    if upgrade and upgrade.effects is None:
        written.pop("upgrade_description", None)  # It has the card's effects, and so the card's text.
    if pk is None and written:
        for name, text in written.items():
            data[name] = text
        unsaved = _read(request, model, pk, data)
        unsaved.written = written
    return unsaved


def sides(card: Any) -> dict[str, Any]:
    """A battle card and its upgrade, by the input that holds the description of each."""
    found = {"description": card, "upgrade_description": card.upgraded() if getattr(card, "upgrade", None) else None}
    return {name: side for name, side in found.items() if getattr(side, "effects", None)}


def rules_texts(card: Any) -> dict[str, str]:
    rulebook = Library.current().rulebook
    if rulebook.layout and not rulebook.layout.has("description"):
        return {}
    return {
        name: rewrite_text(side.description, side.effects, side.target, rulebook) for name, side in sides(card).items()
    }


def _read(request: HttpRequest, model: type[BaseCard], pk: int | None, data: QueryDict) -> Unsaved:
    model_admin: Any = admin.site.get_model_admin(model)
    row = model.objects.filter(pk=pk).first()
    form = model_admin.get_form(request, row)(data, instance=row)
    errors = list(_notes(form, ""))
    effects = []
    for formset_class, inline in model_admin.get_formsets_with_inlines(request, row):
        formset = formset_class(data, instance=form.instance, prefix=formset_class.get_default_prefix())
        label = inline.verbose_name_plural.capitalize()
        errors += (Note(message, label=label) for message in formset.non_form_errors())
        for number, effect_form in enumerate(formset.rows, 1):
            errors += _notes(effect_form, f"{label[:-1]} {number}")
        effects.append(formset.effects)
    values = form.instance.row()
    card = Card.define(values, *effects) if model is Card else model.define(values)
    return Unsaved(model.stored_from(values, card), form.saved, errors)


def _notes(form: Any, label: str) -> Iterator[Note]:
    for name, messages in form.errors.items():
        input_name, title = "", label
        if name in form.fields:
            side = "Upgrade " if name.startswith("upgrade_") else ""
            input_name, title = form[name].html_name, f"{label} {side}{form[name].label}"
        yield from (Note(message, input_name, title.strip().capitalize()) for message in messages)
