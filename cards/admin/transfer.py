"""Importing and exporting in the admin."""

import mimetypes
from pathlib import PurePath
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from cards import store
from cards.library import advice
from cards.library.learning import Corrections
from cards.library.learning.lessons import Undecided
from cards.library.merge import Merger
from cards.library.problems import CardLoadError, Problem, Refused, count, listing
from cards.models import BaseCard, Change, Proposal, Source
from cards.store import artwork
from cards.store.exporting import Export
from cards.store.importing import plan_import
from cards.store.overwriting import overwritten_edits
from cards.store.proposals.imports import keep_file

from .import_form import ImportForm as ImportForm
from .pages import admin_url, confirm_plan, page, permission, require


def import_view(request: HttpRequest, model: type[BaseCard]) -> HttpResponse:
    require(request, permission("add", model), permission("change", model))
    form = ImportForm(request, model)
    found: dict[str, Any] = {}

    def show(outcome: Any) -> HttpResponse:
        return page(
            request, model, "import.html", f"Import {model._meta.verbose_name_plural}", form=form, **found, **outcome
        )

    if not form.is_valid():
        return show({})
    options, name = form.cleaned_data, form.cleaned_data["file"][0]
    choices = form.answers("conflict-")
    merger = Merger(choices)  # type: ignore[arg-type]
    found.update(name=name, merging_against=form.base_label)

    def make_plan() -> store.Plan:
        if options.get("learn"):
            try:
                return plan_for(learn=True)
            except Undecided as question:
                found.update(heading="Choose, and preview again", lessons=[(each, "") for each in question.lessons])
                raise
        try:
            return plan_for(learn=False)
        except CardLoadError as error:
            if not (offered := form.arrival.unlearnt()):
                raise
            found.update(offered=offered, may_learn="learn" in form.fields)
            # A few are enough, or the offer would stand below a hundred lines about the same key.
            raise CardLoadError(map(Problem, listing(error.problems, 5))) from error

    def plan_for(*, learn: bool) -> store.Plan:
        doubts: list[Problem] = []
        corrections = Corrections(form.answers("meant-"), form.answers("guess-"))
        reading = form.arrival.against(form.chosen_base(doubts), learn=learn, corrections=corrections)
        reading.file.notes += doubts
        base, learnt = reading.base, reading.learnt
        if learnt:
            found.update(learnt=learnt, lessons=[*learnt.misspelt, *((lesson, "") for lesson in learnt.lessons)])
        result = plan_import(
            reading.file,
            prune=options.get("prune", False),
            drop_examples=options["drop_examples"],
            format=form.arrival.format,
            base=base,
            merger=merger,
            update=options["update"],
            learnt=learnt,
            intake=form.intake,
        )
        result.file_cards = reading.as_written or result.file_cards
        found.update(result=result, keep_columns=advice.UPDATE_COLUMNS(), warnings=listing(result.warnings))
        found["conflicts"] = [(conflict, choices.get(conflict.key)) for conflict in merger.conflicts]
        if merger.unsettled:
            raise Refused(f"choose a side in {count(len(merger.unsettled), 'conflict')} below, then preview again")
        overwritten = list(overwritten_edits(result.plan)) if base is None else []
        found.update(overwritten=listing(overwritten), in_admin=all(edit.in_admin for edit in overwritten))
        return result.plan

    described = f"{name}, as {request.user} imported it"

    def keep_for_later(proposal: Proposal) -> None:
        keep_file(proposal, found["result"], described)

    def remember(change: Change | None) -> str:
        found["result"].record(described, change)
        return admin_url(model, "changelist")

    return confirm_plan(request, make_plan, show, Source.IMPORT, name, then=remember, proposed=keep_for_later)


def export_view(request: HttpRequest, model: type[BaseCard]) -> HttpResponse:
    require(request, permission("view", model))
    kind, shape = request.GET.get("as"), model.shape
    context: dict[str, Any] = {"shape": shape, "drafts": model.objects.filter(draft=True).count()}
    try:
        # The page itself opens as long as there is a workbook to offer.
        name = {"json": "", "zip": "", "csv": "cards.csv"}.get(kind or "", "cards.xlsx")
        export = context["export"] = Export.of_library(shape.ruleset, name)
        if kind == "json":
            return _download(request, export, export.filename)
        if kind in ("csv", "xlsx", "zip"):
            return _download(request, export, str(PurePath(shape.filename).with_suffix(f".{kind}")))
    except Refused as refusal:
        context["problems"] = listing(refusal.problems)
    return page(request, model, "export.html", f"Export {model._meta.verbose_name_plural}", **context)


def _download(request: HttpRequest, export: Export, name: str) -> HttpResponse:
    if name.endswith(".zip"):
        files = {export.path_in_zip: export.content()}
        content = artwork.zip_of(artwork.uploads_by_path(export.stored), files)
    else:
        content = export.content(name)
        export = export.for_file(name)
    # So that it can be picked as the base of a merge when it comes back.
    export.remember(f"{name}, as {request.user} downloaded it", downloaded_by=request.user)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, mimetypes.guess_type(name)[0] or "application/octet-stream", headers=headers)
