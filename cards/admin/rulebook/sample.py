"""The panel beside an effect type's form: a card with that effect, as it is typed."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from cards.library import CardDefinition, EffectDefinition, Rulebook
from cards.library.definitions import TARGETS, Target, label
from cards.library.frozen import Values
from cards.library.rulebook import EffectDeclaration, FieldDeclaration
from cards.library.rulebook.sections import EFFECTS
from cards.library.text import sentence_for
from cards.models import Library

from ..unsaved import Note
from .forms import EffectForm

UNNAMED = "NEW_EFFECT"


@require_POST
def preview_view(request: HttpRequest) -> HttpResponse:
    data = request.POST.copy()
    data["type"] = data.get("type", "").strip() or UNNAMED
    form = EffectForm(data, EFFECTS, Library.current().rulebook, request.GET.get("name"))
    rulebook = form.result()
    card = rulebook and _card(form.declaration(), rulebook, request.POST)
    context = {"card": card, "errors": list(_errors(form))}
    return TemplateResponse(request, "admin/cards/rulebook/sample.html", context)


def _card(declared: EffectDeclaration, rulebook: Rulebook, tried: QueryDict) -> CardDefinition:
    duration = _number(tried, "try_duration", 2) if declared.duration != "never" else 0
    params = Values({each.key: _example(each, rulebook) for each in declared.params})
    effect = EffectDefinition(declared.type, _number(tried, "try_value", 2), duration, params)
    target = str(tried.get("try_target"))
    if target not in TARGETS:
        target = (Target.SELF if declared.helpful else Target.SINGLE_ENEMY).value
    return CardDefinition(
        id="sample",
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
    word = next(iter(names), f"({declared.key})")
    return {"flag": True, "number": max(3, declared.min or 0), "list": (word,)}.get(declared.kind, word)


def _errors(form: EffectForm) -> Iterator[Note]:
    parameters = [(each, "Parameter ") for each in form.parameters if not each["DELETE"].value()]
    for each, prefix in ((form, ""), *parameters):
        for name, messages in each.errors.items():
            title = f"{prefix}{each[name].label}".capitalize() if name in each.fields else ""
            yield from (Note(str(message), each.add_prefix(name), title) for message in messages)
