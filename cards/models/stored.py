"""Whole cards, and other content, as values, apart from their rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from cards.library import Rulebook
from cards.library.diff import Difference, differences
from cards.library.shapes import Shape, to_json

from .documents import Document, Reference

#: What history calls the set and the notes, which tells them from a game's own `set` and `notes`.
_SET, _NOTES = "card set", "team notes"
#: History has words of its own beside a card's keys. A game's field that has such a key goes by another there.
_SET_APART = {key: f"{key} (field)" for key in ("draft", "artwork", "status", "picture", _SET, _NOTES)}


@dataclass(frozen=True, slots=True)
class Passed:
    """Says that this very definition has no errors under those rules, even as a published card."""

    card: object
    rules: Rulebook


@dataclass(frozen=True, slots=True)
class Stored:
    """A whole card as the library keeps it. Two are equal when their content is, wherever they stand."""

    #: A card's definition. For other content, its Document.
    card: Any
    draft: bool = False
    artwork: str | None = None
    pk: int = field(default=0, compare=False)  # 0 until it is saved.
    position: int = field(default=0, compare=False)
    #: Set by an import, so that the store need not check the file's cards a second time.
    passed: Passed | None = field(default=None, compare=False, repr=False)
    #: Like `draft`, these two are the team's, and never reach the game.
    card_set: str = field(default="", kw_only=True)
    notes: str = field(default="", kw_only=True)

    def has_passed(self, rules: Rulebook) -> bool:
        """Whether it is known to have no errors. A copy with another card, as after a merge, is not."""
        return self.passed is not None and self.passed.card is self.card and self.passed.rules == rules

    @property
    def references(self) -> list[Reference]:
        return self.card.references if isinstance(self.card, Document) else []

    def to_json(self) -> dict[str, Any]:
        if isinstance(self.card, Document):
            return self.card.to_json()
        data = to_json(self.card)
        if not data.keys().isdisjoint(_SET_APART):
            data = {_SET_APART.get(key, key): value for key, value in data.items()}
        if self.draft:
            data["draft"] = self.draft
        if self.artwork:
            data["artwork"] = self.artwork
        if self.card_set:
            data[_SET] = self.card_set
        if self.notes:
            data[_NOTES] = self.notes
        return data

    @classmethod
    def from_json(cls, shape: Shape[Any], data: Mapping[str, Any], pk: int = 0, position: int = 0) -> Self:
        card = dict(data)
        draft, artwork = card.pop("draft", False), card.pop("artwork", None)
        card_set, notes = card.pop(_SET, ""), card.pop(_NOTES, "")
        card |= {key: card.pop(apart) for key, apart in _SET_APART.items() if apart in card}
        return cls(shape.from_json(card), draft, artwork, pk, position, card_set=card_set, notes=notes)


def stored_differences(before: Mapping[str, Any] | None, after: Mapping[str, Any] | None) -> list[Difference]:
    """What differs between two versions of a card as history has them, with the draft mark and the upload in words."""

    def worded(side: Mapping[str, Any] | None) -> dict[str, Any]:
        data = dict(side or {})
        if data:
            data["status"] = "draft" if data.pop("draft", False) else "published"
        if artwork := data.pop("artwork", None):
            data["picture"] = f"upload {artwork[:8]}"
        return data

    return differences(worded(before), worded(after))


@dataclass(frozen=True, slots=True)
class Edit:
    """A card, or other content, before and after. No `old` means that it is added, no `new` that it is removed."""

    old: Stored | None
    new: Stored | None

    @property
    def latest(self) -> Stored:
        return self.new or self.old  # type: ignore[return-value]

    @property
    def differences(self) -> list[Difference]:
        document = self.latest.card
        if not isinstance(document, Document):
            return stored_differences(*self.to_json())
        if self.old and self.new:
            return document.differences_from(self.old.card)
        if self.new:
            return differences(None, document.outline())
        return differences(document.outline(), None)

    def to_json(self) -> tuple[dict[str, Any] | None, dict[str, Any] | None]:
        return self.old.to_json() if self.old else None, self.new.to_json() if self.new else None
