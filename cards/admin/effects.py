"""The ordered lists of effects on a battle card's form."""

import re
from collections.abc import Collection
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from cards.library import limits
from cards.library.battle import EFFECT_KEYS
from cards.library.definitions import Effects
from cards.library.effects import EFFECTS
from cards.library.layouts.checks import effect_problems, upgraded_effects_fault
from cards.library.layouts.effects import implied_target
from cards.library.layouts.translation import translator_for
from cards.library.rulebook import Rulebook, Rules, rulebook_for
from cards.library.rulebook.effect_lists import effect_types_of
from cards.library.text.writing import blank_sentence
from cards.library.values import list_fault
from cards.models import Card, Effect, Library, UpgradeEffect
from cards.models.rows import choices, sentence

from .own_fields.groups import FieldGroup

#: So many effect types can be told apart by their names, and found in the rulebook's order.
FEW_TYPES = 20


def effect_rules(rulebook: Rulebook) -> dict[str, dict[str, object]]:
    """What the page's script needs to know of each effect type, to fit a row to it."""
    return {
        name: {"duration": kind.duration.value, "ignored": not kind.scales, "least": kind.least, "most": kind.most}
        for name, kind in rulebook.effects.items()
    }


def _type_choices(names: Collection[str], rulebook: Rulebook) -> list[tuple[str, str]]:
    """The choices of an effect's type. A long list is in alphabetical order, and says what each type does."""
    if len(names) <= FEW_TYPES:
        return choices(names)
    kinds = {**EFFECTS, **rulebook.effects}
    return [(name, f"{label}: {blank_sentence(kinds[name])}") for name, label in choices(sorted(names))]


