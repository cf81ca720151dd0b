"""The import page's form: the file, how to read it, and what to merge it against."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import capfirst

from cards.library import Format
from cards.library.containers import named_base
from cards.library.learning.files import read_any_version
from cards.library.problems import Problem, Refused
from cards.library.reader import CardFile, valid_file
from cards.library.shapes import BATTLE, Definition
from cards.models import BaseCard, ReleaseFile, SyncedFile
from cards.store import syncing
from cards.store.arrivals import Arrival
from cards.store.bases import Base
from cards.store.intake import Intake
from cards.web.parameters import primary_key_in

from . import pending
from .pages import require

#: How many of everybody's latest files are offered as a base, beside all of the user's own downloads.
_RECENT = 30
_UPLOAD = "upload"
_PERMISSIONS = {"prune": "cards.prune_cards", "format": "cards.change_library", "learn": "cards.change_libraryrulebook"}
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
    learn = forms.BooleanField(
        label="Learn what is new in the file",
        required=False,
        help_text="New fields, effect types and rarities join the rulebook. The preview lists them.",
    )
    as_drafts = forms.BooleanField(
        label="Import new cards as drafts", required=False, help_text="They stay out of the game until published."
    )
    write_descriptions = forms.BooleanField(label="Write blank descriptions from the effects", required=False)
    adopt_notes = forms.BooleanField(label="Keep the sheet's Notes column as the cards' notes", required=False)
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
    #: The choice of `base` that was made for the user, because the file names it.
    named_base = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, model: type[BaseCard]) -> None:
        if request.method == "POST":
            super().__init__(request.POST.copy(), request.FILES)
        else:
            super().__init__()
        self.shape, self.user = model.shape, request.user
        self.initial["learn"] = "learn" in request.GET
        #: Someone who comes from the home page with the game's file needs none of the options yet.
        self.folds_options = self.initial["learn"] and not self.is_bound
        for name, needed in _PERMISSIONS.items():
            if request.POST.get(name):
                require(request, needed)
            if not request.user.has_perm(needed) or (name in ("format", "learn") and model.shape is not BATTLE):
                del self.fields[name]
        if model.shape is not BATTLE:
            del self.fields["write_descriptions"]
        #: The name and content of each file, whether it was uploaded now or is kept from an earlier preview.
        self.uploads: dict[str, tuple[str, bytes]] = {}
        self._upload_errors: dict[str, str] = {}
        if self.is_bound:
            self._take_uploads()
        self.fields["base"].choices = self._base_choices().items()  # type: ignore[attr-defined]

    @property
    def option_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name != "file"]

    def _take_uploads(self) -> None:
        """Keeps new files, and makes "Merge against" show whatever base will be used."""
        data: Any = self.data
        for name in ("file", "base_file"):
            try:
                if name in self.files:
                    data[f"{name}_ticket"] = pending.keep(self.files[name])  # type: ignore[arg-type]
                if ticket := data.get(f"{name}_ticket"):
                    self.uploads[name] = pending.fetch(ticket)
            except Refused as refusal:
                data[f"{name}_ticket"] = ""
                self._upload_errors[name] = str(capfirst(str(refusal)))
        if "file" in self.files and "file" in self.uploads:
            chosen_by_user = data.get("base", "") not in ("", data.get("named_base"))
            named = syncing.named(named_base(*self.uploads["file"]), self.shape.ruleset, self.user)
            data["named_base"] = f"file {named.pk}" if named else ""
            if not chosen_by_user:
                data["base"] = data["named_base"]
        if "base_file" in self.files and "base_file" in self.uploads:
            data["base"] = _UPLOAD

    def _base_choices(self) -> dict[str, str]:
        synced = syncing.bases(self.shape.ruleset)
        wanted = Q(downloaded_by=self.user.pk) | Q(pk__in=list(synced.values_list("pk", flat=True)[:_RECENT]))
        for name in ("base", "named_base"):
            kind, _, pk = self.data.get(name, "").partition(" ")
            if kind == "file":
                wanted |= Q(pk=primary_key_in(pk))
        choices = {"": "Nothing: the file's cards replace ours"}
        if "base_file" in self.uploads:
            choices[_UPLOAD] = f"{self.uploads['base_file'][0]}, which you chose below"
        for file in sorted(synced.filter(wanted), key=lambda file: file.downloaded_by_id != self.user.pk):
            choices[f"file {file.pk}"] = f"{file.path}, {timezone.localtime(file.synced_at):%Y-%m-%d %H:%M}"
        releases = ReleaseFile.objects.filter(ruleset=self.shape.ruleset).order_by("-pk")
        return choices | {
            f"release {pk}": f"Release {name}" for pk, name in releases.values_list("pk", "release__name")
        }

    def clean(self) -> dict[str, Any]:
        for name in ("file", "base_file"):
            self.cleaned_data[name] = self.uploads.get(name)
        if "file" not in self.uploads:
            self.add_error("file", self._upload_errors.get("file", "Choose a file."))
        if "base_file" in self._upload_errors and ("base_file" in self.files or self.data.get("base") == _UPLOAD):
            self.add_error("base_file", self._upload_errors["base_file"])
        return self.cleaned_data

    @property
    def base_label(self) -> str:
        """What the file is merged against, or nothing."""
        chosen = self.cleaned_data["base"]
        return dict(self.fields["base"].choices)[chosen] if chosen else ""  # type: ignore[attr-defined]

    @property
    def arrival(self) -> Arrival:
        options = self.cleaned_data
        format = Format(options["format"]) if options.get("format") else None
        return Arrival(*self.uploads["file"], self.shape, options["encoding"] or None, options["update"], format)

    @property
    def intake(self) -> Intake:
        options = self.cleaned_data
        return Intake(options["as_drafts"], options["adopt_notes"], options.get("write_descriptions", False))

    def read(self) -> CardFile[Any]:
        return self.arrival.read()

    def _read_base_file(self) -> CardFile[Any]:
        arrival = self.arrival
        return read_any_version(*self.uploads["base_file"], self.shape, arrival.rulebook, arrival.encoding)

    def chosen_base(self, warnings: list[Problem] | None = None) -> Base | None:
        kind, _, pk = self.cleaned_data["base"].partition(" ")
        if kind == "file":
            return syncing.base_of(SyncedFile.objects.get(pk=pk))
        if kind == "release":
            return Base.of_release(ReleaseFile.objects.get(pk=pk))
        if kind == _UPLOAD:
            return Base.of_file(valid_file(self.uploads["base_file"][0], self._read_base_file, warnings))
        return None

    def base_cards(self) -> Sequence[Definition] | None:
        base = self.chosen_base()
        return base.cards if base else None
