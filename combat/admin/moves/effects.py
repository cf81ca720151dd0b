"""The inputs for one effect of a move."""

from collections.abc import Mapping
from typing import Any

from django import forms

from cards.admin.effects import effect_rules
from cards.admin.own_fields.groups import FieldGroup
from cards.library import Rulebook
from cards.library.battle import EFFECT_KEYS
from cards.library.fields import Field
from cards.library.rulebook import rulebook_for
from cards.library.rulebook.effect_lists import effect_types_of
from cards.library.values import REQUIRED
from cards.models.rows import choices, sentence
from combat.engine.battle.move_effects import rules_for_move
from combat.models.documents import effect_of
from combat.models.moves import effect_problems

from .lists import ListedRow, number_input, report

#: In the templates from which the page makes new rows, this stands for a row's prefix.
NEW_ROW = "__row__"


def offered_types(rules: Rulebook | None) -> dict[str, dict[str, object]]:
    """The effect types that a move can have, with what the page's script needs to know of each."""
    names = dict.fromkeys([*rulebook_for(rules).effects, *rulebook_for(None).effects])
    books = {name: rules_for_move(rules, name) for name in names}
    known = {book: effect_rules(book) for book in set(books.values())}
    return {name: known[book][name] for name, book in books.items() if name in book.effects}


def blank_parameters(rules: Rulebook | None) -> dict[str, FieldGroup]:
    """By effect type, the inputs that a row gets when that type is chosen."""
    declared = {name: _parameters(rules, name) for name in rulebook_for(rules).effects}
    return {
        name: FieldGroup(forms.Form(prefix=NEW_ROW), "param", fields, None)
        for name, fields in declared.items()
        if fields
    }


def _parameters(rules: Rulebook | None, effect_type: str, *, with_target: bool = False) -> list[Field]:
    """The effect type's parameters. `target` means nothing in a move, so it is left out unless `with_target`."""
    book = rules_for_move(rules, effect_type)
    hidden = "target" if book.allows("effect_targets") and not with_target else None
    return [field for field in effect_types_of(book).parameters(effect_type) if field.key != hidden]


class EffectInputs:
    """Adds an effect's type, value, duration and parameters to a form, and reads them back."""

    def __init__(self, form: forms.BaseForm, rules: Rulebook | None, saved: Mapping[str, Any]) -> None:
        self.form, self.rules = form, rules
        form.fields["type"] = forms.CharField(label="Type", required=False)
        form.fields["value"] = number_input("Value")
        form.fields["duration"] = number_input("Duration", initial=0)
        chosen = form["type"].value() or ""
        offered = choices(dict.fromkeys(filter(None, [*offered_types(rules), chosen])))
        form.fields["type"].widget = forms.Select({"aria-label": "Effect type"}, [("", "Choose…"), *offered])
        params = {key: value for key, value in saved.items() if key not in EFFECT_KEYS}
        has_target = "target" in params or form.add_prefix("param-choice-target") in form.data
        self.parameters = FieldGroup(form, "param", _parameters(rules, chosen, with_target=has_target), params or None)

    @property
    def own(self) -> list[forms.BoundField]:
        """The inputs that every effect has."""
        return [self.form[name] for name in EFFECT_KEYS]

    @property
    def is_filled_in(self) -> bool:
        return bool(self.form["type"].data or self.form["value"].data)

    def clean(self) -> dict[str, Any]:
        """The effect as a file has it. Each fault is added to the form."""
        typed = self.form.cleaned_data
        entry = {"type": typed.get("type"), "value": typed.get("value") or 0, "duration": typed.get("duration") or 0}
        if typed.get("type") == "":
            self.form.add_error("type", sentence(REQUIRED))
        elif entry["type"]:
            entry |= self.parameters.clean()
            for problem in effect_problems(effect_of(entry), self.rules):
                if problem.path == ("value",) and not self.form["value"].data:
                    self.form.add_error("value", sentence(REQUIRED))
                elif problem.path[0] in EFFECT_KEYS or not self.form.errors:
                    report(self.form, [problem])
        return entry


class EffectRow(ListedRow):
    def __init__(self, *args: Any, rules: Rulebook | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        saved = self.initial
        self.initial = {key: self.initial[key] for key in EFFECT_KEYS if key in self.initial}
        self.effect = EffectInputs(self, rules, saved)

    def has_changed(self) -> bool:
        return self.effect.is_filled_in

    def clean(self) -> None:
        self.entry = self.effect.clean()
