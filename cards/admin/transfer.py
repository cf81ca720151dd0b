"""Importing and exporting in the admin."""

import mimetypes
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from cards import store
from cards.library import advice
from cards.library.learning import Corrections, Learnt
from cards.library.learning.lessons import Undecided
from cards.library.merge import Merger
from cards.library.problems import CardLoadError, Problem, Refused, count, listing
from cards.models import BaseCard, Change, Proposal, Source
from cards.store import artwork
from cards.store.exporting import Export
from cards.store.importing import Import, plan_import
from cards.store.overwriting import overwritten_edits
from cards.store.proposals.imports import keep_file
from cards.web.parameters import chosen_sides, values_under

from .import_form import ImportForm as ImportForm
from .pages import admin_url, confirm_plan, page, permission, require


def import_view(request: HttpRequest, model: type[BaseCard]) -> HttpResponse:
    require(request, permission("add", model), permission("change", model))
    return _ImportPage(request, model).respond()


class _ImportPage:
    """One request to the import page: it shows the form, previews the file, or imports it."""

    #: Set once the file has been planned.
    result: Import

    def __init__(self, request: HttpRequest, model: type[BaseCard]) -> None:
        self.request, self.model = request, model
        self.form = ImportForm(request, model)
        #: For the template. Planning adds what it finds, which is shown even if the plan is then refused.
        self.context: dict[str, object] = {"form": self.form}

    def respond(self) -> HttpResponse:
        if not self.form.is_valid():
            return self.show({})
        self.context.update(name=self.file_name, merging_against=self.form.base_label)
        return confirm_plan(
            self.request,
            self.make_plan,
            self.show,
            Source.IMPORT,
            self.file_name,
            then=self.remember_file,
            proposed=self.keep_file_in,
        )

    def show(self, outcome: Mapping[str, Any]) -> HttpResponse:
        title = f"Import {self.model._meta.verbose_name_plural}"
        return page(self.request, self.model, "import.html", title, **self.context, **outcome)

    @property
    def file_name(self) -> str:
        name, _ = self.form.uploads["file"]
        return name

    @property
    def file_description(self) -> str:
        """What "Merge against" will call the file."""
        return f"{self.file_name}, as {self.request.user} imported it"

    def remember_file(self, change: Change | None) -> str:
        """Returns the address to go to next."""
        self.result.record(self.file_description, change)
        return admin_url(self.model, "changelist")

    def keep_file_in(self, proposal: Proposal) -> None:
        keep_file(proposal, self.result, self.file_description)

    def make_plan(self) -> store.Plan:
        if self.form.cleaned_data.get("learn"):
            try:
                return self._plan(learn=True)
            except Undecided as question:
                lessons = [(lesson, "") for lesson in question.lessons]
                self.context.update(heading="Choose, and preview again", lessons=lessons)
                raise
        try:
            return self._plan(learn=False)
        except CardLoadError as error:
            offered = self.form.arrival.unlearnt()
            if not offered:
                raise
            self.context.update(offered=offered, may_learn="learn" in self.form.fields)
            # A few are enough, or the offer would stand below a hundred lines about the same key.
            raise CardLoadError(map(Problem, listing(error.problems, 5))) from error

    def _plan(self, *, learn: bool) -> store.Plan:
        form, options, posted = self.form, self.form.cleaned_data, self.request.POST
        base_warnings: list[Problem] = []
        corrections = Corrections(values_under(posted, "meant-"), values_under(posted, "guess-"))
        reading = form.arrival.against(form.chosen_base(base_warnings), learn=learn, corrections=corrections)
        reading.file.notes += base_warnings
        if reading.learnt:
            self._show_lessons(reading.learnt)
        merger = Merger(chosen_sides(posted))
        result = self.result = plan_import(
            reading.file,
            prune=options.get("prune", False),
            drop_examples=options["drop_examples"],
            format=form.arrival.format,
            base=reading.base,
            merger=merger,
            update=options["update"],
            learnt=reading.learnt,
            intake=form.intake,
        )
        result.file_cards = reading.as_written or result.file_cards
        self.context.update(result=result, keep_columns=advice.UPDATE_COLUMNS(), warnings=listing(result.warnings))
        self.context["conflicts"] = [(conflict, merger.choices.get(conflict.key)) for conflict in merger.conflicts]
        if merger.unsettled:
            raise Refused(f"choose a side in {count(len(merger.unsettled), 'conflict')} below, then preview again")
        overwritten = list(overwritten_edits(result.plan)) if reading.base is None else []
        self.context.update(overwritten=listing(overwritten), in_admin=all(edit.in_admin for edit in overwritten))
        return result.plan

    def _show_lessons(self, learnt: Learnt) -> None:
        lessons = [*learnt.misspelt, *((lesson, "") for lesson in learnt.lessons)]
        self.context.update(learnt=learnt, lessons=lessons)


def export_view(request: HttpRequest, model: type[BaseCard]) -> HttpResponse:
    require(request, permission("view", model))
    kind, shape = request.GET.get("as"), model.shape
    context: dict[str, Any] = {"shape": shape, "drafts": model.objects.filter(draft=True).count()}
    try:
        if kind in ("json", "zip"):
            sheet_name = ""
        elif kind == "csv":
            sheet_name = "cards.csv"
        else:  # The page itself opens as long as there is a workbook to offer.
            sheet_name = "cards.xlsx"
        export = context["export"] = Export.of_library(shape.ruleset, sheet_name)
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
