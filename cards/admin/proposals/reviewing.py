"""A proposal's page: what it would do, what people say, and the decision."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cards import store
from cards.library.problems import Refused, listing, printable
from cards.models import MODELS, Edit, Proposal
from cards.store import proposals
from cards.store.proposals import Item, Merged
from cards.store.proposals.deciding import still_open
from cards.store.proposals.warnings import warnings_after
from cards.store.references import removal_warnings
from cards.store.review import needs_review
from cards.web.parameters import chosen_sides, primary_key_in

from ..pages import admin_url, page, permission, refuse_unpermitted, tell_done

PER_PAGE = 20


def proposal_view(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    context: dict[str, Any] = {}
    if request.method == "POST":
        try:
            _act(request, proposal)
            return redirect(request.get_full_path())
        except Refused as refusal:
            proposal.refresh_from_db()
            context["problems"] = listing(refusal.problems)
    context |= _as_it_would_be(request, proposal) if proposal.is_open else _as_it_was(request, proposal)
    context |= {"proposal": proposal, "may": _allowed(request, proposal)}
    return page(request, Proposal, "proposals/proposal.html", str(proposal), **context)


def _allowed(request: HttpRequest, proposal: Proposal) -> dict[str, bool]:
    """Whether the user may take each action. Without review, whoever could make the change may decide it."""
    edits = request.user.has_perm(permission("change", Proposal))
    decides = edits and not needs_review(request.user)
    is_author = edits and proposal.user_id == request.user.pk
    return {
        "comment": edits,
        "drop": edits,
        "reword": edits,
        "accept": decides,
        "reject": decides,
        "withdraw": is_author,
        "reopen": decides or is_author,
    }


def _act(request: HttpRequest, proposal: Proposal) -> None:
    action, _, argument = request.POST.get("do", "").partition(" ")
    user, text = request.user, request.POST.get("text", "")
    if not _allowed(request, proposal).get(action):
        raise PermissionDenied
    if action == "accept":
        _accept(request, proposal, text)
    elif action in ("reject", "withdraw"):
        status = Proposal.Status.REJECTED if action == "reject" else Proposal.Status.WITHDRAWN
        proposals.close(proposal, user, status, text)
        messages.success(request, f"{status.label}. It is kept, and can be reopened.")
    elif action == "reopen":
        proposals.reopen(proposal, user, text)
    elif action == "comment":
        if not text.strip():
            raise Refused("write the comment first")
        proposals.comment(proposal, user, text)
    elif action == "drop":
        proposals.drop(proposal, primary_key_in(argument), user)
    elif action == "reword":
        _reword(request, proposal)
    if action in ("drop", "reword") and text.strip():  # The other actions keep the text in their own comment.
        proposals.comment(proposal, user, text)


def _accept(request: HttpRequest, proposal: Proposal, text: str) -> None:
    with still_open(proposal):
        choices = chosen_sides(request.POST)
        plan = proposals.merge(proposal, choices).plan
        refuse_unpermitted(request, plan)
        change = proposals.accept(proposal, request.user, choices=choices, seen=request.POST.get("seen", ""), text=text)
    tell_done(request, plan, change)


def _reword(request: HttpRequest, proposal: Proposal) -> None:
    with still_open(proposal):
        old, proposal.reason = proposal.reason, printable(request.POST.get("reason", "").strip())
        if old != proposal.reason:
            proposal.save()
            proposals.comment(proposal, request.user, f"It was: {old}" if old else "", action="changed the reason")


def _as_it_would_be(request: HttpRequest, proposal: Proposal) -> dict[str, Any]:
    merged, choices = proposals.merge(proposal), chosen_sides(request.POST)
    return _items_page(request, merged.items, warnings_after(merged.plan)) | {
        "merged": merged,
        "rulebook": None if merged.problems else merged.plan.rules,
        "obstacles": listing(merged.problems),
        "conflicts": [(conflict, choices.get(conflict.key)) for conflict in merged.conflicts],
        "removals": listing(removal_warnings(merged.plan)),
        "followers": listing([edit.latest.card.name for edit in _followers(merged)], 10),
    }


def _as_it_was(request: HttpRequest, proposal: Proposal) -> dict[str, Any]:
    """The page's context for a decided proposal: what its author asked for, unmerged."""
    return _items_page(request, [Item(row, row.edit, row.edit) for row in proposal.edits.all()], {})


def _followers(merged: Merged) -> list[Edit]:
    """The edits that follow from the proposal's own."""
    own = {(item.row.kind, item.edit.old.pk) for item in merged.items if item.edit.old}
    parts: list[store.Plan] = merged.plan.parts
    return [edit for part in parts for edit in part.edits if edit.old and (part.ruleset, edit.old.pk) not in own]


def _items_page(
    request: HttpRequest, items: Sequence[Item], warnings: dict[tuple[str, str], list[str]]
) -> dict[str, Any]:
    shown, rows = Paginator(items, PER_PAGE).get_page(request.GET.get("page")), []
    for item in shown:
        edit = item.proposed if item.is_done else item.edit
        rows.append(
            {
                "item": item,
                "edit": edit,
                "is_card": item.row.kind in MODELS,
                "sides": [("Before", edit.old), ("After", edit.new)],
                "url": item.edit.old and admin_url(item.kind.model, "change", item.edit.old.pk),
                "warnings": warnings.get((item.row.kind, edit.latest.card.id), []),
            }
        )
    return {"shown": shown, "rows": rows, "warned": len(warnings)}
