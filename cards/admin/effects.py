"""The ordered lists of effects on a battle card's form."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from cards.library import Format, limits
from cards.library.battle import EFFECT_KEYS
from cards.library.definitions import Effects
from cards.library.effects import EFFECTS, effect_types
from cards.library.values import list_fault
from cards.models import Card, Effect, Library, UpgradeEffect
from cards.models.rows import choices, sentence


class EffectForm(forms.ModelForm[Effect]):
    position = forms.IntegerField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = Effect
        fields = EFFECT_KEYS

    def __init__(self, *args: Any, format: Format, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "type" in self.fields:  # A viewer's form has no inputs.
            offered = dict.fromkeys(filter(EFFECTS.__contains__, (*effect_types(format), self["type"].value() or "")))
            self.fields["type"].choices = [("", "Choose…"), *choices(offered)]  # type: ignore[attr-defined]
            for name in EFFECT_KEYS:
                self.fields[name].widget.attrs["aria-label"] = f"Effect {name}"

    def has_changed(self) -> bool:
        """A row that was added and left empty is no effect, wherever it was moved."""
        return bool(set(self.changed_data) - {"position", "duration"} or self["duration"].data not in (None, "", "0"))

    def clean_duration(self) -> int:
        return self.cleaned_data["duration"] or 0


class EffectFormSet(forms.BaseInlineFormSet[Effect, Card, EffectForm]):
    """A submitted list replaces the saved one whole. Its rows have no keys, so none can have gone stale."""

    def __init__(self, data: Any = None, files: Any = None, *, prefix: str, **kwargs: Any) -> None:
        if data is not None:
            data = data.copy()
            data[f"{prefix}-INITIAL_FORMS"] = "0"
            data.setdefault(f"{prefix}-TOTAL_FORMS", "0")
            for key in [key for key in data if key.startswith(prefix) and key.endswith(("-id", "-card"))]:
                del data[key]
        super().__init__(data, files, prefix=prefix, **kwargs)
        self.form_kwargs = {"format": Library.current().card_format}
        self.in_upgrade = self.model is UpgradeEffect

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
        places: list[Any] = [getattr(form, "cleaned_data", {}).get("position") for form in self.forms]
        order = sorted(range(len(places)), key=lambda index: index if places[index] is None else places[index])
        return [self.forms[index] for index in order]

    @property
    def effects(self) -> Effects:
        return tuple(form.instance.definition for form in self.rows if form.is_valid())

    def clean(self) -> None:
        card = self.instance
        if self.in_upgrade and not card.define(card.row()).upgrade:
            if self.rows:
                raise ValidationError("Give the upgrade a name, description, cost and rarity, or remove these effects.")
        elif fault := list_fault(self.rows, "effect", limits.EFFECTS, empty=card.draft):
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
        return int(obj is None and self.model is Effect)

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
