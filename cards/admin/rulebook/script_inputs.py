"""An input for each script that an effect type, a status or the keywords can have."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms

from cards.library.frozen import NO_VALUES
from cards.library.rulebook.script_fields import ScriptPath, ScriptText, with_script
from cards.library.scripts.vocabulary import CARD_TRIGGERS, KEYWORDS, MODIFIERS, QUANTITIES, TRIGGERS

from ..scripts import ScriptInput


@dataclass(frozen=True)
class Slot:
    path: ScriptPath
    #: Which names it may use, as the editor takes it.
    place: str
    label: str
    help: str = ""
    rows: int = 1


@dataclass(frozen=True)
class ScriptGroup:
    title: str
    help: str
    slots: tuple[Slot, ...]
    #: What one of them is called, if the page hides the blank ones until they are added.
    adds: str = ""


_CARD_TRIGGERS = {
    "drawn": "When its card is drawn",
    "discarded": "When its card is discarded",
    "exhausted": "When its card is exhausted",
    "held": "When its card is held at the turn's end",
}
_TRIGGERS = {
    "turn_start": "At the start of its owner's turn",
    "turn_ready": "After the player's draw",
    "turn_end": "At the end of its owner's turn",
    "card_played": "When a card is played",
    "card_drawn": "When the player draws a card",
    "card_discarded": "When the player discards a card",
    "card_exhausted": "When the player exhausts a card",
    "health_lost": "When its owner loses health",
    "died": "When its owner dies",
    "block_gained": "When its owner gains block",
    "attacked": "When its owner is attacked",
    "attack_landed": "When its owner has attacked",
    "debuff_stopped": "When a debuff on its owner is stopped",
}
_QUANTITIES = {
    "attack_dealt": "Attack damage dealt",
    "attack_taken": "Attack damage taken",
    "health_lost": "Health lost",
    "block_gained": "Block gained",
    "block_kept": "Block kept at a turn's start",
    "cards_drawn": "Cards drawn",
    "debuff_taken": "Debuff stacks taken",
    "card_cost": "A card's cost",
}
_MODIFIERS = {"add": "add", "percent": "percent", "most": "at most"}
_KEYWORDS = {
    "exhaust": "Goes to the exhaust pile when it is played.",
    "vanish": "Leaves the fight when it is played, with no trigger.",
    "ethereal": "Is exhausted if it is held at the turn's end.",
    "retain": "Stays in the hand at the turn's end.",
    "innate": "Is in the first hand.",
    "unplayable": "Cannot be played.",
    "all_energy": "Costs whatever energy the player has.",
}

EFFECT_SCRIPTS = (
    ScriptGroup(
        "What it does in a fight",
        "Cardsite's model of the effect, for playtests and the lab. Without a script it is not simulated.",
        (
            Slot(("script",), "effect", "Script", "Runs once for each target, such as: attack(target, value)", rows=4),
            Slot(("requires",), "requires", "Playable only if", "A condition, such as: len(draw_pile) == 0"),
        ),
    ),
    ScriptGroup(
        "Triggers",
        "Scripts for what happens to its card apart from being played.",
        tuple(Slot(("on", name), "effect", _CARD_TRIGGERS[name], rows=2) for name in CARD_TRIGGERS),
        adds="trigger",
    ),
)
STATUS_SCRIPTS = (
    ScriptGroup(
        "Triggers",
        "Scripts that run while somebody has the status, such as hurt(other, stacks) when its owner is attacked.",
        tuple(Slot(("on", name), f"trigger:{name}", _TRIGGERS[name], rows=2) for name in TRIGGERS),
        adds="trigger",
    ),
    ScriptGroup(
        "Modifiers",
        "Numbers that it changes for its owner. Each is an expression, such as 150 or 2 * stacks.",
        tuple(
            Slot(("modify", name, part), f"modifier:{name}", f"{_QUANTITIES[name]}: {_MODIFIERS[part]}")
            for name in QUANTITIES
            for part in MODIFIERS
        ),
        adds="modifier",
    ),
    ScriptGroup(
        "Forbidden cards",
        'A condition on the card, such as: card.type == "ATTACK"',
        (Slot(("forbids",), "forbids", "Its owner cannot play a card if"),),
    ),
)
KEYWORD_SCRIPTS = (
    ScriptGroup(
        "Keywords",
        'Which cards have each keyword: a condition such as card.type == "POWER", or a flag field.',
        tuple(
            Slot(("keywords", name), "keyword", name.replace("_", " ").capitalize(), _KEYWORDS[name])
            for name in KEYWORDS
        ),
    ),
)


def input_name(path: Iterable[object]) -> str:
    return "-".join(map(str, path))


@dataclass(frozen=True)
class _OtherInputs:
    """As much of a form as the template of fields needs."""

    non_field_errors: object
    hidden_fields: list[forms.BoundField]
    visible_fields: list[forms.BoundField]


class ScriptInputs:
    """Adds the inputs of these groups to a form, filled in with the scripts that are `saved`."""

    def __init__(self, form: forms.Form, groups: Iterable[ScriptGroup], saved: Mapping[ScriptPath, ScriptText]) -> None:
        self.form, self.groups, self.saved = form, tuple(groups), saved
        self.slots = {input_name(slot.path): slot for group in self.groups for slot in group.slots}
        for name, slot in self.slots.items():
            form.fields[name] = ScriptInput(slot.place, slot.rows, label=slot.label, help_text=slot.help)
            form.initial[name] = saved.get(slot.path)

    def shown(self) -> list[tuple[ScriptGroup, list[forms.BoundField]]]:
        return [(group, [self.form[input_name(slot.path)] for slot in group.slots]) for group in self.groups]

    def others(self) -> _OtherInputs:
        visible = [field for field in self.form.visible_fields() if field.name not in self.slots]
        return _OtherInputs(self.form.non_field_errors(), self.form.hidden_fields(), visible)

    def typed(self) -> dict[ScriptPath, ScriptText]:
        """The scripts that are not blank. One that was left alone stays as the file has it, as a text or as lines."""
        scripts = {}
        for name, slot in self.slots.items():
            script = self.form.cleaned_data.get(name) if name in self.form.changed_data else self.saved.get(slot.path)
            if script:
                scripts[slot.path] = script
        return scripts

    def declared(self) -> dict[str, Any]:
        """The keys of a declaration that hold these scripts."""
        keys: dict[str, Any] = {slot.path[0]: NO_VALUES if slot.path[1:] else None for slot in self.slots.values()}
        for path, script in self.typed().items():
            keys[path[0]] = with_script(keys[path[0]], path[1:], script)
        return keys
