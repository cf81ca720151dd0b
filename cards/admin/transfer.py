"""Importing and exporting in the admin."""

import mimetypes
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from cards import store
from cards.library import Format, advice
from cards.library.containers import read_file
from cards.library.merge import Merger
from cards.library.problems import Problem, Refused, count, listing
from cards.library.reader import CardFile, valid_cards
from cards.library.shapes import BATTLE, Definition
from cards.models import BaseCard, Change, ReleaseFile, Source, SyncedFile
from cards.store import artwork, syncing
from cards.store.exporting import Export
from cards.store.history import overwritten_edits
from cards.store.importing import plan_import

from . import pending
from .pages import admin_url, confirm_plan, page, permission, require

_FILE_INPUT = forms.FileInput({"accept": ".json,.csv,.xlsx"})
_ENCODINGS = {
    "": "Unicode, or else Western European",
    "windows-1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac Roman)",
    "windows-1250": "Central European (Windows-1250)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)",
    "windows-1257": "Baltic (Windows-1257)",
    "windows-1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GBK, GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}


class ImportForm(forms.Form):
    file = forms.FileField(required=False, allow_empty_file=True, widget=_FILE_INPUT, help_text="JSON, CSV or XLSX.")
    encoding = forms.ChoiceField(
        required=False, choices=_ENCODINGS.items(), help_text="Choose one if the preview shows the wrong letters."
    )
    update = forms.BooleanField(
        label="Change only the columns that the sheet has",
        required=False,
        help_text="A sheet of just id and cost then works. Otherwise, a missing column is erased.",
    )
    base = forms.ChoiceField(
        label="Merge against",
        required=False,
        help_text="What the file started from. A merge keeps what was edited here since, and asks about conflicts.",
    )
    base_file = forms.FileField(label="Or against this file", required=False, widget=_FILE_INPUT)
    drop_examples = forms.BooleanField(label="Remove the unedited starter cards that the file lacks", required=False)
    prune = forms.BooleanField(label="Remove every card that the file lacks, except drafts", required=False)
    format = forms.ChoiceField(
        label="Library format",
        required=False,
        choices=[("", "Leave as it is"), *((f.value, f.title()) for f in Format)],
    )
    file_ticket = forms.CharField(required=False, widget=forms.HiddenInput)
    base_file_ticket = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, model: type[BaseCard]) -> None:
        super().__init__(*((request.POST.copy(), request.FILES) if request.method == "POST" else ()))
        self.shape = model.shape
        synced = syncing.bases(model.shape.ruleset).defer("content")[:30]
        releases = ReleaseFile.objects.filter(ruleset=model.shape.ruleset).order_by("-pk")
        self.fields["base"].choices = [  # type: ignore[attr-defined]
            ("", "Nothing: the file's cards replace ours"),
            *(
                (f"file {file.pk}", f"{file.path}, {timezone.localtime(file.synced_at):%Y-%m-%d %H:%M}")
                for file in synced
            ),
            *((f"release {pk}", f"Release {name}") for pk, name in releases.values_list("pk", "release__name")),
        ]
        for name, needed in (("prune", "cards.prune_cards"), ("format", "cards.change_library")):
            if request.POST.get(name):
                require(request, needed)
            if not request.user.has_perm(needed) or (name == "format" and model.shape is not BATTLE):
                del self.fields[name]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in ("file", "base_file"):
            try:
                if data.get(name):
                    data[f"{name}_ticket"] = self.data[f"{name}_ticket"] = pending.keep(data[name])  # type: ignore[index]
                data[name] = pending.fetch(data[f"{name}_ticket"]) if data.get(f"{name}_ticket") else None
            except Refused as refusal:
                self.add_error(name, str(refusal).capitalize())
        if not data.get("file") and "file" not in self.errors:
            self.add_error("file", "Choose a file.")
        return data

    def read(self) -> CardFile[Any]:
        return self._read("file", partial=self.cleaned_data["update"])

    def _read(self, field: str, *, partial: bool = False) -> CardFile[Any]:
        name, data = self.cleaned_data[field]
        return read_file(name, data, self.shape, encoding=self.cleaned_data["encoding"] or None, partial=partial)

    def base_cards(self, warnings: list[Problem] | None = None) -> Sequence[Definition] | None:
        kind, _, pk = self.cleaned_data["base"].partition(" ")
        if kind == "file":
            return syncing.synced_cards(SyncedFile.objects.get(pk=pk))
        if kind == "release":
            return [stored.card for stored in ReleaseFile.objects.get(pk=pk).stored()]
        if upload := self.cleaned_data["base_file"]:
            return valid_cards(upload[0], lambda: self._read("base_file"), warnings)
        return None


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
    choices = {key.removeprefix("conflict-"): side for key, side in request.POST.items() if key.startswith("conflict-")}
    merger = Merger(choices)  # type: ignore[arg-type]
    found["name"] = name

    def make_plan() -> store.Plan:
        file = form.read()
        base = form.base_cards(file.notes)
        result = plan_import(
            file,
            prune=options.get("prune", False),
            drop_examples=options["drop_examples"],
            format=Format(options["format"]) if options.get("format") else None,
            base=base,
            merger=merger,
            update=options["update"],
        )
        found.update(result=result, keep_columns=advice.UPDATE_COLUMNS(), warnings=listing(result.warnings))
        found["conflicts"] = [(conflict, choices.get(conflict.key)) for conflict in merger.conflicts]
        if merger.unsettled:
            raise Refused(f"choose a side in {count(len(merger.unsettled), 'conflict')} below, then preview again")
        found["overwritten"] = listing(list(overwritten_edits(result.plan))) if base is None else []
        return result.plan

    def remember(change: Change | None) -> str:
        syncing.remember(
            f"{name}, as {request.user} imported it", model.shape.ruleset, found["result"].file_cards, change
        )
        return admin_url(model, "changelist")

    return confirm_plan(request, make_plan, show, Source.IMPORT, name, then=remember)


def export_view(request: HttpRequest, model: type[BaseCard]) -> HttpResponse:
    require(request, permission("view", model))
    kind, shape = request.GET.get("as"), model.shape
    context: dict[str, Any] = {"shape": shape, "drafts": model.objects.filter(draft=True).count()}
    try:
        export = context["export"] = Export.of_library(shape.ruleset)
        if kind in ("json", "csv", "xlsx", "zip"):
            return _download(request, export, str(PurePath(shape.filename).with_suffix(f".{kind}")))
    except Refused as refusal:
        context["problems"] = listing(refusal.problems)
    return page(request, model, "export.html", f"Export {model._meta.verbose_name_plural}", **context)


def _download(request: HttpRequest, export: Export, name: str) -> HttpResponse:
    if name.endswith(".zip"):
        files = {f"configs/{export.shape.filename}": export.content()}
        content = artwork.zip_of(artwork.uploads_by_path(export.stored), files)
    else:
        content = export.content(name)
    # So that it can be picked as the base of a merge when it comes back.
    syncing.remember(f"{name}, as {request.user} downloaded it", export.shape.ruleset, export.cards)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, mimetypes.guess_type(name)[0] or "application/octet-stream", headers=headers)
