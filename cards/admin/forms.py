"""The card form: text that is kept as typed, artwork, and noticing that somebody else saved first."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ObjectDoesNotExist, ValidationError

from cards.assets import picture_type
from cards.library.diff import Difference
from cards.library.values import unix_lines
from cards.models import Artwork, BaseCard, Change, Stored
from cards.models.artwork import MAX_BYTES
from cards.models.stored import stored_differences
from cards.store.history import versions

NEEDS_PICTURE_ENDING = "The uploaded picture is copied here, so this must end in .png or .jpg."


class VerbatimField(forms.CharField):
    """Keeps spaces, and turns a browser's CRLF back into LF, so that saving without edits changes nothing."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(strip=False, **kwargs)

    def to_python(self, value: Any) -> str:
        return unix_lines(super().to_python(value) or "")


@dataclass
class Clash:
    """What happened to a card between opening its form and saving it."""

    differences: list[Difference]
    change: Change | None
    deleted: bool


class CardForm(forms.ModelForm[BaseCard]):
    #: The whole card as the form first showed it. More than a hash, so that a clash can be spelled out.
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    artwork = forms.ModelChoiceField(Artwork.objects.only("pk"), required=False, widget=forms.HiddenInput)
    upload = forms.FileField(
        label="Picture",
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg"}),
        help_text=f"A PNG or JPEG of up to {MAX_BYTES >> 20} MB. An export converts it to suit the texture path.",
    )

    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        row = kwargs.get("instance")
        self.saved: Stored | None = next(iter(type(row).objects.filter(pk=row.pk).stored()), None) if row else None
        if row and data is None:
            # What is shown must be no older than `seen`, or a save that landed between the two would go unnoticed.
            with suppress(ObjectDoesNotExist):
                row.refresh_from_db()
        super().__init__(None if data is None else data.copy(), *args, **kwargs)
        self.instance.effects_come_from_form = True  # type: ignore[attr-defined]
        self.initial["seen"] = json.dumps(self._now) if self._now else ""
        self.clash: Clash | None = None

    @property
    def _now(self) -> dict[str, Any] | None:
        return self.saved.to_json() if self.saved else None

    def clean_upload(self) -> Artwork | None:
        if not (upload := self.cleaned_data["upload"]):
            return None
        artwork = Artwork.from_bytes(upload.read(MAX_BYTES + 1))
        # Kept at once: a browser forgets the file when the form comes back with an error.
        Artwork.objects.bulk_create([artwork], ignore_conflicts=True)
        self.data["artwork"] = artwork.pk  # type: ignore[index]
        return artwork

    def clean(self) -> dict[str, Any]:
        super().clean()
        cleaned = self.cleaned_data
        cleaned["artwork"] = cleaned.get("upload") or cleaned.get("artwork")
        moved_or_new = cleaned.get("upload") or "texture_path" in self.changed_data
        if cleaned["artwork"] and moved_or_new and not picture_type(cleaned.get("texture_path", ".png")):
            self.add_error("texture_path", NEEDS_PICTURE_ENDING)
        if "_saveasnew" not in self.data and "_preview" not in self.data:
            self._stop_on_clash(cleaned.get("seen", ""))
        return cleaned

    def _stop_on_clash(self, seen: str) -> None:
        if seen == self.initial["seen"]:
            return
        try:
            changed = stored_differences(json.loads(seen), self._now) if self.saved else []
        except (ValueError, TypeError, AttributeError, RecursionError):
            changed = []
        last = self.saved and versions(self.instance.shape.ruleset, self.saved.pk).first()
        by = last.change if last and last.edit.new == self.saved else None
        self.clash = Clash(changed, by, deleted=not self.saved)
        self.data["seen"] = self.initial["seen"]  # type: ignore[index]  # Having been told, they may save again.
        raise ValidationError("Not saved: somebody else changed this card while you had it open.")
