"""The panel beside an effect type's form: a card with that effect, as it is typed."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from cards.library import CardDefinition, EffectDefinition, Rulebook
from cards.library.definitions import TARGETS, Target, label
from cards.library.frozen import Values
from cards.library.rulebook import EffectDeclaration, FieldDeclaration
from cards.library.rulebook.sections import EFFECTS
from cards.library.text import sentence_for
from cards.models import Card, Library

from ..unsaved import Note
from .forms import EffectForm

SAMPLE_ID = "sample"
#: How many of the library's cards Try it suggests. Any other can be typed.
SUGGESTED = 500


@require_POST
def preview_view(request: HttpRequest) -> HttpResponse:
    data = named(request.POST, "type", "NEW_EFFECT")
    form = EffectForm(data, EFFECTS, Library.current().rulebook, request.GET.get("name"))
    rulebook = form.result()
    card = rulebook and sample_card(form.declaration(), rulebook, request.POST)
    context = {"card": card, "errors": list(errors_of(form))}
    return TemplateResponse(request, "admin/cards/rulebook/sample.html", context)


def suggested_cards() -> list[tuple[str, str]]:
    return list(Card.objects.order_by("name").values_list("game_id", "name")[:SUGGESTED])


def named(posted: QueryDict, name_input: str, stand_in: str) -> QueryDict:
    """The form's data, with a name if it has none yet."""
    data = posted.copy()
    data[name_input] = data.get(name_input, "").strip() or stand_in
    return data


def sample_card(declared: EffectDeclaration, rulebook: Rulebook, tried: QueryDict) -> CardDefinition:
    duration = _number(tried, "try_duration", 2) if declared.duration != "never" else 0
    params = Values({each.key: _example(each, rulebook) for each in declared.params})
    effect = EffectDefinition(declared.type, _number(tried, "try_value", 2), duration, params)
    target = str(tried.get("try_target"))
    if target not in TARGETS:
        target = (Target.SELF if declared.helpful else Target.SINGLE_ENEMY).value
    return CardDefinition(
        id=SAMPLE_ID,
        name=label(declared.type),
        description=sentence_for(effect, target, rulebook),
        cost=1,
        type="SKILL" if "SKILL" in rulebook.types else next(iter(rulebook.types), ""),
        rarity=next(iter(rulebook.rarities), ""),
        target=target,
        effects=(effect,),
        texture_path="",
    )


def _number(data: QueryDict, name: str, usual: int) -> int:
    with suppress(ValueError):
        return int(data.get(name, "")[:10])
    return usual


def _example(declared: FieldDeclaration, rulebook: Rulebook) -> Any:
    if declared.default is not None:
        return declared.default
    names = rulebook.statuses if declared.kind == "status" else declared.choices
    word = SAMPLE_ID if declared.kind == "card" else next(iter(names), f"({declared.key})")
    return {"flag": True, "number": max(3, declared.min or 0), "list": (word,)}.get(declared.kind, word)


def errors_of(form: forms.Form, *others: forms.Form) -> Iterator[Note]:
    """The errors of the form, then of the parameters that it keeps, and then of the other forms."""
    yield from _errors(form)
    for parameter in getattr(form, "parameters", ()):
        if not parameter["DELETE"].value():
            yield from _errors(parameter, "Parameter ")
    for other in others:
        yield from _errors(other)


def _errors(form: forms.Form, prefix: str = "") -> Iterator[Note]:
    for name, messages in form.errors.items():
        title = f"{prefix}{form[name].label}".capitalize() if name in form.fields else ""
        yield from (Note(str(message), form.add_prefix(name), title) for message in messages)
