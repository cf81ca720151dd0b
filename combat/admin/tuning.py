"""“What number is fair?”: asking it of a card, an enemy or a report's flagged cards, and taking the answer."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse

from cards.admin.pages import admin_url, confirm_plan, page, permission, require
from cards.library import CardLibrary
from cards.library.definitions import CardType
from cards.library.problems import Refused
from cards.models import Card, Library
from cards.models.history import Source
from cards.models.rows import sentence
from cards.store import DatabaseCards, Plan
from combat.balance.benches import BENCHES
from combat.balance.tuning.enemies import ENEMY_NUMBERS
from combat.balance.tuning.numbers import main_number, numbers_on
from combat.balance.verdicts import STRONG, WEAK
from combat.balance.worth import forms_of
from combat.models import BalanceReport, Enemy
from combat.reports import running
from combat.reports.tuning.applying import plan_for
from combat.reports.tuning.study import ENEMY_GAMES, MAIN, WIN_RATE, TuningStudy

from .base import primary_keys
from .starting import REPORT_PAGE, seed_field, start_report

_WEAK_ON_PURPOSE = (CardType.STATUS, CardType.CURSE)
_TUNABLE: dict[str, Any] = {"card": Card, "enemy": Enemy}


class TuningForm(forms.Form):
    number = forms.ChoiceField(widget=forms.RadioSelect)
    seed = seed_field()

    def study(self) -> TuningStudy:
        raise NotImplementedError


class CardTuningForm(TuningForm):
    """Offers the numbers of the card and of its upgrade, other than those that the game ignores."""

    def __init__(self, card: Any, data: Any) -> None:
        rulebook = Library.current().rulebook
        super().__init__(data, initial={"number": f"{card.id} {main_number(card, rulebook).path}"})
        fields: dict[str, Any] = self.fields
        choices = []
        for entry in forms_of(card, CardLibrary(())):
            prefix = "Upgraded: " if entry.is_upgrade else ""
            for path, number in numbers_on(entry.card, rulebook).items():
                if not number.ignored:
                    choices.append((f"{entry.card.id} {path}", f"{prefix}{number.label}, now {number.value}"))
        fields["number"].choices = choices

    def study(self) -> TuningStudy:
        card_id, _, number = self.cleaned_data["number"].rpartition(" ")
        options = {"seed": self.cleaned_data["seed"], "cards": [card_id], "number": number}
        return TuningStudy("battle", BENCHES["battle"].games, scale=True, settle=True, **options)


class EnemyTuningForm(TuningForm):
    number = forms.ChoiceField(
        choices=[(name, name.capitalize()) for name in ENEMY_NUMBERS],
        initial=ENEMY_NUMBERS[0],
        widget=forms.RadioSelect,
        help_text="Its attack is its hardest hit. The others change in proportion.",
    )
    win_rate = forms.IntegerField(
        min_value=1, max_value=99, initial=WIN_RATE, help_text="In percent, over the encounters that it is in."
    )
    field_order = ("number", "win_rate")

    def __init__(self, enemy: Enemy, data: Any) -> None:
        super().__init__(data)
        self.enemy = enemy

    def study(self) -> TuningStudy:
        return TuningStudy("battle", ENEMY_GAMES, enemy=self.enemy.key, **self.cleaned_data)


def start_view(request: HttpRequest) -> HttpResponse:
    """Asks about the `card`, the `enemy` or the `report` of the address. Without any, it offers a choice."""
    require(request, permission("add", BalanceReport))
    data = request.POST or None
    if "report" in request.GET and request.method == "POST":
        return _tune_flagged(request, _asked(request, "report"))
    if "card" in request.GET:
        card = DatabaseCards(drafts=True).get_card(get_object_or_404(Card, pk=_asked(request, "card")).game_id)
        if not card:
            raise Http404
        return _ask(request, f"What number is fair for {card.name}?", CardTuningForm(card, data))
    if "enemy" in request.GET:
        enemy = get_object_or_404(Enemy, pk=_asked(request, "enemy"))
        return _ask(request, f"How hard should {enemy.name} be?", EnemyTuningForm(enemy, data))
    choices = {name: model.objects.order_by("name").values_list("pk", "name") for name, model in _TUNABLE.items()}
    return _start_page(request, title="What number is fair?", choices=choices)


def _asked(request: HttpRequest, name: str) -> int:
    """The primary key that the address gives under that name."""
    keys = primary_keys([request.GET.get(name, "")])
    if not keys:
        raise Http404
    return keys[0]


def _start_page(request: HttpRequest, **context: Any) -> HttpResponse:
    context |= admin.site.each_context(request)
    return TemplateResponse(request, "admin/combat/balancereport/tuning_start.html", context)


def _ask(request: HttpRequest, title: str, form: TuningForm) -> HttpResponse:
    return start_report(request, form, form.study) or _start_page(request, title=title, form=form)


def _tune_flagged(request: HttpRequest, pk: int) -> HttpResponse:
    """Tunes a report's strong and weak cards, in its encounters and by its bot."""
    result = get_object_or_404(BalanceReport, pk=pk, ruleset="battle", result__kind="worth").result
    assert result
    tunable = {card.id for card in DatabaseCards(drafts=True).get_all_cards() if card.type not in _WEAK_ON_PURPOSE}
    flagged = [row["id"] for row in result["cards"] if row["verdict"] in (STRONG, WEAK) and row["card"] in tunable]
    study = TuningStudy(
        "battle",
        result["games"],
        result["bot"],
        result["seed"],
        encounters=[each["id"] for each in result["encounters"]],
        cards=flagged,
        scale=result.get("scaled", False),
        settle=True,
        number=MAIN,
    )
    try:
        if not flagged:
            raise Refused("no card of the library is flagged in this report, other than statuses and curses")
        pk = running.start(study, request.user).pk
    except Refused as refusal:
        messages.error(request, sentence(str(refusal)))
    return redirect(REPORT_PAGE, pk)


def apply_view(request: HttpRequest, pk: int) -> HttpResponse:
    """Previews the suggestions as one change. A post with `now` makes it without a preview.

    It ends on the form of what was tuned, or on the list if that was several.
    """
    require(request, permission("view", BalanceReport))
    result = get_object_or_404(BalanceReport, pk=pk).result
    if not result or "tunings" not in result:
        return redirect(REPORT_PAGE, pk)
    model = Enemy if result["kind"] == "enemy_tuning" else Card
    require(request, permission("change", model))

    def make_plan() -> Plan:
        return plan_for(result).plan

    def show(outcome: Mapping[str, Any]) -> HttpResponse:
        passed_over = plan_for(result).passed_over
        response = page(request, model, "", "Use the suggested values", passed_over=passed_over, **outcome)
        response.template_name = "admin/combat/balancereport/tuning_preview.html"
        return response

    tuned = [edit.old.pk for edit in make_plan().edits if edit.old]
    next_page = admin_url(model, "change", *tuned) if len(tuned) == 1 else admin_url(model, "changelist")
    at_once = "now" in request.POST
    if at_once and not tuned:  # The report's page says why there is nothing left to use.
        return redirect(REPORT_PAGE, pk)
    note = f"tuned by report {pk}"
    return confirm_plan(request, make_plan, show, Source.BULK, note, then=lambda change: next_page, at_once=at_once)
