"""What combat adds to a proposal's page: the lab's verdict on each card, and a playtest."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from cards.admin.pages import permission, require
from cards.library.problems import Refused, listing
from cards.library.shapes import BATTLE
from cards.models import MODELS, Edit, Library, Proposal
from cards.models.rows import sentence
from cards.store.proposals import merge
from combat import sessions
from combat.engine import Json
from combat.reports import edit_trials


@require_safe
def verdict(request: HttpRequest, pk: int, row_pk: int) -> HttpResponse:
    """As “What does this edit do?” answers, for one card against the library's version."""
    require(request, permission("view", Proposal))
    items = merge(get_object_or_404(Proposal, pk=pk)).items
    edit = next((item.edit for item in items if item.row.pk == row_pk and item.row.kind == BATTLE.ruleset), None)
    try:
        context: Json = {"answers": _answers(edit)}
    except Refused as refusal:
        context = {"problem": sentence(str(refusal))}
    return render(request, "combat/lab/edit_answer.html", context)


def _answers(edit: Edit | None) -> list[Json]:
    if not (edit and edit.new):
        raise Refused("this card is no longer in the proposal")
    if any(problem.is_error for problem in BATTLE.validate(edit.new.card, Library.current().rulebook)):
        raise Refused("the lab has no verdict: the card is unfinished, or does not fit the library's rulebook")
    if not (answers := edit_trials.answers(edit.old.card if edit.old else None, edit.new.card, None)):
        raise Refused("it plays exactly as the library's version does")
    return answers


@require_POST
def playtest(request: HttpRequest, pk: int) -> HttpResponse:
    """`play` is the key of one of the proposal's cards, with "+" for its upgrade, or else blank for none."""
    require(request, permission("view", Proposal))
    proposal = get_object_or_404(Proposal, pk=pk)
    asked = request.POST.get("play", "")
    key = asked.removesuffix("+")
    item = next((item for item in merge(proposal).items if str(item.row.pk) == key and item.row.kind in MODELS), None)
    try:
        if not proposal.is_open:
            raise Refused(f"the proposal has been {proposal.status}")
        if key and not (item and item.edit.new):
            raise Refused("that card is no longer in the proposal")
        fight = sessions.start(
            request.user,
            ruleset=item.row.kind if item else None,
            encounter=request.POST.get(f"encounter-{key}"),
            card=item.edit.latest.card.id if item else None,
            upgraded=asked.endswith("+"),
            proposal=proposal,
        )
    except Refused as refusal:
        for line in listing(refusal.problems, 5):
            messages.error(request, sentence(f"no playtest: {line}"))
        return redirect(proposal)
    return redirect(fight)
