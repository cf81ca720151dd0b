"""Editing a card as a proposal has it, in the ordinary card form.

The form needs a row, so each request writes the proposed card in a rehearsal, and runs the form on that.
"""

from dataclasses import replace
from itertools import count
from typing import Any

from django.contrib import admin, messages
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from cards import store
from cards.library.problems import Refused
from cards.models import MODELS, Edit, Proposal, Source, Stored
from cards.models.rows import sentence
from cards.store import proposals
from cards.store.proposals import Item, Merged
from cards.store.rehearsing import rehearsal

from ..pages import permission, require
from ..proposing import keep_upload, reason_in, save_as_proposal

_UNFIT = "This card no longer fits the rulebook, so its form cannot open. Take it out, and propose it afresh."


def edit_view(request: HttpRequest, pk: int, row_pk: int) -> HttpResponse:
    require(request, permission("change", Proposal))
    keep_upload(request)
    with store.locked():
        proposal = get_object_or_404(Proposal, pk=pk)
        merged = proposals.merge(proposal)
        item = next((item for item in merged.items if item.row.pk == row_pk), None)
        if not (item and item.edit.new and item.row.kind in MODELS):
            raise Http404
        require(request, permission("change", item.kind.model))
        if request.method != "POST" and not proposal.is_open:
            return redirect(proposal)
        try:
            response, version = _run_form(request, merged, item)
            if version and not proposal.is_open:
                return _propose_afresh(request, proposal, item, version)
        except IntegrityError:
            messages.error(request, _UNFIT)
            return redirect(proposal)
        except Refused as refusal:
            messages.error(request, sentence(str(refusal)))
            return redirect(proposal)
        if not version:
            return response
        if version != item.edit.new:
            proposals.revise(proposal, item, version, request.user, reason_in(request))
        messages.success(request, f"Saved in proposal {proposal.pk}.")
    return redirect(proposal)


def _run_form(request: HttpRequest, merged: Merged, item: Item) -> tuple[HttpResponse, Stored | None]:
    """The form's page, or else the card as it was saved."""
    model_admin: Any = admin.site.get_model_admin(item.kind.model)
    live = item.live and item.kind.rows([item.live.pk]).first()
    context = {"editing_proposal": merged.proposal, "live_row": live, "title": f"Edit in proposal {merged.proposal.pk}"}
    with rehearsal() as writer:
        pk = _write(writer, merged, item)
        view = model_admin.posted_form_view if request.method == "POST" else model_admin.changeform_view
        response = view(request, str(pk), "", context)
        if response.status_code == 302:
            return response, item.kind.get(pk)
        return response.render(), None


def _write(writer: store.Writer, merged: Merged, item: Item) -> int:
    """Writes the proposed card and returns its primary key. It goes unchecked: the form is where errors are mended."""
    stored, kind = item.edit.latest, item.kind
    if merged.plan.rulebook_edit or merged.plan.format:
        writer.apply(merged.plan)
        return kind.pks_by_id()[stored.card.id]
    pk = item.live.pk if item.live else 0
    taken = {id for id, holder in kind.pks_by_id().items() if holder != pk}
    if stored.card.id in taken:
        numbered = (f"{stored.card.id}_{number}" for number in count(2))
        free = next(id for id in numbered if id not in taken)
        stored = replace(stored, card=replace(stored.card, id=free))
    return kind.write([replace(stored, pk=pk)])[0]


def _propose_afresh(request: HttpRequest, proposal: Proposal, item: Item, version: Stored) -> HttpResponse:
    """Keeps what was typed as a new proposal, since this one was decided while the form was open."""
    messages.warning(request, f"Proposal {proposal.pk} was {proposal.status} while you had the form open.")
    edit = Edit(item.live, replace(version, pk=item.live.pk if item.live else 0))
    if edit.old == edit.new:
        return redirect(proposal)
    return save_as_proposal(request, store.Plan(item.row.kind, [edit]), Source.ADMIN)
