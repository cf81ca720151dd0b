"""`{% open_work %}`: what is unfinished, on the form that makes a release."""

from itertools import islice
from typing import Any

from django import template

from cards import store
from cards.models import MODELS
from cards.store.warnings import open_warnings

register = template.Library()
SHOWN = 10


@register.inclusion_tag("admin/cards/release/open_work.html", takes_context=True)
def open_work(context: template.Context) -> dict[str, Any]:
    """Lists the drafts, and the published cards that have warnings. A draft's do not count, as it is not released."""
    warned, drafts = [], []
    for ruleset, model in MODELS.items():
        cards, warnings = store.all_cards(ruleset), open_warnings(ruleset)
        if found := [stored for stored in cards if not stored.draft and stored.pk in warnings]:
            listed = [(stored, warnings[stored.pk]) for stored in islice(found, SHOWN)]
            warned.append({"opts": model._meta, "total": len(found), "cards": listed})
        if found := [stored for stored in cards if stored.draft]:
            drafts.append({"opts": model._meta, "total": len(found), "cards": found[:SHOWN]})
    return {"warned": warned, "drafts": drafts, "request": context["request"]}
