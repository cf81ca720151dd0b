"""The lists of a rulebook, and how one thing in each is declared, renamed, removed and brought back."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from ..fields import Record
from .declarations import ALLOWANCES, EFFECT, FIELD, STATUS, Declarations
from .rulebook import OPTIONAL_PARTS, Rulebook


@dataclass(frozen=True)
class Section:
    #: Its key in the file.
    key: str
    noun: str
    plural: str
    #: How its things are declared. Without one, a thing is just its name.
    record: Record[Any] | None = None

    def name_of(self, item: Any) -> str:
        return str(getattr(item, self.record.fields[0].attribute) if self.record else item)

    def to_json(self, item: Any) -> dict[str, Any]:
        return self.record.to_json(item) if self.record else {"name": item}

    def named(self, declarations: Declarations) -> dict[str, Any]:
        return {self.name_of(item): item for item in getattr(declarations, self.key)}

    def known(self, rulebook: Rulebook) -> dict[str, Any]:
        """What the game has, inherited or its own, by name and in order."""
        return self.named(rulebook.whole)

    def inherited(self, rulebook: Rulebook) -> dict[str, Any]:
        return self.named(rulebook.inherited)

    def absent(self, rulebook: Rulebook) -> list[str]:
        """The names that `bring_in` takes."""
        known = self.known(rulebook)
        return [name for name in self.inherited(rulebook) if name not in known]

    def declare(self, rulebook: Rulebook, item: Any, instead_of: str | None = None) -> Rulebook:
        """The rulebook with this thing at the end, or in the place of another."""
        items = [item if name == instead_of else known for name, known in self.known(rulebook).items()]
        return self.holding(rulebook, items if instead_of else [*items, item])

    def remove(self, rulebook: Rulebook, name: str) -> Rulebook:
        return self.holding(rulebook, [item for other, item in self.known(rulebook).items() if other != name])

    def bring_in(self, rulebook: Rulebook, name: str) -> Rulebook:
        """The rulebook with this thing as the built-in one has it."""
        known, inherited = self.known(rulebook), self.inherited(rulebook)
        if name in known:
            return self.declare(rulebook, inherited[name], name)
        names = list(known)
        earlier = takewhile(lambda other: other != name, inherited)
        place = max((names.index(other) + 1 for other in earlier if other in known), default=0)
        items = list(known.values())
        items.insert(place, inherited[name])
        return self.holding(rulebook, items)

    def move(self, rulebook: Rulebook, name: str, places: int) -> Rulebook:
        known = self.known(rulebook)
        names = list(known)
        place = max(names.index(name) + places, 0)
        names.remove(name)
        names.insert(place, name)
        return self.holding(rulebook, [known[each] for each in names])

    def holding(self, rulebook: Rulebook, items: Sequence[Any]) -> Rulebook:
        """The rulebook in which this section has just these things, declaring no more than it must."""
        before = {section: list(section.known(rulebook).values()) for section in _LISTS}
        wanted = before | {self: list(items)}
        gone = dict.fromkeys(
            name
            for section, kept in wanted.items()
            for name in section.inherited(rulebook)
            if name not in map(section.name_of, kept)
        )
        without = [name for name in rulebook.declared.without if name in gone or name in OPTIONAL_PARTS]
        without += (name for name in gone if name not in without)
        # `without` drops a name from every section, so the status POISON is declared anew when the effect type goes.
        toggled = set(without) ^ set(rulebook.declared.without)
        rulebook = rulebook.changed(without=tuple(without))
        for section, kept in wanted.items():
            if section is self or not toggled.isdisjoint(section.inherited(rulebook)):
                rulebook = section._declaring(rulebook, kept)
        return rulebook

    def _declaring(self, rulebook: Rulebook, items: Sequence[Any]) -> Rulebook:
        inherited = [item for name, item in self.inherited(rulebook).items() if name not in rulebook.declared.without]
        result = rulebook.changed(**{self.key: tuple(item for item in items if item not in inherited)})
        if self in ORDERED and list(self.known(result)) != list(items):
            return rulebook.changed(**{self.key: tuple(items)})
        return result

    def __hash__(self) -> int:
        return hash(self.key)


class _Allowances(Section):
    def absent(self, rulebook: Rulebook) -> list[str]:
        return [name for name in ALLOWANCES if not rulebook.allows(name)]

    def bring_in(self, rulebook: Rulebook, name: str) -> Rulebook:
        return rulebook if rulebook.allows(name) else self.declare(rulebook, name)


class _Parts(Section):
    """The built-in parts of a card that a game can do without."""

    def named(self, declarations: Declarations) -> dict[str, Any]:
        return {part: part for part in OPTIONAL_PARTS if part not in declarations.without}

    def holding(self, rulebook: Rulebook, items: Sequence[Any]) -> Rulebook:
        others = (name for name in rulebook.declared.without if name not in OPTIONAL_PARTS)
        return rulebook.changed(without=(*others, *(part for part in self.inherited(rulebook) if part not in items)))


FIELDS = Section("fields", "field", "fields", FIELD)
TYPES = Section("types", "type", "types")
RARITIES = Section("rarities", "rarity", "rarities")
EFFECTS = Section("effects", "effect type", "effect types", EFFECT)
STATUSES = Section("statuses", "status", "statuses", STATUS)
ALLOW = _Allowances("allow", "allowance", "allowances")
PARTS = _Parts("parts", "optional part", "optional parts")

_LISTS = (FIELDS, TYPES, RARITIES, EFFECTS, STATUSES, ALLOW)
ORDERED = (TYPES, RARITIES)
SECTIONS = {section.key: section for section in (*_LISTS, PARTS)}