class EffectForm(forms.ModelForm[Effect]):
    position = forms.IntegerField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = Effect
        fields = EFFECT_KEYS

    def __init__(self, *args: Any, format: Rules, in_upgrade: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.in_upgrade = in_upgrade
        if "type" not in self.fields:  # A viewer's form has no inputs.
            return
        rulebook, chosen = rulebook_for(format), self["type"].value() or ""
        offered = dict.fromkeys([*rulebook.effects, chosen] if chosen in EFFECTS else rulebook.effects)
        self.fields["type"].choices = [("", "Choose…"), *_type_choices(offered, rulebook)]  # type: ignore[attr-defined]
        for name in EFFECT_KEYS:
            self.fields[name].widget.attrs["aria-label"] = f"Effect {name}"
        self.parameters = FieldGroup(
            self, "param", effect_types_of(rulebook).parameters(chosen), self.instance.params or None
        )

    def clean(self) -> dict[str, Any]:
        super().clean()
        if "type" in self.cleaned_data:
            self.instance.params = self.parameters.clean()
        return self.cleaned_data

    @property
    def own_inputs(self) -> list[forms.BoundField]:
        """The inputs that every effect has, without those of its type's parameters."""
        return [self[name] for name in self.fields if name not in self.parameters.inputs]

    def has_changed(self) -> bool:
        """Whether anything was typed in the row. One that was added and left empty is no effect, even if moved."""
        has_duration = self["duration"].data not in (None, "", "0")
        return has_duration or any(name not in ("position", "duration") for name in self.changed_data)

    def clean_duration(self) -> int:
        return self.cleaned_data["duration"] or 0


class EffectFormSet(forms.BaseInlineFormSet[Effect, Card, EffectForm]):
    """A submitted list replaces the saved one whole. Its rows have no keys, so none can have gone stale."""

    def __init__(self, data: Any = None, files: Any = None, *, prefix: str, **kwargs: Any) -> None:
        if data is not None:
            data = data.copy()
            data[f"{prefix}-INITIAL_FORMS"] = "0"
            data.setdefault(f"{prefix}-TOTAL_FORMS", "0")
            for key in [key for key in data if re.fullmatch(rf"{prefix}-\d+-(?:id|card)", key)]:
                del data[key]
        super().__init__(data, files, prefix=prefix, **kwargs)
        self.rulebook = Library.current().rulebook
        self.in_upgrade = self.model is UpgradeEffect
        self.form_kwargs = {"format": self.rulebook, "in_upgrade": self.in_upgrade}

    @classmethod
    def get_default_prefix(cls) -> str:
        return "upgrade_effects" if cls.model is UpgradeEffect else "effects"

    @property
    def rows(self) -> list[EffectForm]:
        """The rows that survive, in the order that the designer gave them."""
        kept = [form for form in self.in_order if form.has_changed()]
        return [form for form in kept if not form["DELETE"].data]

    @property
    def in_order(self) -> list[EffectForm]:
        places = {}
        for index, form in enumerate(self.forms):
            position = getattr(form, "cleaned_data", {}).get("position")
            places[form.prefix] = index if position is None else position
        return sorted(self.forms, key=lambda form: places[form.prefix])

    @property
    def effects(self) -> Effects:
        return tuple(form.instance.definition for form in self.rows if form.is_valid())

    @property
    def blank_params(self) -> dict[str, FieldGroup]:
        """By effect type, the inputs that a row gets when that type is chosen."""
        prefix, groups = self.add_prefix("__prefix__"), {}
        for name in self.rulebook.effects:
            if parameters := effect_types_of(self.rulebook).parameters(name):
                groups[name] = FieldGroup(forms.Form(prefix=prefix), "param", parameters, None)
        return groups

    def clean(self) -> None:
        card = self.instance
        if not self.in_upgrade:
            card.effects_in_form = self.effects
        if self.rulebook.layout:
            self._fit_layout()
        if self.in_upgrade and self.rulebook.allows("partial_upgrades") and self.rulebook.has("upgrade"):
            self._clean_partial()
        elif self.in_upgrade and not card.define(card.row()).upgrade:
            if self.rows:
                raise ValidationError("Give the upgrade a name, description, cost and rarity, or remove these effects.")
        else:
            self._check_length()

    def _fit_layout(self) -> None:
        translator = translator_for(self.rulebook)
        if not self.in_upgrade and not translator.layout.has("target"):
            aims = ((effect.type, effect.params.given.get("target")) for effect in self.effects)
            self.instance.target = implied_target(aims, self.rulebook)
        if problems := list(effect_problems(self.effects, translator.effects)):
            raise ValidationError([sentence(problem.message) for problem in problems])
        upgraded = self.effects if self.in_upgrade and self.rows else None
        if fault := upgraded_effects_fault(self.instance.effects_in_form, upgraded, translator.effects):
            raise ValidationError(sentence(fault))

    def _clean_partial(self) -> None:
        """Checks a partial upgrade's effects. Without any of its own it has the card's, which must suit its target."""
        card = self.instance
        takes_all_away = "effects" in (card.upgrade_fields or {})
        if self.rows and takes_all_away:
            raise ValidationError("The upgrade takes every effect away: untick that, or remove these effects.")
        if self.rows or takes_all_away:
            card.upgrade_fields = card.upgrade_fields or {}
            self._check_length()
        elif target := (card.upgrade_fields or {}).get("target"):
            for effect in card.effects_in_form:
                problem = effect_types_of(self.rulebook).target_problem(effect, target)
                if problem and problem.is_error:
                    raise ValidationError(sentence(f"once upgraded, {problem.message}"))

    def _check_length(self) -> None:
        may_be_empty = self.instance.draft or self.rulebook.allows("no_effects")
        if fault := list_fault(self.rows, "effect", limits.EFFECTS, empty=may_be_empty):
            hint = "" if self.rows else " Only a draft may have none."
            raise ValidationError(sentence(f"the {'upgrade' if self.in_upgrade else 'card'} {fault}") + hint)

    def save(self, commit: bool = True) -> list[Effect]:
        saved = self.instance.effects.filter(in_upgrade=self.in_upgrade)
        if tuple(effect.definition for effect in saved) != self.effects:
            saved.delete()
            for position, form in enumerate(self.rows):
                effect = form.instance
                effect.card, effect.in_upgrade, effect.position = self.instance, self.in_upgrade, position
                effect.save()
        return list(saved.all())


class EffectInline(admin.TabularInline[Effect, Card]):
    model: type[Effect] = Effect
    form = EffectForm
    formset: Any = EffectFormSet
    fields = EFFECT_KEYS
    template = "admin/cards/effects.html"
    verbose_name_plural = "effects"
    #: The fieldset that this list follows on the page.
    follows = "Card"

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        """A new card starts with one blank row, and its upgrade with none."""
        return 1 if obj is None and self.model is Effect else 0

    def get_queryset(self, request: HttpRequest) -> Any:
        return self.model.objects.filter(in_upgrade=self.model is UpgradeEffect)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True  # Whoever may open the card.

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Effects are part of their card, and have no permissions of their own."""
        return request.user.has_perm("cards.change_card" if obj else "cards.add_card")

    has_add_permission = has_delete_permission = has_change_permission


class UpgradeEffectInline(EffectInline):
    model = UpgradeEffect
    verbose_name_plural = "upgraded effects"
    follows = "Upgrade"
