"""Carries cards over from one rulebook to the next: renames or drops what is gone, and fills in what is required."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..definitions import CardDefinition, Effects, UpgradeDefinition
from ..frozen import Values
from .declarations import FieldDeclaration
from .rulebook import Rulebook
from .sections import SECTIONS
from .terms import CHOICES, PARAMS, Keys, Term, declared_keys, key_term, value_term

#: What becomes of each term of the old rulebook: its new name, or None to take it off the cards.
Renames = Mapping[Term, str | None]


@dataclass(frozen=True)
class Refit:
    """A change from one rulebook to the next, as their cards see it."""

    old: Rulebook
    new: Rulebook
    renames: Renames
    #: Whether a card that lacks a required key gets its default.
    fills: bool = True

    @cached_property
    def _old_keys(self) -> Keys:
        return declared_keys(self.old)

    @cached_property
    def _new_keys(self) -> Keys:
        return declared_keys(self.new)

    @property
    def requires_more(self) -> bool:
        """Whether the new rulebook requires a field or parameter that the old one does not."""
        return not _required(self._new_keys) <= _required(self._old_keys)

    def name_for(self, term: Term) -> str | None:
        return self.renames.get(term, term.name)

    def is_lost(self, term: Term) -> bool:
        """Whether the new rulebook lacks this term. What belongs to something that is itself lost does not count."""
        names = self._names_beside(term, self.new, self._new_keys, renamed=True)
        return names is not None and term.name not in names

    def successors(self, term: Term) -> list[str]:
        """The names in the new rulebook that could take its place."""
        return self._names_beside(term, self.new, self._new_keys, renamed=True) or []

    def newcomers(self, term: Term) -> list[str]:
        """Those of its successors that the old rulebook lacks."""
        before = self._names_beside(term, self.old, self._old_keys, renamed=False) or []
        return [name for name in self.successors(term) if name not in before]

    def _names_beside(self, term: Term, rulebook: Rulebook, keys: Keys, *, renamed: bool) -> list[str] | None:
        """The rulebook's names of the same sort as the term, or None where any will do or its owner is gone."""
        if term.group not in (PARAMS, CHOICES):
            return list(SECTIONS[term.group].known(rulebook))
        effect: str | None = term.effect
        field: str | None = term.field
        if renamed:
            effect = term.effect and self.name_for(Term("effects", term.effect))
            field = self.name_for(key_term(term.field, term.effect))
        if effect is None or effect not in keys:
            return None
        if term.group == PARAMS:
            return list(keys[effect])
        declared = keys[effect].get(field or "")
        return list(declared.choices) if declared and declared.choices else None

    def is_rename(self, term: Term, name: str) -> bool:
        """Whether the term gets a name of its own, as against being merged into something that stays."""
        return name in self.newcomers(term) or term.called(name) in self.renames

    def reversed(self) -> "Refit":
        """The way back, for the terms that got a name of their own. What was dropped or merged stays so."""
        back: dict[Term, str | None] = {}
        for term, name in self.renames.items():
            if name and self.is_rename(term, name):
                effect = term.effect and self.name_for(Term("effects", term.effect))
                field = self.name_for(key_term(term.field, term.effect))
                back[Term(term.group, name, effect or "", field or "")] = term.name
        return Refit(self.new, self.old, back)

    def card(self, card: CardDefinition) -> CardDefinition:
        return replace(
            card,
            type=self._kept("types", card.type),
            rarity=self._kept("rarities", card.rarity),
            effects=self.effects(card.effects),
            fields=self._filled(self._values(card.fields), ""),
            upgrade=card.upgrade and self._upgrade(card.upgrade),
        )

    def _upgrade(self, upgrade: UpgradeDefinition) -> UpgradeDefinition:
        fields = self._values(upgrade.fields)
        if fields.get("type"):
            fields["type"] = self._kept("types", fields["type"])
        return replace(
            upgrade,
            rarity=upgrade.rarity and self._kept("rarities", upgrade.rarity),
            effects=upgrade.effects and self.effects(upgrade.effects),
            fields=Values(fields),
        )

    def _kept(self, group: str, name: str) -> str:
        return self.name_for(Term(group, name)) or name

    def effects(self, effects: Effects) -> Effects:
        return tuple(
            replace(effect, type=name, params=self._filled(self._values(effect.params, effect.type), name))
            for effect in effects
            if (name := self.name_for(Term("effects", effect.type)))
        )

    def _values(self, values: Values, effect: str = "") -> dict[str, Any]:
        result = {}
        for key, value in values.given.items():
            name = self.name_for(key_term(key, effect))
            if name is None:
                continue
            if name != key and name in values and self.name_for(key_term(name, effect)) == name:
                name = key  # It has both, and neither may overwrite the other. Validation will name this one.
            declared = self._old_keys.get(effect, {}).get(key)
            renamed = self._value(declared, value, effect) if declared else value
            if renamed is not None or value is None:
                result[name] = renamed
        return result

    def _value(self, declared: FieldDeclaration, value: Any, effect: str) -> Any:
        if declared.kind == "list" and isinstance(value, tuple):
            items = (self._value(declared, item, effect) for item in value)
            return tuple(item for item in items if item is not None)
        term = value_term(declared, value, effect)
        return self.name_for(term) if term else value

    def _filled(self, values: dict[str, Any], effect: str) -> Values:
        for key, declared in self._new_keys.get(effect, {}).items():
            if self.fills and declared.required and values.get(key) is None:
                default = False if declared.kind == "flag" and declared.default is None else declared.default
                if default is not None:
                    values[key] = default
        return Values(values)


def _required(keys: Keys) -> set[tuple[str, str]]:
    """The owner and the key of each field and parameter that is required."""
    return {(owner, key) for owner, declared in keys.items() for key in declared if declared[key].required}
