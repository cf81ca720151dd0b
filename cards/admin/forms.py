"""The card form: text that is kept as typed, artwork, and noticing that somebody else saved first."""

from typing import Any

from django import forms

from cards.assets import picture_type
from cards.library.values import unix_lines
from cards.models import Artwork
from cards.models.artwork import MAX_BYTES

from .clashes import Clash as Clash
from .clashes import StoredForm

NEEDS_PICTURE_ENDING = "The uploaded picture is copied here, so this must end in .png or .jpg."


class VerbatimField(forms.CharField):
    """Keeps spaces, and turns a browser's CRLF back into LF, so that saving without edits changes nothing."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(strip=False, **kwargs)

    def to_python(self, value: Any) -> str:
        return unix_lines(super().to_python(value) or "")


class CardForm(StoredForm):
    seen_field = "seen"
    clash_message = "Not saved: somebody else changed this card while you had it open."

    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    artwork = forms.ModelChoiceField(Artwork.objects.only("pk"), required=False, widget=forms.HiddenInput)
    upload = forms.FileField(
        label="Picture",
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg"}),
        help_text=f"A PNG or JPEG of up to {MAX_BYTES >> 20} MB. An export converts it to suit the texture path.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.effects_come_from_form = True

    def clean_upload(self) -> Artwork | None:
        if not (upload := self.cleaned_data["upload"]):
            return None
        artwork = Artwork.from_upload(upload)
        artwork.keep()  # At once: a browser forgets the file when the form comes back with an error.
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
            self.stop_on_clash()
        return cleaned
