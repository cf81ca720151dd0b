"""The pages under /play/."""

from typing import Any
from uuid import UUID

from django.contrib.admin.views.decorators import staff_member_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from cards.library.jsonfile import parse_json
from cards.library.problems import Problem, Refused

from . import sessions
from .api.serializers import StartSerializer
from .engine import RULESETS
from .engine.records import readable_json
from .engine.streams import MAX_SEED
from .models import Campaign, CombatSession, Encounter
from .models.encounters import with_decks_and_enemies
from .playing import runs
from .playing.refusals import cannot_set_up, report_refusal
from .tables import TABLES, Scene

#: The key under which the Django session remembers the fight.
CURRENT = "combat_session"


def _fights(request: HttpRequest) -> QuerySet[CombatSession]:
    return CombatSession.objects.filter(player_id=request.user.pk)


def _first_error(errors: Any) -> str:
    """The first of a serializer field's messages. A list field keeps them in a dict, by index."""
    if isinstance(errors, dict):
        return _first_error(next(iter(errors.values())))
    return str(errors[0])


@staff_member_required
@require_safe
def current(request: HttpRequest) -> HttpResponse:
    pk = request.session.get(CURRENT)
    session = _fights(request).filter(pk=pk).first() if pk else None
    return redirect(session or "combat:lobby")


@staff_member_required
@require_http_methods(["GET", "HEAD", "POST"])
def lobby(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        form = StartSerializer(data=request.POST)
        try:
            if not form.is_valid():
                raise Refused(Problem(_first_error(errors), (key,)) for key, errors in form.errors.items())
            return redirect(sessions.start(request.user, **form.validated_data))
        except Refused as refusal:
            report_refusal(request, refusal)
    rulesets = dict(Encounter.objects.values_list("key", "ruleset"))
    refused_ruleset = rulesets.get(request.POST.get("encounter", ""))
    encounters = with_decks_and_enemies(Encounter.objects.all())
    games = [
        {
            "label": RULESETS[name].shape.label,
            "name": name,
            "encounters": encounters.filter(ruleset=name),
            "opponents": sessions.opponents(name),
            "typed": dict(request.POST.lists()) if name == refused_ruleset else {},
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
        play = sessions.sit(session)
    except Refused as refusal:
        return cannot_set_up(request, session, refusal)
    context = {
        "fight": session,
        "play": play,
        "changed": sessions.edited_since(session, play),
        "replay_warning": sessions.replay_warning(session, play),
    }
    # With two people at one screen, a hand is shown only once its owner has asked for it.
    if len(play.people) < 2 or not play.fight.pending or request.GET.get("seat") == str(play.seat):
        scene = Scene.of(play, play.seat)
        context |= {
            "scene": scene,
            "board": TABLES[session.ruleset].board(scene),
            "board_template": f"combat/boards/{session.ruleset}.html",
            "earlier": scene.log[: len(scene.log) - len(scene.news)],
        }
    else:
        context["earlier"] = play.log(None)
    return render(request, "combat/table.html", context | {"stylesheet": f"combat/{session.ruleset}.css"})


def _change(request: HttpRequest, session: CombatSession) -> HttpResponse:
    text = request.POST.get("version", "")
    version = int(text) if text.isdecimal() and len(text) < 12 else -1
    command = request.POST.get("command")
    query = ""
    try:
        if command == "undo":
            sessions.undo(session, version)
        elif command == "restart":
            sessions.restart(session, version)
        else:
            answer, _ = parse_json(request.POST.get("action", "null").encode())
            seat = sessions.act(session, version, answer)
            query = f"?seat={seat}"
    except Refused as refusal:
        report_refusal(request, refusal)
    return redirect(session.get_absolute_url() + query)


@staff_member_required
@never_cache
@require_safe
def scenario(request: HttpRequest, pk: UUID) -> HttpResponse:
    session = get_object_or_404(_fights(request), pk=pk)
    try:
        content = readable_json(sessions.scenario(session))
    except Refused as refusal:
        return cannot_set_up(request, session, refusal)
    detail = "position" if session.shown_seed is None else session.shown_seed
    name = f"{slugify(session.title)[:60] or 'fight'}-{detail}.json"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, "application/json", headers=headers)
