"""The battle card's form, under the library's rulebook."""

from typing import Any

from django import forms

from cards.library.battle import record
from cards.library.fields import Field, Nested
from cards.library.rulebook import Rulebook
from cards.library.rulebook.layout import AS_WRITTEN
from cards.models import Library
from cards.models.rows import choices

from ..forms import CardForm
from .game_form import fit_to_layout
from .groups import FieldGroup
from .inputs import INHERITED

UPGRADE_COLUMNS = ("upgrade_name", "upgrade_cost", "upgrade_rarity", "upgrade_description")


class BattleCardForm(CardForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rulebook = rulebook = Library.current().rulebook
        self.has_partial_upgrade = rulebook.allows("partial_upgrades") and rulebook.has("upgrade")
        if "texture_path" in self.fields:  # Optional in the other rulesets.
            self.fields["texture_path"].required = True
        offered = {"type": rulebook.types, "rarity": rulebook.rarities, "upgrade_rarity": rulebook.rarities}
        for name, constants in offered.items():
            if isinstance(field := self.fields.get(name), forms.ChoiceField):
                inherits = self.has_partial_upgrade and name in UPGRADE_COLUMNS
                field.choices = [("", INHERITED if inherits else "---------"), *choices(constants)]
        if rulebook.layout:
            fit_to_layout(self, rulebook.layout)

        card = self.saved.card if self.saved else None
        upgrade = card.upgrade if card else None
        self.own = FieldGroup(self, "field", rulebook.fields, card.fields.to_json() if card else None)
        changed = upgrade.fields.to_json() if upgrade else None
        changeable = _changeable(rulebook) if self.has_partial_upgrade else ()
        self.upgraded = FieldGroup(self, "upgrade_field", changeable, changed, inherits=True)
        if self.has_partial_upgrade:
            self._add_partial_upgrade(upgrade)

    def _add_partial_upgrade(self, upgrade: Any) -> None:
        for name in self.fields.keys() & {"upgrade_name", "upgrade_cost", "upgrade_description"}:
            self.fields[name].widget.attrs["placeholder"] = INHERITED
        # An upgrade that changes nothing has no other input to show for it.
        self.fields["upgrade_exists"] = forms.CharField(required=False, widget=forms.HiddenInput)
        self.initial["upgrade_exists"] = "1" if upgrade else ""
        self.initial["upgrade_no_effects"] = bool(upgrade) and upgrade.effects == ()
        if self.rulebook.allows("no_effects") or self.initial["upgrade_no_effects"]:
            self.fields["upgrade_no_effects"] = forms.BooleanField(label="It has no effects at all", required=False)

    def clean(self) -> dict[str, Any]:
        self.instance.fields = self.own.clean()
        if layout := self.rulebook.layout:
            if quirks := self.own.first.get(AS_WRITTEN):
                self.instance.fields[AS_WRITTEN] = quirks
            if not layout.has("name") and "game_id" in self.cleaned_data:
                self.cleaned_data["name"] = self.cleaned_data["game_id"]
        changed = self.upgraded.clean()
        if self.cleaned_data.get("upgrade_no_effects"):
            changed["effects"] = []
        is_typed = any(self.data.get(name) for name in (*UPGRADE_COLUMNS, "upgrade_exists"))
        self.instance.upgrade_fields = changed if self.has_partial_upgrade and (changed or is_typed) else None
        return super().clean()


def _changeable(rulebook: Rulebook) -> list[Field]:
    """What a partial upgrade may change beside its columns and effects, the game's own fields first."""
    upgrade = record(rulebook).by_key["upgrade"]
    assert isinstance(upgrade, Nested)
    own = {field.key for field in rulebook.fields}
    layout = rulebook.layout
    known = [each for each in upgrade.record.added if each.key in own or not layout or layout.has(each.key)]
    return sorted((field for field in known if not field.lacking), key=lambda field: field.key not in own)
