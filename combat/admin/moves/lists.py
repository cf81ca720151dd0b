"""A list of rows inside another form."""

from collections.abc import Iterable
from typing import Any

from django import forms

from cards.library import Problem
from cards.models.rows import field_message


class ListedRow(forms.Form):
    """Cleans to `entry`, which is the row as a file has it."""

    entry: dict[str, Any]


class RowList(forms.BaseFormSet[Any]):
    @classmethod
    def within(
        cls, owner: forms.BaseForm, name: str, row: type[ListedRow], saved: list[Any], **options: Any
    ) -> "RowList":
        """The list of that name inside the owner's form. A post without the list leaves it as it is saved."""
        prefix = owner.add_prefix(name)
        formset = forms.formset_factory(row, cls, extra=0)
        if owner.is_bound and f"{prefix}-TOTAL_FORMS" in owner.data:
            data = owner.data.copy()  # type: ignore[attr-defined]
            data[f"{prefix}-INITIAL_FORMS"] = "0"
            return formset(data, prefix=prefix, form_kwargs=options)  # type: ignore[return-value]
        return formset(initial=saved, prefix=prefix, form_kwargs=options)  # type: ignore[return-value]

    def entries(self) -> list[Any] | None:
        """Those of the rows that are filled in, or None if a row is wrong."""
        if not self.is_bound:
            return list(self.initial or ())
        return [form.entry for form in self.forms if form.has_changed()] if self.is_valid() else None


def report(form: forms.BaseForm, problems: Iterable[Problem]) -> None:
    """Adds each problem at the input that its path starts with, unless that has an error already."""
    for problem in problems:
        name = str(problem.path[0]) if problem.path else ""
        if name not in form.errors:
            form.add_error(name if name in form.fields else None, field_message(problem))


def number_input(label: str, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, widget=forms.NumberInput({"aria-label": label}), **options)
