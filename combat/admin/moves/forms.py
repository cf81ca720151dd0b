"""The form for one move of an enemy."""

from typing import Any

from django import forms

from cards.admin.scripts import ScriptInput
from cards.library import Rulebook
from cards.library.values import REQUIRED
from cards.models.rows import sentence
from combat.models import EnemyMove
from combat.models.documents import script_text

from .effects import EffectInputs, EffectRow
from .lists import RowList, report

EFFECT, EFFECTS, SCRIPT = "effect", "effects", "script"
_KINDS = [(EFFECT, "One effect"), (EFFECTS, "Named, with effects"), (SCRIPT, "Named, with a script")]
#: The inputs that each kind of move reads, beside `when` and `weight`. The page hides the others.
_READS = {EFFECT: ("type", "value", "duration", "param"), EFFECTS: ("name",), SCRIPT: ("name", "script")}


class MoveForm(forms.ModelForm[EnemyMove]):
    kind = forms.ChoiceField(choices=_KINDS, required=False, widget=forms.Select({"aria-label": "Kind of move"}))
    name = forms.CharField(required=False, widget=forms.TextInput({"aria-label": "Move name", "placeholder": "Name"}))
    script = ScriptInput("move", rows=2)
    when = ScriptInput("move_choice", label="Only when")
    weight = ScriptInput("move_choice")

    class Meta:
        model = EnemyMove
        fields = ()

    def __init__(self, *args: Any, rules: Rulebook | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        move, self.rules = self.instance, rules
        named_kind = EFFECTS if move.name else EFFECT
        self.initial = {
            "kind": SCRIPT if move.script else named_kind,
            "weight": move.weighing or ("" if move.weight == 1 else str(move.weight)),
            **{key: getattr(move, key) for key in ("name", "type", "value", "duration", "script", "when")},
        }
        self.fields["when"].widget.attrs["placeholder"] = "Always"
        self.fields["weight"].widget.attrs["placeholder"] = "1"
        self.effect = EffectInputs(self, rules, move.params)
        self.effect_rows = RowList.within(self, "effects", EffectRow, move.effects, rules=rules)

    def has_changed(self) -> bool:
        """A move that was added and left empty is no move."""
        has_text = any(self[name].data for name in ("name", "script", "when"))
        return has_text or self.effect.is_filled_in or self.effect_rows.entries() != []

    def clean(self) -> None:
        typed = self.cleaned_data
        kind = typed.get("kind") or EFFECT
        for name in list(self.errors):
            if not name.startswith(("kind", "when", "weight", *_READS[kind])):
                del self.errors[name]
        entry = self.effect.clean() if kind == EFFECT else self._named(kind)
        move = EnemyMove.from_entry(entry | {"when": typed.get("when") or ""})
        weight = script_text(typed.get("weight") or "1").strip()
        try:
            move.weight = int(weight)
        except ValueError:
            move.weighing = weight
        self.instance = move
        report(self, move.script_problems(self.rules) if self.errors else move.problems_under(self.rules))

    def _named(self, kind: str) -> dict[str, Any]:
        typed = self.cleaned_data
        entry = {key: typed.get(key) or "" for key in _READS[kind]}
        for key in entry:
            if not entry[key] and key not in self.errors:
                self.add_error(key, sentence(REQUIRED))
        if kind == EFFECTS:
            effects = self.effect_rows.entries()
            if effects is None:
                self.add_error(None, "An effect of this move is wrong.")
            entry["effects"] = effects or []
        return entry

    def _post_clean(self) -> None:
        """`clean` has made the row, and checked it."""
