"""What the pages of enemies, decks and encounters share."""

import json
from contextlib import nullcontext
from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from cards import store
from cards.library.shapes import SHAPES
from cards.library.values import unix_lines
from cards.models.rows import RULESET_CHOICES, sentence
from combat.models import Content, Deck


def fingerprint(row: Content) -> str:
    return sha256(json.dumps(row.to_json()).encode()).hexdigest()


class ContentForm(forms.ModelForm[Any]):
    """Refuses, once, to overwrite what someone else saved after the page was opened."""

    opened_as = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.saved_as = self.initial["opened_as"] = fingerprint(self.instance) if self.instance.pk else ""

    def clean_description(self) -> str:
        return unix_lines(self.cleaned_data["description"])

    def clean(self) -> None:
        super().clean()
        if self.saved_as and self.cleaned_data.get("opened_as") not in ("", self.saved_as):
            self.data = {**dict(self.data.items()), "opened_as": self.saved_as}
            raise ValidationError(
                "Someone else saved this after you opened it, and your changes are not saved yet. "
                "Open it in another tab to see their version. Saving again puts the values below over theirs."
            )


class CountedRows(forms.BaseInlineFormSet[Any, Any, Any]):
    """Checks the list as a whole: `min_num` would still let every row be deleted."""

    def fault(self, rows: list[dict[str, Any]]) -> str | None:
        raise NotImplementedError

    def clean(self) -> None:
        super().clean()
        kept = [form for form in self.forms if not form.cleaned_data.get("DELETE")]
        if any(form.errors for form in kept):
            return
        if fault := self.fault([form.cleaned_data for form in kept if form.cleaned_data]):
            raise ValidationError(sentence(fault))


class RowsInline(admin.TabularInline[Any, Any]):
    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else 1

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and isinstance(field.widget, RelatedFieldWidgetWrapper):
            field.widget.can_delete_related = False  # Its ✕ looks like "remove this row", and deletes the card itself.
        return field


class ContentAdmin(admin.ModelAdmin[Any]):
    form = ContentForm
    save_as = True
    search_fields = ("key", "name")
    prepopulated_fields = {"key": ("name",)}

    class Media:
        css = {"all": ["combat/admin.css"]}
        js = ["combat/reorder.js", "combat/decks.js"]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else dict(self.prepopulated_fields)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with store.locked() if request.method == "POST" else nullcontext():
            return super().changeform_view(request, *args, **kwargs)


class RulesetAdmin(ContentAdmin):
    """For content whose form depends on its ruleset, which is chosen before the form opens and never changes."""

    change_list_template = "admin/combat/by_ruleset.html"
    list_filter = ("ruleset",)

    @staticmethod
    def ruleset(request: HttpRequest, obj: Any = None) -> str:
        if obj and obj.pk:
            return str(obj.ruleset)
        asked = request.POST.get("ruleset") or request.GET.get("ruleset")
        return asked if asked and asked in SHAPES else "battle"

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form, ruleset = super().get_form(request, obj, change, **kwargs), self.ruleset(request, obj)
        for name, field in form.base_fields.items():
            if name == "ruleset" and isinstance(field, forms.ChoiceField):
                field.choices = [choice for choice in RULESET_CHOICES if choice[0] == ruleset]
                field.help_text = "" if obj else "The list has an Add button for each ruleset."
            elif name.endswith("deck") and isinstance(field, forms.ModelChoiceField):
                field.queryset, field.required = Deck.objects.filter(ruleset=ruleset), True
        return form

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        labels = {name: shape.label for name, shape in SHAPES.items()}
        return super().changelist_view(request, {**(extra_context or {}), "rulesets": labels})
