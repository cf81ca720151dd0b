"""The statuses that an enemy, or an encounter's player, starts with."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest

from cards.library import Rulebook
from cards.library.definitions import label
from cards.library.rulebook import rulebook_for
from combat.models.checking import fight_rules, status_problems
from combat.models.documents import spell_effects

from ..base import ContentAdmin, ContentForm
from .effects import NEW_ROW
from .lists import ListedRow, RowList, number_input, report


class StatusRow(ListedRow):
    type = forms.CharField(label="Status", widget=forms.Select({"aria-label": "Status"}))
    value = number_input("Stacks", initial=1)
    duration = number_input("Turns", initial=0)

    def __init__(self, *args: Any, rules: Rulebook | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rules = rules
        names = {status.id: status.name or label(status.id) for status in rulebook_for(rules).whole.statuses}
        if chosen := self["type"].value():
            names.setdefault(chosen, chosen)
        self.fields["type"].widget.choices = [("", "Choose…"), *names.items()]

    def has_changed(self) -> bool:
        return bool(self["type"].data)

    def clean(self) -> None:
        if not self.errors:
            typed = self.cleaned_data
            stacks = 1 if typed["value"] is None else typed["value"]
            self.entry = {"type": typed["type"], "value": stacks, "duration": typed["duration"] or 0}
            report(self, (replace(each, path=each.path[2:]) for each in status_problems([self.entry], self.rules)))


class FormWithStatuses(ContentForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rules = fight_rules()
        self.status_rows = RowList.within(self, "statuses", StatusRow, self.instance.statuses, rules=self.rules)

    @property
    def new_status(self) -> StatusRow:
        return StatusRow(prefix=NEW_ROW, rules=self.rules, use_required_attribute=False)

    def clean(self) -> None:
        if (statuses := self.status_rows.entries()) is None:
            self.add_error(None, "A starting status below is wrong.")
        else:
            self.instance.statuses = statuses
        super().clean()


class AdminWithStatuses(ContentAdmin):
    form = FormWithStatuses

    class Media:
        css = {"all": ["cards/own-fields.css", "combat/moves.css"]}
        js = [forms.Script("combat/moves.js", type="module")]

    def statuses_heading(self, request: HttpRequest, obj: Any) -> str | None:
        """None where the form has no statuses."""
        return "Starting statuses"

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        row = context["original"]
        context["statuses_heading"] = self.statuses_heading(request, row)
        if row and not self.has_change_permission(request, row):
            context["statuses_to_read"] = spell_effects(row.statuses) or "None"
        return super().render_change_form(request, context, *args, **kwargs)
