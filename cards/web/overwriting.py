"""Noticing that somebody else saved first, for the forms of things that have no history, such as an account."""

import json
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import capfirst


class CheckedForm(forms.ModelForm[Any]):
    """Carries its values as it first showed them, and refuses once to overwrite a save that was made since."""

    opened_with = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(None if data is None else data.copy(), *args, **kwargs)
        self._stored = {
            name: _spelled(self.get_initial_for_field(field, name))
            for name, field in self.fields.items()
            if self.instance.pk and name in self.initial and not field.disabled
        }
        self.initial["opened_with"] = json.dumps(self._stored)

    def clean(self) -> dict[str, Any] | None:
        opened = _values_in(self.cleaned_data.get("opened_with", ""))
        changed = [
            f"{capfirst(self[name].label)} is now “{value}”"
            for name, value in self._stored.items()
            if opened.get(name, value) != value
        ]
        if changed:
            self.data["opened_with"] = self.initial["opened_with"]  # type: ignore[index]  # They have now been told.
            raise ValidationError(
                f"Not saved: somebody changed this while you had it open. {'. '.join(changed)}. "
                "Save again to replace that with what is below."
            )
        return super().clean()


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(sorted(map(str, value))) or "none"
    return str(value)


def _values_in(text: str) -> dict[str, object]:
    """What the hidden field holds, or nothing if a script left it out or sent something else."""
    try:
        values = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}
