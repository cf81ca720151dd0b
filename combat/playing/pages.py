"""The pages under /play/runs/."""

from collections import Counter
from uuid import UUID

from django import forms
from django.contrib.admin.views.decorators import staff_member_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from cards.library.problems import Refused
from combat.campaigns.runs import CARD, REST, UPGRADE, Choice, Run
from combat.engine import Json
from combat.engine.streams import MAX_SEED
from combat.models import CampaignRun

from . import runs
from .refusals import cannot_set_up, report_refusal


@staff_member_required
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            seed = _seed(request.POST.get("seed", ""))
            return redirect(runs.start(request.user, request.POST.get("campaign", ""), seed))
        except Refused as refusal:
            report_refusal(request, refusal)
    return redirect("combat:lobby")


def _seed(text: str) -> int | None:
    try:
        return forms.IntegerField(min_value=0, max_value=MAX_SEED, required=False).clean(text)  # type: ignore[no-any-return]
    except forms.ValidationError as error:
        raise Refused(f"seed: {error.messages[0]}") from error


@staff_member_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def between_fights(request: HttpRequest, pk: UUID) -> HttpResponse:
    row = get_object_or_404(CampaignRun, pk=pk, player_id=request.user.pk)
    if request.method == "POST":
        return _change(request, row)
    try:
        now = runs.standing(row)
    except Refused as refusal:
        return cannot_set_up(request, row, refusal)
    run, choices = now.run, now.run.choices()
    context = {
        "row": row,
        "now": now,
        "run": run,
        "room": run.campaign.rooms[run.encounter],
        "rulebook": run.campaign.rulebook,
        "floors": _floors(now),
        "deck": [_face(run, key) | {"copies": copies} for key, copies in Counter(run.deck).items()],
        "cards": [_face(run, choice.card) for choice in choices if choice.verb == CARD],
        "upgrades": [
            _face(run, run.campaign.upgrade_of(choice.card) or "") | {"plain": run.campaign.cards[choice.card]}
            for choice in choices
            if choice.verb == UPGRADE
        ],
        "may_rest": Choice(REST) in choices,
        "has_offers": len(choices) > 1,
    }
    return render(request, "combat/runs/run.html", context)


def _change(request: HttpRequest, row: CampaignRun) -> HttpResponse:
    version = request.POST.get("version", "")
    verb, _, card = request.POST.get("action", "").partition(" ")
    try:
        if verb == "fight":
            return redirect(runs.enter(row, version))
        runs.choose(row, version, Choice(verb, card))
    except Refused as refusal:
        report_refusal(request, refusal)
    return redirect(row)


def _face(run: Run, card_id: str) -> Json:
    return {"card": run.campaign.cards[card_id], "upgraded": card_id.endswith("+")}


def _floors(now: runs.Standing) -> list[Json]:
    """What became of each floor so far, and what the later ones offer. Their encounters stay hidden."""
    campaign, floors = now.run.campaign, []
    for run, choice in now.past:
        card = campaign.cards[choice.card].name if choice.card else ""
        did = {CARD: f"took {card}", UPGRADE: f"upgraded {card}", REST: f"rested for {run.healing}"}.get(choice.verb)
        note = f"{run.health} health left" + (f", {did}" if did else "")
        floors.append({"name": campaign.rooms[run.encounter].name, "note": note})
    for number, floor in enumerate(campaign.floors[now.run.floor :], now.run.floor):
        offers = " or ".join(verb for verb in (CARD, REST, UPGRADE) if getattr(floor, verb))
        name = campaign.rooms[now.run.encounter].name if number == now.run.floor else ""
        floors.append({"name": name, "note": "The last fight" if number + 1 == len(campaign.floors) else offers})
    return floors
