"""The parts of the card list: the search box with its menus, and the table."""

from collections.abc import Iterator
from typing import Any

from django import template
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.contrib.admin.views.main import SEARCH_VAR
from django.utils.text import slugify

from cards.admin.filters import ViewFilter
from cards.admin.grid.changelist import COLUMNS, CardList
from cards.admin.grid.examples import examples, written
from cards.admin.grid.saving import TAKEN
from cards.admin.pages import admin_url
from cards.library.grid import cell_text, is_editable
from cards.library.search import Key, Kind

register = template.Library()


@register.inclusion_tag("admin/cards/grid/search.html")
def card_search(cl: CardList) -> dict[str, Any]:
    mistake, keys = cl.mistake, list(cl.catalogue.keys)
    shown = cl.columns
    kept = [(name, value) for name, values in cl.filter_params.items() for value in values]
    groups: dict[str, list[Key]] = {"Shown": shown[1:], "Card": [], "Effect values": [], "Upgrade": []}
    for key in keys:
        if key in shown:
            continue
        if key.of_upgrade:
            groups["Upgrade"].append(key)
        elif key.effect:
            groups["Effect values"].append(key)
        else:
            groups["Card"].append(key)
    around = None
    if mistake:
        around = cl.query[: mistake.start], cl.query[mistake.start : mistake.end], cl.query[mistake.end :]
    return {
        "cl": cl,
        "mistake": mistake,
        "around": around,
        "examples": [(query, meaning, cl.query_link(query)) for query, meaning in examples(cl.catalogue)],
        "key_names": [written(key.name) for key in keys if not key.of_upgrade],
        "has_upgrades": any(key.of_upgrade for key in keys),
        "kept_by_search": [(name, value) for name, value in kept if name != SEARCH_VAR],
        "kept_by_columns": [(name, value) for name, value in kept if name != COLUMNS],
        "column_groups": {name: group for name, group in groups.items() if group},
        "usual_columns": cl.get_query_string({COLUMNS: None}),
        "filters": list(_filters(cl)),
    }


def _filters(cl: CardList) -> Iterator[dict[str, Any]]:
    for spec in cl.filter_specs:
        if not isinstance(spec, ViewFilter):
            choices = list(spec.choices(cl))
            chosen = [choice["display"] for choice in choices[1:] if choice["selected"]]
            yield {"title": spec.title, "choices": choices, "chosen": chosen}


@register.inclusion_tag("admin/cards/grid/table.html", takes_context=True)
def card_table(context: template.RequestContext, cl: CardList) -> dict[str, Any]:
    admin: Any = cl.model_admin
    may_edit = admin.has_change_permission(context["request"])
    cards = {stored.pk: stored for stored in cl.catalogue.entries}
    has_boxes = "action_checkbox" in cl.list_display
    headings = [_heading(cl, key) for key in cl.columns]
    rows = [
        {
            "pk": str(row.pk),
            "url": add_preserved_filters(context, admin_url(cl.model, "change", row.pk)),
            "box": admin.action_checkbox(row) if has_boxes else "",
            "status": admin.status(row),
            "cells": [
                (heading["css"], cell_text(key, cards[row.pk]), may_edit and is_editable(key, cards[row.pk]))
                for key, heading in zip(cl.columns, headings, strict=True)
            ],
        }
        for row in cl.result_list
        if row.pk in cards  # It may have been added this very moment.
    ]
    return {"headings": headings, "rows": rows, "has_boxes": has_boxes, "may_edit": may_edit}


def _heading(cl: CardList, key: Key) -> dict[str, Any]:
    order = next((order for order in cl.orders if order.key is key), None)
    return {
        "key": key,
        "css": f"field-{slugify(key.name.replace('.', '-'))} is-{key.kind.value}",
        "link": cl.sort_link(key),
        "sorted": order and ("descending" if order.descending else "ascending"),
        "suggestions": ["yes", "no"] if key.kind is Kind.FLAG else list(key.choices.values()),
    }


@register.inclusion_tag("admin/cards/grid/unsaved.html", takes_context=True)
def unsaved_cells(context: template.RequestContext, cl: CardList) -> dict[str, Any]:
    request = context["request"]
    return {
        "may_edit": cl.model_admin.has_change_permission(request),
        "url": add_preserved_filters(context, admin_url(cl.model, "grid")),
        "shelf": f"cardsite.cells.{request.user.pk}.{cl.opts.model_name}",
        "taken": request.session.get(TAKEN, []),
        "csrf_token": context.get("csrf_token"),
    }
