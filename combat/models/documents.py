"""Enemies, decks and encounters as the store keeps them: what each refers to, and how a change to it is worded."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

from cards.library import EffectDefinition
from cards.library.diff import Difference
from cards.models import Document, Reference
from cards.models.documents import Refer


class EnemyDocument(Document):
    """A move is an object with named keys, so an old version still reads when moves gain more."""

    def outline(self) -> Mapping[str, object]:
        entry = self.to_entry()
        moves = {f"move {number}": _spell_move(**move) for number, move in enumerate(entry.pop("moves"), 1)}
        return entry | {"approximate": "yes" if entry.get("approximate") else "no"} | moves


def _spell_move(type: str, value: int, duration: int = 0, weight: int = 1, **others: object) -> str:
    extras = others if weight == 1 else {"weight": weight, **others}
    return ", ".join([str(EffectDefinition(type, value, duration)), *(f"{key} {extras[key]}" for key in extras)])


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
