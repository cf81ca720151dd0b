"""The inputs for one object's declared fields, as a part of a form: a card's, an upgrade's or an effect's."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from django import forms

from cards.library.fields import Field, Unreadable
from cards.library.frozen import thawed
from cards.library.problems import Problem, show
from cards.library.repairs import Fields
from cards.models.rows import field_message

from ..forms import VerbatimField
from .inputs import INHERITED, Input, input_for, key_in

PRIVATE = "Private: it never reaches the game."


class FieldGroup:
    """Adds an input for each field to a form, and reads their values back.

    A blank input cannot tell an absent key from null or `""`. So the page carries the values that it first showed,
    and an input that still shows one of them keeps exactly that.
    """

    def __init__(
        self,
        form: forms.BaseForm,
        prefix: str,
        fields: Sequence[Field],
        saved: Mapping[str, Any] | None,
        *,
        inherits: bool = False,
    ) -> None:
        """`saved` is None where the form replaces no stored object, as a copy's or an effect's does not."""
        self.form, self.prefix = form, prefix
        inputs = [input_for(field, inherits=inherits) for field in fields]
        self.inputs = {f"{prefix}-{each.name}": each for each in inputs}
        self.carrier = f"{prefix}_values"
        form.fields[self.carrier] = forms.CharField(required=False, widget=forms.HiddenInput)
        form.initial[self.carrier] = json.dumps(saved) if saved else ""
        self.first = self._carried(saved or {})
        for name, each in self.inputs.items():
            form.initial[name] = each.shown((saved or {}).get(each.field.key))
            if form.is_bound and form.add_prefix(name) not in form.data:
                self._fill_in(name, each, self.first if saved is None else saved)
            form.fields[name] = self._form_field(each, form.data.get(form.add_prefix(name), form.initial[name]))

    def __iter__(self) -> Iterator[forms.BoundField]:
        return (self.form[name] for name in self.inputs)

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def hidden(self) -> forms.BoundField:
        return self.form[self.carrier]

    def _carried(self, saved: Mapping[str, Any]) -> dict[str, Any]:
        if (text := self.form.data.get(self.form.add_prefix(self.carrier))) is not None:
            with suppress(ValueError, RecursionError):
                if isinstance(carried := json.loads(text or "{}"), dict):
                    return carried
        return dict(saved)

    def _fill_in(self, name: str, each: Input, kept: Mapping[str, Any]) -> None:
        """Supplies the kept value for an input that the page lacked, as it is older than the field's declaration."""
        key = each.field.key
        if key in kept:
            self.first[key] = kept[key]
        else:
            self.first.pop(key, None)
        self.form.data[self.form.add_prefix(name)] = each.shown(self.first.get(key))  # type: ignore[index]

    def _form_field(self, each: Input, text: str) -> forms.Field:
        field, widget = each.field, each.widget(text)
        if each.inherits and not isinstance(widget, forms.Select):
            widget.attrs["placeholder"] = INHERITED
        notes = (field.help, each.hint, PRIVATE if field.private else "")
        return VerbatimField(label=field.title, help_text=" ".join(filter(None, notes)), widget=widget, required=False)

    def clean(self) -> dict[str, Any]:
        """The valid values by key, as JSON. Each fault is added to the form, at its input."""
        self._report_orphans()
        values = {}
        for name, each in self.inputs.items():
            if name not in self.form.cleaned_data:
                continue
            key, text = each.field.key, self.form.cleaned_data[name]
            first = self.first.get(key)
            is_untouched = text == each.shown(first) and (first is not None or not each.field.required)
            try:
                value, problems = checked(each.field, first if is_untouched else thawed(each.edited(text, first)))
            except Unreadable as error:
                value, problems = None, [Problem(str(error))]
            for problem in problems:
                self.form.add_error(name, field_message(problem))
            if not problems and (value is not None or (is_untouched and key in self.first)):
                values[key] = value
        return values

    def _report_orphans(self) -> None:
        """Refuses what was typed for a field that is gone or of another kind now. The next page lacks that input."""
        start = self.form.add_prefix(f"{self.prefix}-")
        known = set(map(self.form.add_prefix, self.inputs))
        for name in self.form.data:
            if name.startswith(start) and name not in known and (text := self.form.data[name]):
                key = key_in(name.rpartition("-")[2])
                self.form.add_error(
                    None,
                    f"Not saved: the rulebook changed while you had this card open, and {show(key)} is gone or of "
                    f"another kind. It held: {text}",
                )


def checked(field: Field, value: Any) -> tuple[Any, list[Problem]]:
    """The value as a file's would be read, and its errors."""
    if value is None:
        return None, [Problem("is required")] if field.required else []
    problems: list[Problem] = []
    value = field.read(Fields({field.key: value}, (field.key,), problems))
    if value is not None:
        problems += field.problems(value)
    return thawed(value), [problem for problem in problems if problem.is_error]
