"""The pages under /play/."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.admin.views.decorators import staff_member_required
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from cards.library.jsonfile import parse_json
from cards.library.problems import Problem, Refused, listing
from cards.models.rows import sentence

from . import sessions
from .api.serializers import StartSerializer
from .engine import RULESETS
from .engine.records import readable_json
from .engine.streams import MAX_SEED
from .models import Campaign, CombatSession, Encounter, EncounterEnemy
from .playing import runs
from .tables import TABLES, Scene

#: The key under which the Django session remembers the fight.
CURRENT = "combat_session"


def _fights(request: HttpRequest) -> QuerySet[CombatSession]:
    return CombatSession.objects.filter(player_id=request.user.pk)


def report_refusal(request: HttpRequest, refusal: Refused) -> None:
    for line in listing(refusal.problems, 5):
        messages.error(request, sentence(line.removesuffix(".")))


def _first(errors: Any) -> str:
    """A list field keeps its errors by index."""
    return _first(next(iter(errors.values()))) if isinstance(errors, dict) else str(errors[0])


@staff_member_required
@require_safe
def current(request: HttpRequest) -> HttpResponse:
    pk = request.session.get(CURRENT)
    return redirect((pk and _fights(request).filter(pk=pk).first()) or "combat:lobby")


@staff_member_required
@require_http_methods(["GET", "HEAD", "POST"])
def lobby(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        form = StartSerializer(data=request.POST)
        try:
            if not form.is_valid():
                raise Refused(Problem(_first(errors), (key,)) for key, errors in form.errors.items())
            return redirect(sessions.start(request.user, **form.validated_data))
        except Refused as refusal:
            report_refusal(request, refusal)
    tried = dict(Encounter.objects.values_list("key", "ruleset")).get(request.POST.get("encounter", ""))
    # Prefetching the enemies themselves takes an OR for each, and SQLite refuses a thousand of those.
    lineups = Prefetch("lineup", EncounterEnemy.objects.select_related("enemy"))
    encounters = Encounter.objects.select_related("deck", "opponent_deck").prefetch_related(lineups)
    games = [
        {
            "label": RULESETS[name].shape.label,
            "name": name,
            "encounters": encounters.filter(ruleset=name),
            "opponents": sessions.opponents(name),
            "typed": dict(request.POST.lists()) if name == tried else {},
        }
        for name in TABLES
    ]
    context = {
        "games": games,
        "recent": _fights(request).filter(in_run=None).defer("setup", "answers")[:8],
        "campaigns": Campaign.objects.select_related("deck"),
        "runs": runs.recent(request.user),
        "max_seed": MAX_SEED,
    }
    return render(request, "combat/lobby.html", context)


@staff_member_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def table(request: HttpRequest, pk: UUID) -> HttpResponse:
    session = get_object_or_404(_fights(request), pk=pk)
    if request.method == "POST":
        return _change(request, session)
    if request.session.get(CURRENT) != str(pk):
        request.session[CURRENT] = str(pk)
    try:
        sitting = sessions.sit(session)
    except Refused as refusal:
        messages.error(request, f"“{session}” is kept, but today's rules cannot set it up:")
        report_refusal(request, refusal)
        return redirect("combat:lobby")
    context = {
        "fight": session,
        "sitting": sitting,
        "changed": sessions.edited_since(session, sitting),
        "replay_warning": sessions.replay_warning(session, sitting),
    }
    # With two people at one screen, a hand is shown only once its owner has asked for it.
    if len(sitting.people) < 2 or not sitting.fight.pending or request.GET.get("seat") == str(sitting.seat):
        scene = Scene.of(sitting, sitting.seat)
        context |= {
            "scene": scene,
            "board": TABLES[session.ruleset].board(scene),
            "board_template": f"combat/boards/{session.ruleset}.html",
            "earlier": scene.log[: len(scene.log) - len(scene.news)],
        }
    else:
        context["earlier"] = sitting.log(None)
    return render(request, "combat/table.html", context | {"stylesheet": f"combat/{session.ruleset}.css"})


def _change(request: HttpRequest, session: CombatSession) -> HttpResponse:
    text, command, query = request.POST.get("version", ""), request.POST.get("command"), ""
    version = int(text) if text.isdecimal() and len(text) < 12 else -1
    try:
        if command == "undo":
            sessions.undo(session, version)
        elif command == "restart":
            sessions.restart(session, version)
        else:
            answer = parse_json(request.POST.get("action", "null").encode())[0]
            query = f"?seat={sessions.act(session, version, answer)}"
    except Refused as refusal:
        report_refusal(request, refusal)
    return redirect(session.get_absolute_url() + query)


@staff_member_required
@never_cache
@require_safe
def scenario(request: HttpRequest, pk: UUID) -> HttpResponse:
    session = get_object_or_404(_fights(request), pk=pk)
    detail = "position" if session.shown_seed is None else session.shown_seed
    name = f"{slugify(session.title)[:60] or 'fight'}-{detail}.json"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(readable_json(sessions.scenario(session)), "application/json", headers=headers)
