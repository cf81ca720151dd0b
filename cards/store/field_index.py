"""Finds battle cards by the rulebook's own fields. It works on the cards in memory, so no key ever reaches SQL."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from cards.library.fields import Field, Flag, Number
from cards.library.rulebook import Rulebook
from cards.library.shapes import BATTLE
from cards.models import Library, Stored

from .reading import all_cards, prepared


class FieldIndex:
    """The cards' primary keys by the values of their own fields. A field is indexed when it is first asked about."""

    def __init__(self, cards: Sequence[Stored], rulebook: Rulebook) -> None:
        self._cards, self._rulebook = cards, rulebook
        self._by_key: dict[str, dict[Hashable, list[int]]] = {}

    def having(self, field: Field, value: Hashable) -> list[int]:
        """The cards with that value, or with it in their list. A card that lacks the field has its default."""
        return self._by_value(field).get(value, [])

    def matching(self, field: Field, text: str) -> list[int]:
        """As `having`, for a value that is written in a link. Raises Unreadable."""
        return self.having(field, field.from_cell(text) if isinstance(field, Flag | Number) else text)

    def commonest(self, field: Field, most: int) -> list[Hashable]:
        """The values that the most cards have."""
        by_value = self._by_value(field)
        return sorted(by_value, key=lambda value: -len(by_value[value]))[:most]

    def using(self, key: str) -> list[int]:
        """The cards that have the field at all, themselves or in their upgrade."""
        return [
            stored.pk
            for stored in self._cards
            if key in stored.card.fields or (stored.card.upgrade and key in stored.card.upgrade.fields)
        ]

    def _by_value(self, field: Field) -> dict[Hashable, list[int]]:
        if field.key not in self._by_key:
            found = defaultdict(list)
            for stored in self._cards:
                given = stored.card.fields.get(field.key)
                value = field.when_absent if given is None else given
                items = set(value) if isinstance(value, tuple) else {value}
                for item in items:
                    found[item].append(stored.pk)
            self._by_key[field.key] = dict(found)
        return self._by_key[field.key]


@prepared
def _index(ruleset: str) -> FieldIndex:
    return FieldIndex(all_cards(ruleset), Library.current().rulebook)


def field_index() -> FieldIndex:
    """The index of the library as it is now."""
    return _index(BATTLE.ruleset)
