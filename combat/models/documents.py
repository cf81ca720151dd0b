"""Enemies, decks and encounters as the store keeps them: what each refers to, and how a change to it is worded."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from cards.library import EffectDefinition
from cards.library.battle import EFFECT_KEYS
from cards.library.diff import Difference
from cards.library.frozen import Values
from cards.models import Document, Reference
from cards.models.documents import Refer


class EnemyDocument(Document):
    """A move is an object with named keys, so an old version still reads when moves gain more."""

    def outline(self) -> Mapping[str, object]:
        entry = self.to_entry()
        moves = {f"move {number}": spell_move(move) for number, move in enumerate(entry.pop("moves"), 1)}
        if isinstance(entry["health"], list):
            entry["health"] = spell_health(entry["health"])
        return _with_statuses_spelled(entry) | {"approximate": "yes" if entry.get("approximate") else "no"} | moves


def effect_of(data: Mapping[str, Any]) -> EffectDefinition:
    """The effect that a file spells so, with its parameters beside its type."""
    params = Values({key: value for key, value in data.items() if key not in EFFECT_KEYS})
    return EffectDefinition(data.get("type", ""), data.get("value", 0), data.get("duration", 0), params)


def spell_health(health: int | list[int]) -> str:
    """An enemy's health, such as "12" or "12 to 16"."""
    return " to ".join(map(str, health)) if isinstance(health, list) else str(health)


def spell_effects(effects: Iterable[Mapping[str, Any]]) -> str:
    """Effects or statuses as a spreadsheet's cell has them."""
    return "; ".join(str(effect_of(effect)) for effect in effects)


def script_text(script: Sequence[str]) -> str:
    return script if isinstance(script, str) else "\n".join(script)


def spell_move(move: Mapping[str, Any]) -> str:
    rest = dict(move)
    when, weight = rest.pop("when", None), rest.pop("weight", 1)
    if "type" in rest:
        parts = [spell_effects([rest])]
    else:
        does = script_text(rest["script"]) if "script" in rest else spell_effects(rest["effects"])
        parts = [f"{rest['name']}: {does or 'nothing'}"]
    if when:
        parts.append(f"when {script_text(when)}")
    if weight != 1:
        parts.append(f"weight {weight}")
    return ", ".join(parts)


def _with_statuses_spelled(entry: Mapping[str, Any]) -> dict[str, object]:
    return {key: spell_effects(value) if key == "statuses" else value for key, value in entry.items()}


class DeckDocument(Document):
    @classmethod
    def from_entry(cls, entry: Mapping[str, Any], refer: Refer = Reference) -> Self:
        return cls({**entry, "cards": [line | {"id": refer(entry["ruleset"], line["id"])} for line in entry["cards"]]})

    def outline(self) -> Mapping[str, object]:
        copies: Counter[str] = Counter()
        for line in self.data["cards"]:
            copies[f"copies of {_spell_card(line)}"] += line["count"]
        return {key: value for key, value in self.data.items() if key != "cards"} | copies

    def differences_from(self, old: Self) -> list[Difference]:
        found = super().differences_from(old)
        if not found and old != self:
            return [Difference("rows", old._rows(), self._rows())]
        # Only a card's copies can be absent on one side.
        return [Difference(each.field, each.before or 0, each.after or 0) for each in found]

    def _rows(self) -> str:
        return "; ".join(f"{line['count']} × {_spell_card(line)}" for line in self.data["cards"])


def _spell_card(line: Mapping[str, Any]) -> str:
    return f"{line['id']} (upgraded)" if line.get("upgraded") else str(line["id"])


class EncounterDocument(Document):
    @classmethod
    def from_entry(cls, entry: Mapping[str, Any], refer: Refer = Reference) -> Self:
        data = dict(entry)
        for key in ("deck", "opponent_deck"):
            if data.get(key):
                data[key] = refer("deck", data[key])
        if "enemies" in data:
            data["enemies"] = [refer("enemy", enemy) for enemy in data["enemies"]]
        return cls(data)

    def outline(self) -> Mapping[str, object]:
        return _with_statuses_spelled(self.to_entry())
