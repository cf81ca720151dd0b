"""Plans one edit to many cards."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from cards.library.battle import UPGRADE_KEYS, record
from cards.library.frozen import Values
from cards.library.problems import Refused
from cards.library.rulebook import Rulebook
from cards.library.text import follow_effects
from cards.models import MODELS, Library, Stored

from .plan import Plan


@dataclass(frozen=True)
class Adjustment:
    """Adds to one of the rulebook's own fields, or takes from it: an amount for a number, and items for a list."""

    key: str
    by: int | tuple[str, ...]
    takes_away: bool = False

    def applied(self, values: Values, rulebook: Rulebook) -> Values:
        """The values after the adjustment. Where the field would read the same, it stays as it is, absent included."""
        before = Values(values.given, record(rulebook).defaults)[self.key]
        if isinstance(self.by, int):
            after = before - self.by if self.takes_away else before + self.by
        elif self.takes_away:
            after = tuple(item for item in before if item not in self.by)
        else:
            after = (*before, *(item for item in dict.fromkeys(self.by) if item not in before))
        return values if after == before else values.updated({self.key: after})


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
    #: New values of the rulebook's own fields, by key. None takes the field off the card.
    fields: Mapping[str, object] = field(default_factory=dict)
    adjustment: Adjustment | None = None

    def plan(self, ruleset: str, pks: Collection[int]) -> Plan:
        current, rulebook = MODELS[ruleset].objects.stored(), Library.current().rulebook
        wanted = []
        for stored in current:
            if stored.pk in pks:
                stored = replace(stored, card=self._card(stored.card, rulebook))
            wanted.append(stored)
        return Plan.between(ruleset, current, self._moved(wanted, pks))

    def _card(self, card: Any, rulebook: Rulebook) -> Any:
        edited = self._side(card, rulebook) if self.cards else card
        if not (self.upgrades and getattr(card, "upgrade", None)):
            return edited
        return replace(edited, upgrade=self._upgrade(edited, self._side(card.upgraded(), rulebook), rulebook))

    def _side(self, side: Any, rulebook: Rulebook) -> Any:
        """`side` with the edit made. It is a card, or the card that it is once upgraded."""
        changes = {name: value for name, value in self.values.items() if hasattr(side, name)}
        changes |= {name: getattr(side, name) + shift for name, shift in self.shifts.items()}
        if self.effect_type:
            effects = tuple(
                replace(e, value=e.value + self.effect_shift) if e.type == self.effect_type else e for e in side.effects
            )
            text = follow_effects(side.description, side.effects, effects, rulebook)
            changes |= {"effects": effects, "description": text}
        if self.fields or self.adjustment:
            given = {key: value for key, value in self.fields.items() if value is not None}
            values = side.fields.without(self.fields).updated(given)
            changes["fields"] = self.adjustment.applied(values, rulebook) if self.adjustment else values
        return replace(side, **changes)

    def _upgrade(self, card: Any, wanted: Any, rulebook: Rulebook) -> Any:
        """The upgrade that turns the card into `wanted`. A partial one goes on inheriting what it can."""
        upgrade = card.upgrade
        changes = {
            name: getattr(wanted, name)
            for name in UPGRADE_KEYS
            if getattr(upgrade, name) is not None or getattr(wanted, name) != getattr(card, name)
        }
        if rulebook.allows("partial_upgrades"):
            others = {key: value for key, value in self.fields.items() if key not in rulebook.private_keys}
            if "type" in self.values:
                others["type"] = self.values["type"]
            # What the card gets too, the upgrade inherits.
            own = {} if self.cards else {key: value for key, value in others.items() if value is not None}
            if self.adjustment and self.adjustment.key not in rulebook.private_keys:
                key = self.adjustment.key
                value = wanted.fields.given.get(key)
                if value is not None and (key in upgrade.fields or value != card.fields.given.get(key)):
                    own[key] = value
            changes["fields"] = upgrade.fields.without(others).updated(own)
        return replace(upgrade, **changes)

    def _moved(self, cards: list[Stored], pks: Collection[int]) -> list[Stored]:
        if not self.after:
            return cards
        selected = [stored for stored in cards if stored.pk in pks]
        others = [stored for stored in cards if stored.pk not in pks]
        other_ids = [stored.card.id for stored in others]
        if self.after not in other_ids:
            raise Refused(f"cannot move them after {self.after}: it must be the id of a card that is not selected")
        place = other_ids.index(self.after) + 1
        return [*others[:place], *selected, *others[place:]]
