"""Tags for the proposals that wait, and for the buttons that add to them."""

from typing import Any

from django import template
from django.db.models import Model

from cards.models import KINDS, Proposal, kind_of
from cards.store.review import needs_review

register = template.Library()
#: How many are listed on a page that is about something else, and how many a save can be added to.
SHOWN, OFFERED = 8, 50


@register.inclusion_tag("admin/cards/proposals/waiting.html", takes_context=True)
def waiting_proposals(context: template.Context) -> dict[str, Any]:
    if not context["request"].user.has_perm("cards.view_proposal"):
        return {}
    waiting = Proposal.objects.waiting()
    return {"proposals": waiting[:SHOWN], "total": waiting.count()}


@register.simple_tag(takes_context=True)
def must_propose(context: template.Context) -> bool:
    return needs_review(context["request"].user)


@register.simple_tag
def open_proposals() -> list[Proposal]:
    return list(Proposal.objects.waiting()[:OFFERED])


@register.simple_tag
def proposals_changing(row: Model | None) -> list[Proposal]:
    if not (row and row.pk):
        return []
    return list(Proposal.objects.waiting().filter(edits__kind=kind_of(type(row)).name, edits__item_pk=row.pk)[:SHOWN])


@register.simple_tag(takes_context=True)
def posted(context: template.Context, name: str) -> str:
    """What was typed in an input that belongs to no Django form, for a page that comes back."""
    return str(context["request"].POST.get(name, ""))


@register.filter
def is_content(opts: object) -> bool:
    """Whether a page of Django's own is about something that the store keeps."""
    return any(kind.model._meta is opts for kind in KINDS.values())
