"""Fits the card form to a layout: it shows only the parts that the game's file has, as the game spells them."""

from typing import Any

from django import forms

from cards.library.battle import UPGRADE_KEYS
from cards.library.definitions import Target
from cards.library.layouts.exact import is_whole
from cards.library.layouts.translation import NOTHING
from cards.library.rulebook.layout import Layout
from cards.models import Card
from cards.models.rows import choices

#: The form's input for each part that a game may lack.
INPUTS = {
    "name": "name",
    "description": "description",
    "cost": "cost",
    "type": "type",
    "rarity": "rarity",
    "target": "target",
    "texturePath": "texture_path",
}


class CostField(forms.IntegerField):
    """A number, or one of the game's special costs, such as X."""

    widget = forms.TextInput

    def __init__(self, layout: Layout, **options: Any) -> None:
        super().__init__(**options)
        self.layout = layout
        self._special = {str(spelt[0]): cost for cost, spelt in layout.spelling["cost"].all.items()}
        self.help_text = f"A whole number, or {' or '.join(self._special)}."
        self.error_messages["invalid"] = self.help_text
        self.widget.attrs |= {"class": "vIntegerField", "size": 5}

    def prepare_value(self, value: Any) -> Any:
        return self.layout.cost_label(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        text = str(value).strip()
        by_letters = {spelt.casefold(): cost for spelt, cost in self._special.items()}
        return super().to_python(self._special.get(text) or by_letters.get(text.casefold(), value))


def lacking_inputs(layout: Layout | None) -> set[str]:
    if layout is None:
        return set()
    lacking = {name for part, name in INPUTS.items() if not layout.has(part)}
    for part in UPGRADE_KEYS:
        if part != "effects" and not layout.upgrades(layout.keys.get(part)):
            lacking.add(f"upgrade_{part}")
    return lacking


def fit_to_layout(form: forms.ModelForm[Any], layout: Layout) -> None:
    """Spells the form's inputs as the game does, and hides those that it lacks.

    Such an input stays on the page and takes no value, since the page's script looks for it.
    """
    fields, is_new = form.fields, form.instance.pk is None
    if layout.spelling["cost"].all:
        for name in fields.keys() & {"cost", "upgrade_cost"}:
            fields[name] = CostField(layout, label=fields[name].label, required=fields[name].required)
    target = fields.get("target")
    if isinstance(target, forms.ChoiceField) and layout.has("target"):
        target.choices = [("", "---------"), *choices(layout.spelling["target"].all)]
    stand_ins = NOTHING | {"target": Target.SELF.value}
    for name in fields.keys() & lacking_inputs(layout):
        fields[name].disabled = True
        fields[name].required = False
        fields[name].widget = forms.HiddenInput()
        if is_new and name in stand_ins:
            form.initial[name] = stand_ins[name]
    if "texture_path" in fields:
        fields["texture_path"].required = False
        fields["texture_path"].widget.attrs["data-no-suggestion"] = True
    if "game_id" in fields and not layout.has("name"):
        fields["game_id"].label = "Name, which is also its id"
    if is_new and layout.numeric_id:
        numbers = (int(each) for each in Card.objects.values_list("game_id", flat=True) if is_whole(each))
        form.initial.setdefault("game_id", str(max(numbers, default=0) + 1))
