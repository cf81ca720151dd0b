"""Noticing that somebody else saved first, for the form of any kind of content."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ObjectDoesNotExist, ValidationError

from cards.library.diff import Difference
from cards.models import Change, Edit, Stored, kind_of
from cards.store.history import versions

#: What reading a version may raise when a browser sent something else.
UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, RecursionError)
_DELETED = "Someone else deleted this {noun} while you had it open, so your changes are not saved yet."


@dataclass
class Clash:
    """What happened to an item between opening its form and saving it."""

    differences: list[Difference]
    change: Change | None
    deleted: bool


class StoredForm(forms.ModelForm[Any]):
    """Carries the whole item as the form first showed it. More than a hash, so that a clash can be spelled out."""

    #: The hidden field that carries it.
    seen_field: ClassVar[str]
    clash_message: ClassVar[str]

    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        row = kwargs.get("instance")
        self.kind = kind_of(self._meta.model)
        self.saved: Stored | None = self.kind.get(row.pk) if row and row.pk else None
        if row and data is None:
            # What is shown must be no older than what is carried, or a save between the two would go unnoticed.
            with suppress(ObjectDoesNotExist):
                row.refresh_from_db()
        super().__init__(None if data is None else data.copy(), *args, **kwargs)
        self.initial[self.seen_field] = json.dumps(self.saved.to_json()) if self.saved else ""
        self.clash: Clash | None = None

    def stop_on_clash(self) -> None:
        """Refuses, once, to overwrite what somebody else saved after the page was opened."""
        seen, now = self.cleaned_data.get(self.seen_field, ""), self.initial[self.seen_field]
        if seen == now:
            return
        changed: list[Difference] = []
        if self.saved:
            with suppress(*UNREADABLE):
                opened = self.kind.from_json(json.loads(seen))
                if opened == self.saved:  # Such as a deck one of whose cards got another id.
                    return
                changed = Edit(opened, self.saved).differences
        self.clash = Clash(changed, self._change_that_saved_it(), deleted=not self.saved)
        self.data[self.seen_field] = now  # type: ignore[index]  # Having been told, they may save again.
        message = self.clash_message if self.saved else _DELETED
        raise ValidationError(message.format(noun=self.kind.noun))

    def _change_that_saved_it(self) -> Change | None:
        """The change that left the item as it is. None if it is deleted, or was last written outside the store."""
        last = versions(self.kind.name, self.saved.pk).first() if self.saved else None
        return last.change if last and last.edit.new == self.saved else None
