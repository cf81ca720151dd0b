"""Plans one edit to many cards."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from cards.library.problems import Refused
from cards.library.text import follow_effects
from cards.models import MODELS, Stored

from .plan import Plan


@dataclass
class BulkEdit:
    #: New values, and amounts to add, by the definition's attribute.
    values: Mapping[str, object] = field(default_factory=dict)
    shifts: Mapping[str, int] = field(default_factory=dict)
    effect_type: str = ""
    effect_shift: int = 0
    cards: bool = True
    upgrades: bool = False
    #: The id of the card to move them behind.
    after: str = ""

    def plan(self, ruleset: str, pks: Collection[int]) -> Plan:
        current = MODELS[ruleset].objects.stored()
        wanted = [replace(s, card=self._card(s.card)) if s.pk in pks else s for s in current]
        return Plan.between(ruleset, current, self._moved(wanted, lambda stored: stored.pk in pks))

    def _card(self, card: Any) -> Any:
        if self.upgrades and getattr(card, "upgrade", None):
            card = replace(card, upgrade=self._side(card.upgrade))
        return self._side(card) if self.cards else card

    def _side(self, side: Any) -> Any:
        """A card or its upgrade. An upgrade inherits what it has no value of its own for."""
        changes = {name: value for name, value in self.values.items() if hasattr(side, name)}
        changes |= {name: getattr(side, name) + shift for name, shift in self.shifts.items()}
        if self.effect_type:
            effects = tuple(
                replace(effect, value=effect.value + self.effect_shift) if effect.type == self.effect_type else effect
                for effect in side.effects
            )
            changes |= {"effects": effects, "description": follow_effects(side.description, side.effects, effects)}
        return replace(side, **changes)

    def _moved(self, cards: list[Stored], selected: Callable[[Stored], bool]) -> list[Stored]:
        if not self.after:
            return cards
        others = [stored for stored in cards if not selected(stored)]
        place = next((index + 1 for index, stored in enumerate(others) if stored.card.id == self.after), None)
        if place is None:
            raise Refused(f"cannot move them after {self.after}: it must be the id of a card that is not selected")
        return [*others[:place], *filter(selected, cards), *others[place:]]
