"""Downloading `rulebook.json`, and importing one."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from cards.library.problems import Problem, Refused, listing
from cards.library.rulebook.files import FILENAME, dump_rulebook, parse_rulebook
from cards.models import Library
from cards.store.privacy import as_imported

from .. import pending
from .reading import rulebook_page
from .saving import lock_for, save


def download(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, FILENAME)}
    return HttpResponse(dump_rulebook(Library.current().rulebook), content_type="application/json", headers=headers)


def import_view(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {}

    def show(outcome: Mapping[str, Any]) -> HttpResponse:
        return rulebook_page(request, "import.html", "Import a rulebook", **context, **outcome)

    if request.method != "POST":
        return show({})
    notes: list[Problem] = []
    try:
        upload = request.FILES.get("file")
        ticket = pending.keep(upload) if upload else request.POST.get("ticket")
        if not ticket:
            raise Refused("choose a file to import")
        name, data = pending.fetch(ticket)
        rulebook = parse_rulebook(data, name, notes)
    except Refused as refusal:
        return show({"problems": listing(refusal.problems)})
    context |= {"ticket": ticket, "name": name, "notes": listing(notes)}
    with lock_for(request):
        rulebook = as_imported(rulebook, Library.current().rulebook)
        return save(request, rulebook, f"import {name}", show, ask=True)
