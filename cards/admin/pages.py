"""What our own admin pages share: the frame, permission checks, and previewing a plan before it is applied."""

from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import get_permission_codename
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from cards import store
from cards.library.problems import LISTED, Refused, listing
from cards.models import Change, Proposal
from cards.store.drafts import withdrawal_warnings
from cards.store.references import following_renames, removal_warnings
from cards.web.list_filters import filtered_list, keeping_filter

from .proposing import PROPOSE, is_proposing, reason_in, save_as_proposal


def admin_url(model: type[Model], view: str, *args: object) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


def permission(action: str, model: type[Model]) -> str:
    return f"{model._meta.app_label}.{get_permission_codename(action, model._meta)}"


def require(request: HttpRequest, *permissions: str) -> None:
    if not request.user.has_perms(permissions):
        raise PermissionDenied


def page(request: HttpRequest, model: type[Model], template: str, title: str, **context: Any) -> TemplateResponse:
    context = {**admin.site.each_context(request), "opts": model._meta, "title": title, **context}
    context["list_url"] = filtered_list(request, admin_url(model, "changelist"))
    return TemplateResponse(request, f"admin/cards/{template}", context)


def permissions_for(plan: store.Plan) -> list[str]:
    needed = ["cards.change_library"] if plan.format else []
    for part in plan.parts:
        actions = {"add": part.added, "change": part.changed or part.moves, "delete": part.removed}
        needed += (permission(action, part.model) for action, done in actions.items() if done)
    return needed


def confirm_plan(
    request: HttpRequest,
    make_plan: Callable[[], store.Plan],
    show: Callable[[Mapping[str, Any]], HttpResponse],
    source: str,
    note: str,
    *,
    undoes: Change | None = None,
    then: Callable[[Change | None], str] | None = None,
    at_once: bool = False,
    proposed: Callable[[Proposal], None] | None = None,
) -> HttpResponse:
    """Shows a plan, and applies it when the POST confirms that very plan. One that has changed is shown again.

    `then` runs in the same transaction, and says where to go next. With `at_once` the plan needs no confirming.
    The POST may give a reason, and may ask for a proposal instead, which is all that a user under review gets.
    `proposed` then runs in the place of `then`.
    """
    confirmed = request.POST.get("confirm") or request.POST.get(PROPOSE)
    try:
        if confirmed or at_once:
            with store.change(request.user, source, note, reason_in(request)) as writer:
                asked = make_plan()
                plan = following_renames(asked)
                refuse_unpermitted(request, plan)
                if at_once or plan.fingerprint == confirmed:
                    if plan and is_proposing(request):
                        return save_as_proposal(request, asked, source, note, undoes=undoes, then=proposed)
                    change = writer.apply(plan, undoes=undoes)
                    tell_done(request, plan, change)
                    list_url = admin_url(plan.model, "changelist")
                    url = then(change) if then else list_url
                    return redirect(filtered_list(request, url) if url == list_url else keeping_filter(request, url))
        else:
            plan = following_renames(make_plan())
            refuse_unpermitted(request, plan)
        plan.check()
    except Refused as refusal:
        return show({"problems": listing(refusal.problems)})
    return show(_preview_context(plan, stale=bool(confirmed)))


def refuse_unpermitted(request: HttpRequest, plan: store.Plan) -> None:
    if not request.user.has_perms(permissions_for(plan)):
        raise Refused(f"your role does not allow all of this ({plan.summary}): ask a lead")


def _preview_context(plan: store.Plan, *, stale: bool) -> dict[str, Any]:
    """What `plan.html` shows. `stale` says that the post confirmed a plan which has changed since."""
    edits = [*plan.removed[:LISTED], *plan.changed[:LISTED], *plan.added[:LISTED]]
    if cause := plan.rulebook_edit:  # It explains the rest, so it comes first, however many cards there are.
        edits = [cause, *(edit for edit in edits if edit is not cause)]
    return {
        "plan": plan,
        "edits": edits,
        "unlisted": len(plan.all_edits) - len(edits),
        "stale": stale,
        "withdrawals": listing([*withdrawal_warnings(plan.changed), *removal_warnings(plan)]),
    }


def tell_done(request: HttpRequest, plan: store.Plan, change: Change | None) -> None:
    message = f"Done: {plan.summary}."
    if change and change.can_be_undone:
        undo_url = keeping_filter(request, admin_url(Change, "undo", change.pk))
        message = format_html('{} <a href="{}">Undo</a>', message, undo_url)
    messages.success(request, message)
