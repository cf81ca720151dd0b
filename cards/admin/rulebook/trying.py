"""Try it: plays what a form holds in a sample fight, and saves nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from cards.library import CardDefinition, Rulebook, limits
from cards.library.rulebook.refitting import Refit
from cards.library.rulebook.sections import EFFECTS, STATUSES
from cards.library.rulebook.trials import Step, Trial, TriedStatus
from cards.models import Library
from cards.store import DatabaseCards

from .fight_rules import FIGHTS, FightRulesForm
from .forms import EffectForm, StatusForm
from .sample import errors_of, named, sample_card

_players: list[Callable[[Trial], list[Step]]] = []


def register(play: Callable[[Trial], list[Step]]) -> None:
    """`cards` cannot import `combat`, which therefore hands in the function that plays a trial."""
    _players.append(play)


class Settings(forms.Form):
    """The inputs of the Try it panel."""

    prefix = "trial"
    card = forms.CharField(required=False)
    stacks = forms.IntegerField(required=False, min_value=-limits.NUMBER, max_value=limits.NUMBER)
    turns = forms.IntegerField(required=False, min_value=0, max_value=limits.NUMBER)
    owner = forms.CharField(required=False)
    seed = forms.IntegerField(required=False, min_value=0, max_value=limits.NUMBER)

    def clean_card(self) -> CardDefinition | None:
        card_id = self.cleaned_data["card"]
        card: CardDefinition | None = DatabaseCards(drafts=True).get_card(card_id) if card_id else None
        if card_id and not card:
            raise forms.ValidationError(f"No playable card has the id “{card_id[: limits.KEY]}”.")
        return card


@require_POST
def try_view(request: HttpRequest) -> HttpResponse:
    """Plays the posted form. The query says which that is: its `subject`, and the `name` that it was opened with."""
    form, settings = _form(request), Settings(request.POST)
    rulebook = form.result()
    context: dict[str, Any] = {"errors": list(errors_of(form, settings))}
    if rulebook and settings.is_valid():
        trial = _trial(request, form, rulebook, settings)
        context["steps"] = [step for play in _players for step in play(trial)]
    return TemplateResponse(request, "admin/cards/rulebook/trial.html", context)


def _form(request: HttpRequest) -> EffectForm | StatusForm | FightRulesForm:
    saved, subject, name = Library.current().rulebook, request.GET.get("subject"), request.GET.get("name")
    if subject == EFFECTS.key:
        return EffectForm(named(request.POST, "type", "NEW_EFFECT"), EFFECTS, saved, name)
    if subject == STATUSES.key:
        return StatusForm(named(request.POST, "id", "NEW_STATUS"), STATUSES, saved, name)
    if subject == FIGHTS:
        return FightRulesForm(request.POST, saved)
    raise Http404


def _trial(
    request: HttpRequest, form: EffectForm | StatusForm | FightRulesForm, rulebook: Rulebook, panel: Settings
) -> Trial:
    settings = panel.cleaned_data
    trial = Trial(rulebook, settings["card"], seed=settings["seed"] or 0)
    if isinstance(form, FightRulesForm):
        return trial
    if trial.card:
        trial = replace(trial, card=Refit(form.rulebook, rulebook, form.renames()).card(trial.card))
    if isinstance(form, EffectForm):
        return replace(trial, card=trial.card or sample_card(form.declaration(), rulebook, request.POST))
    stacks = 1 if settings["stacks"] is None else settings["stacks"]
    status = TriedStatus(form.cleaned_data["id"], stacks, settings["turns"] or 0, settings["owner"] == "enemy")
    return replace(trial, status=status)
