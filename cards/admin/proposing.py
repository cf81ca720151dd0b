"""What every save shares: its reason, and the choice to make it a proposal."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cards import store
from cards.library.problems import Refused
from cards.models import Artwork, Change, Edit, Proposal
from cards.models.rows import sentence
from cards.store import proposals
from cards.store.rehearsing import rehearsal
from cards.store.review import needs_review
from cards.web.parameters import primary_key_in

#: The names of the inputs in `admin/cards/proposals/`.
REASON, PROPOSE, INTO = "_reason", "_propose", "_proposal"


def reason_in(request: HttpRequest) -> str:
    return request.POST.get(REASON, "").strip()


def is_proposing(request: HttpRequest) -> bool:
    """Under review every save is a proposal, even from a page that was opened before the setting was turned on."""
    return PROPOSE in request.POST or needs_review(request.user)


def save_as_proposal(
    request: HttpRequest,
    plan: store.Plan,
    source: str,
    note: str = "",
    *,
    undoes: Change | None = None,
    then: Callable[[Proposal], None] | None = None,
) -> HttpResponse:
    """Keeps the plan, and leads to its proposal. If the chosen one cannot take it, it gets a new one."""
    if not request.user.has_perm("cards.add_proposal"):
        raise PermissionDenied
    into_pk, reason = primary_key_in(request.POST.get(INTO, "")), reason_in(request)
    into = Proposal.objects.filter(pk=into_pk).first() if into_pk else None
    try:
        proposal = proposals.propose(plan, request.user, source, note, reason, into=into, undoes=undoes)
    except Refused as refusal:
        if not into:
            raise
        proposal = proposals.propose(plan, request.user, source, note, reason, undoes=undoes)
        messages.warning(request, f"{sentence(str(refusal))} So this is a new proposal.")
    if then:
        then(proposal)
    messages.success(request, f"Saved in proposal {proposal.pk}. The library stays as it is until that is accepted.")
    return redirect(proposal)


def rehearse_and_propose(request: HttpRequest, save: Callable[[], Any], source: str) -> HttpResponse:
    """Runs one of Django's own saves or deletions, takes it back, and proposes what it did."""
    keep_upload(request)
    with store.locked():
        with rehearsal() as writer:
            response: HttpResponse | None = save()
            plan = _with_new_items_unsaved(writer.take_watched())
        if not plan and response and response.status_code != 302:  # The form, with its errors.
            return response
        try:
            return save_as_proposal(request, plan, source)
        except Refused as refusal:
            messages.warning(request, sentence(str(refusal)))
            return redirect(request.get_full_path())


def keep_upload(request: HttpRequest) -> None:
    """The card form keeps a picture too, but a rehearsal takes that back. The form reports a bad one."""
    if (upload := request.FILES.get("upload")) and request.user.has_perm("cards.add_proposal"):
        with suppress(ValidationError):
            Artwork.from_upload(upload).keep()
        upload.seek(0)


def _with_new_items_unsaved(plan: store.Plan) -> store.Plan:
    """The plan without the primary keys that new items got in the rehearsal, since those may go to others."""
    parts = []
    for part in plan.parts:
        edits = [edit if edit.old else Edit(None, replace(edit.latest, pk=0)) for edit in part.edits]
        parts.append(replace(part, edits=edits))
    return store.Plan.together(*parts)
