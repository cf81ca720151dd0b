"""The page that previews and saves the cells that were typed in the table."""

import json
from dataclasses import fields
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect

from cards.library.problems import count, listing
from cards.library.values import unix_lines
from cards.models import BaseCard, Source
from cards.store.grid import GridEdit, TypedCell
from cards.web.list_filters import filtered_list

from ..pages import admin_url, confirm_plan, page, permission, require

#: In the session: the latest batches of cells that were taken. The browser keeps a cell until it sees its batch here.
TAKEN = "grid batches"
_BATCHES_KEPT = 20


def grid_view(request: HttpRequest, model: type[BaseCard]) -> HttpResponse:
    require(request, permission("change", model))
    back = redirect(filtered_list(request, admin_url(model, "changelist")))
    if "cells" not in request.POST:
        return back
    cells = _cells(request.POST["cells"])
    edit = GridEdit(model.shape.ruleset, cells, request.POST.getlist("overwrite"))

    def show(outcome: Any) -> HttpResponse:
        posted = {name: request.POST.get(name, "") for name in ("cells", "batch")}
        context = {"posted": posted, "grid": edit, "text_warnings": listing(edit.warnings), **outcome}
        return page(request, model, "grid/save.html", f"Save {count(len(cells), 'cell')}", **context)

    response: HttpResponse = back
    if "discard" not in request.POST:
        response = confirm_plan(request, edit.plan, show, Source.BULK, "in the table")
    if isinstance(response, HttpResponseRedirect):
        taken = [*request.session.get(TAKEN, ()), request.POST.get("batch", "")[:100]]
        request.session[TAKEN] = taken[-_BATCHES_KEPT:]
        if edit.left_out:
            messages.warning(request, f"Left out {count(len(edit.left_out), 'cell')} that had changed meanwhile.")
    return response


def _cells(posted: str) -> list[TypedCell]:
    try:
        cells = [TypedCell(**{each.name: cell[each.name] for each in fields(TypedCell)}) for cell in json.loads(posted)]
        return [_checked(cell) for cell in cells]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise BadRequest("The cells cannot be read.") from error


def _checked(cell: TypedCell) -> TypedCell:
    texts = (cell.card, cell.column, cell.was, cell.text)
    if type(cell.pk) is not int or not all(isinstance(text, str) for text in texts):
        raise TypeError(cell)
    # Half of an emoji is JSON, but cannot be shown on a page.
    return TypedCell(cell.pk, *(unix_lines(text).encode(errors="replace").decode() for text in texts))
