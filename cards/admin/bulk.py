"""The bulk edit action."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.http import HttpRequest, HttpResponse

from cards.library import limits
from cards.library.fields import Field, ListOf, Number, Unreadable
from cards.library.frozen import frozen
from cards.library.problems import Problem, count
from cards.library.rulebook import Rulebook
from cards.library.shapes import BATTLE
from cards.models import BaseCard, Library, Source
from cards.models.rows import choices, field_message
from cards.store.bulk import Adjustment, BulkEdit

from .forms import VerbatimField
from .own_fields.groups import checked
from .pages import confirm_plan, page

#: Each ruleset's number that can be set or shifted.
NUMBERS = {"battle": "cost", "gwent": "strength", "duel": "level"}
_HOW = [("", "Set it to the value"), ("add", "Add the value to it"), ("remove", "Take the value from it")]


def _number(label: str, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, required=False, help_text=help_text, min_value=-limits.NUMBER, max_value=limits.NUMBER
    )


def _choice(label: str, constants: Any, help_text: str = "") -> forms.ChoiceField:
    options = [("", "Leave as it is"), *choices(constants)]
    return forms.ChoiceField(label=label, choices=options, required=False, help_text=help_text)


class BulkForm(forms.Form):
    def __init__(self, model: type[BaseCard], data: Any) -> None:
        super().__init__(data)
        self.rulebook = Library.current().rulebook
        self.own_values: dict[str, Any] = {}
        self.adjustment: Adjustment | None = None
        self.number = number = NUMBERS[model.shape.ruleset]
        self.fields[f"set_{number}"] = _number(f"Set {number} to")
        self.fields[f"shift_{number}"] = _number(f"Or shift {number} by", "Such as 1 or -1.")
        if model.shape is BATTLE:
            self._add_battle_fields(self.rulebook)
        self.fields["after"] = VerbatimField(
            label="Move them after", required=False, max_length=limits.NAME, help_text="The id of another card."
        )

    def _add_battle_fields(self, rulebook: Rulebook) -> None:
        self.fields["set_rarity"] = _choice("Set rarity to", rulebook.rarities)
        self.fields["set_type"] = _choice("Set type to", rulebook.types)
        for part in ("cost", "rarity", "type"):
            if rulebook.layout and not rulebook.layout.has(part):
                self.fields.pop(f"set_{part}")
                self.fields.pop(f"shift_{part}", None)
        with_values = [name for name, kind in rulebook.effects.items() if kind.scales]
        self.fields["effect"] = _choice("Shift the value of", with_values)
        self.fields["effect_shift"] = _number("By", "Its number in the text follows.")
        # Also for a page from before the last field was dropped, so that its choice is refused and not passed over.
        if rulebook.fields or self.data.get("field"):
            fields = [("", "Leave as they are"), *((field.key, field.title) for field in rulebook.fields)]
            self.fields["field"] = forms.ChoiceField(label="Change the field", choices=fields, required=False)
            self.fields["field_how"] = forms.ChoiceField(
                label="How", choices=_HOW, required=False, help_text="Adding and taking are for lists and numbers."
            )
            self.fields["field_value"] = VerbatimField(
                label="Value",
                required=False,
                help_text="As in a spreadsheet: yes or no, or a; b for a list. Setting a blank takes the field off.",
            )
        if rulebook.has("upgrade"):
            sides = [("cards", "Base cards"), ("upgrades", "Upgrades"), ("both", "Both")]
            self.fields["sides"] = forms.ChoiceField(label="Apply to", choices=sides, required=False)

    def _clean_field(self) -> None:
        key, text = self.cleaned_data.get("field"), self.cleaned_data.get("field_value", "")
        field = next((field for field in self.rulebook.fields if field.key == key), None)
        if not field:
            if (text or self.cleaned_data.get("field_how")) and "field" not in self.errors:
                self.add_error("field", "Choose the field to change.")
            return
        if self.cleaned_data.get("sides") == "upgrades" and (field.private or not self._is_partial):
            self.add_error("field", "An upgrade always has this field as its card has it.")
        if self.cleaned_data.get("field_how"):
            self._clean_adjustment(field, text)
        else:
            self.own_values = {field.key: self._value(field, text)}

    def _clean_adjustment(self, field: Field, text: str) -> None:
        if not isinstance(field, ListOf | Number):
            self.add_error("field_how", "Only a list or a number can be added to or taken from.")
            return
        # A number's range holds for each card's result, not for the amount.
        amount = Number(field.key, least=-limits.NUMBER) if isinstance(field, Number) else field
        if by := self._value(amount, text):
            self.adjustment = Adjustment(field.key, frozen(by), takes_away=self.cleaned_data["field_how"] == "remove")
        elif "field_value" not in self.errors:
            self.add_error("field_value", "Say what to add or take.")

    def _value(self, field: Field, text: str) -> Any:
        """What was typed for the field, as JSON. Each fault is added to the form."""
        try:
            value, problems = checked(field, field.from_cell(text) if text.strip() else None)
        except Unreadable as error:
            value, problems = None, [Problem(str(error))]
        for problem in problems:
            self.add_error("field_value", field_message(problem))
        return value

    @property
    def _is_partial(self) -> bool:
        return self.rulebook.allows("partial_upgrades")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get(f"set_{self.number}") is not None and data.get(f"shift_{self.number}"):
            self.add_error(f"shift_{self.number}", f"Set the {self.number} or shift it, not both.")
        if bool(data.get("effect")) != bool(data.get("effect_shift")) and not self.errors:
            self.add_error("effect_shift" if data.get("effect") else "effect", "Give both an effect and an amount.")
        if data.get("sides") == "upgrades" and data.get("set_type") and not self._is_partial:
            self.add_error("set_type", "An upgrade always has the type of its card.")
        self._clean_field()
        return data

    def edit(self) -> BulkEdit:
        data = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        return BulkEdit(
            values={name.removeprefix("set_"): value for name, value in data.items() if name.startswith("set_")},
            shifts={self.number: data[f"shift_{self.number}"]} if data.get(f"shift_{self.number}") else {},
            effect_type=data.get("effect", ""),
            effect_shift=data.get("effect_shift", 0),
            cards=data.get("sides") != "upgrades",
            upgrades=data.get("sides") in ("upgrades", "both"),
            fields=self.own_values,
            adjustment=self.adjustment,
            after=data.get("after", ""),
        )

    def describe(self) -> str:
        given = ((name, value) for name, value in self.cleaned_data.items() if value not in (None, ""))
        return ", ".join(f"{str(self.fields[name].label).lower().removeprefix('or ')} {value}" for name, value in given)


def selection_page(request: HttpRequest, model: type[BaseCard], title: str, form: Any, outcome: Any) -> HttpResponse:
    """The page of a list's action, which posts the same action and selection again. It need not have a form."""
    selection = {
        "action": request.POST.get("action"),
        "selected": request.POST.getlist(ACTION_CHECKBOX_NAME),
        "across": request.POST.get("select_across", "0"),
    }
    return page(request, model, "bulk.html", title, form=form, **selection, **outcome)


@admin.action(description="Edit selected %(verbose_name_plural)s together…", permissions=["change"])
def bulk_edit(model_admin: Any, request: HttpRequest, queryset: Any) -> HttpResponse:
    model, pks = model_admin.model, set(queryset.values_list("pk", flat=True))
    form = BulkForm(model, request.POST if "filled" in request.POST else None)

    def show(outcome: Any) -> HttpResponse:
        return selection_page(request, model, f"Edit {count(len(pks), 'card')} together", form, outcome)

    if not form.is_valid():
        return show({})
    return confirm_plan(request, lambda: form.edit().plan(model.shape.ruleset, pks), show, Source.BULK, form.describe())
