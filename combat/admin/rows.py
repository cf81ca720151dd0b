"""The list of rows on a content form: an enemy's moves, a deck's cards or an encounter's enemies."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core.exceptions import ValidationError
from django.forms.models import construct_instance
from django.http import HttpRequest, QueryDict

from cards.admin.pages import permission
from cards.models.rows import field_message, sentence

from .quick_inputs import QuickInputs

DELETED_CHOICE = "The {noun} that you chose has been deleted. Choose another, or restore it in another tab."


class RowForm(forms.ModelForm[Any]):
    default_renderer = QuickInputs()

    def _post_clean(self) -> None:
        """By the row's own rules alone: Django's checks of keys and constraints take several queries for each row."""
        construct_instance(self, self.instance)
        for problem in self.instance.problems():
            if (name := problem.path[0]) not in self.errors:
                self.add_error(name, field_message(problem))


class CountedRows(forms.BaseInlineFormSet[Any, Any, Any]):
    """A submitted list is checked as a whole and replaces the saved one. Its rows have no keys, so none is stale."""

    def __init__(self, data: Any = None, files: Any = None, *, prefix: str | None = None, **kwargs: Any) -> None:
        prefix = prefix or self.get_default_prefix()
        super().__init__(None if data is None else self._as_new_rows(data, prefix), files, prefix=prefix, **kwargs)

    def _as_new_rows(self, data: Any, prefix: str) -> Any:
        """The data without the rows' keys, and without the deleted rows, so that a refused form shows what is left."""
        total = str(data.get(f"{prefix}-TOTAL_FORMS", ""))
        if not re.fullmatch(r"[0-9]{1,4}", total):
            return data.copy()  # Django reports the broken form.
        kept = [str(index) for index in range(int(total)) if not data.get(f"{prefix}-{index}-DELETE")]
        places = {old: new for new, old in enumerate(kept)}
        rows = QueryDict(mutable=True)
        rows.update({f"{prefix}-TOTAL_FORMS": str(len(kept)), f"{prefix}-INITIAL_FORMS": "0"})
        for key, values in data.lists():
            index, _, name = key.removeprefix(f"{prefix}-").partition("-")
            if key.startswith(prefix) and index in places and name not in ("id", self.fk.name):
                rows.setlist(f"{prefix}-{places[index]}-{name}", values)
        return rows

    @property
    def rows(self) -> list[Any]:
        """The forms that are filled in."""
        return [form for form in self.forms if form.cleaned_data]

    def fault(self, rows: list[dict[str, Any]]) -> str | None:
        raise NotImplementedError

    def clean(self) -> None:
        if not any(self.errors) and (fault := self.fault([form.cleaned_data for form in self.rows])):
            raise ValidationError(sentence(fault))

    def save(self, commit: bool = True) -> list[Any]:
        rows = [form.instance for form in self.rows]
        self.instance.replace_children({self.instance.pk: rows})
        return rows


class RowsInline(admin.TabularInline[Any, Any]):
    form = RowForm

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else 1

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and isinstance(field.widget, RelatedFieldWidgetWrapper):
            field.widget.can_delete_related = False  # Its ✕ looks like "remove this row", and deletes the card itself.
        if isinstance(field, forms.ModelChoiceField):
            noun = db_field.related_model._meta.verbose_name
            field.error_messages["invalid_choice"] = DELETED_CHOICE.format(noun=noun)
        return field

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True  # Whoever may open their owner.

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Rows are part of their owner, and are saved whenever it is."""
        return request.user.has_perm(permission("change" if obj else "add", self.parent_model))

    has_add_permission = has_delete_permission = has_change_permission
