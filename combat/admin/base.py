"""What the pages of enemies, decks and encounters share."""

import json
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from cards.admin.clashes import StoredForm
from cards.admin.stored import StoredAdmin
from cards.library.shapes import SHAPES
from cards.library.values import unix_lines
from cards.models.rows import RULESET_CHOICES
from cards.store.rulesets import rulesets_in_use
from combat.models import Content, Deck

from .rows import DELETED_CHOICE
from .rows import CountedRows as CountedRows
from .rows import RowsInline as RowsInline


def fingerprint(row: Content) -> str:
    """A digest of the row's entry in the content file."""
    return sha256(json.dumps(row.to_json()).encode()).hexdigest()


def primary_keys(texts: Iterable[str]) -> list[int]:
    """The numbers among these texts of a request that are small enough to be a primary key."""
    return [int(text) for text in texts if text.isdecimal() and len(text) < 19]


class ContentForm(StoredForm):
    seen_field = "opened_as"
    clash_message = "Someone else saved this {noun} while you had it open, so your changes are not saved yet."

    opened_as = forms.CharField(widget=forms.HiddenInput, required=False)

    def clean_description(self) -> str:
        return unix_lines(self.cleaned_data["description"])

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("opened_as") and "_saveasnew" not in self.data:
            self.stop_on_clash()


class ContentAdmin(StoredAdmin):
    form = ContentForm
    save_as = True
    search_fields = ("key", "name")
    prepopulated_fields = {"key": ("name",)}
    change_form_template = "admin/combat/content_form.html"
    change_list_template = "admin/combat/content_list.html"

    class Media:
        css = {"all": ["combat/admin.css"]}
        js = ["combat/reorder.js", "combat/decks.js"]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else dict(self.prepopulated_fields)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if context["original"] and request.method != "POST":
            context["notices"] = context["original"].notices()
        return super().render_change_form(request, context, *args, **kwargs)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not request.POST.keys() & {"_continue", "_saveasnew"}:  # These lead to the form, which says so itself.
            for notice in form.instance.notices():
                messages.warning(request, notice)


class RulesetFilter(admin.SimpleListFilter):
    title, parameter_name = "ruleset", "ruleset__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        in_use = rulesets_in_use()
        return [(name, label) for name, label in RULESET_CHOICES if name in in_use]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(ruleset=self.value()) if self.value() else queryset


class RulesetAdmin(ContentAdmin):
    """For content whose form depends on its ruleset, which is chosen before the form opens and never changes."""

    change_list_template = "admin/combat/by_ruleset.html"
    list_filter = (RulesetFilter,)

    @staticmethod
    def ruleset(request: HttpRequest, obj: Any = None) -> str:
        if obj and obj.pk:
            return str(obj.ruleset)
        asked = request.POST.get("ruleset") or request.GET.get("ruleset")
        return asked if asked and asked in SHAPES else "battle"

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        ruleset = self.ruleset(request, obj)
        for name, field in form.base_fields.items():
            if name == "ruleset" and isinstance(field, forms.ChoiceField):
                field.choices = [choice for choice in RULESET_CHOICES if choice[0] == ruleset]
                field.help_text = "" if obj else "The list has an Add button for each ruleset."
            elif name.endswith("deck") and isinstance(field, forms.ModelChoiceField):
                field.queryset, field.required = Deck.objects.filter(ruleset=ruleset), True
                field.error_messages["invalid_choice"] = DELETED_CHOICE.format(noun="deck")
        return form

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        labels = {name: shape.label for name, shape in SHAPES.items()}
        return super().changelist_view(request, {**(extra_context or {}), "rulesets": labels})
