"""A rulebook as it is used: its declarations laid over those of the built-in one that it extends."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, TypeVar

from ..definitions import CardDefinition, EffectDefinition, Format
from ..fields import Field
from ..problems import Problem, show
from ..scripts import Kind
from ..values import suggest
from .declarations import RULEBOOK, Declarations, EffectDeclaration, FieldDeclaration, StatusDeclaration
from .kinds import EffectKind, field_for, kind_for
from .layout import OTHER_VALUE, Layout
from .mechanics import Mechanics

T = TypeVar("T")
#: The built-in parts of a card that `without` can drop.
OPTIONAL_PARTS = ("lore", "upgrade")


@dataclass(frozen=True)
class Rulebook:
    """What a game knows. `read_rulebook` makes one from a file, and `problems` checks one that was made in code."""

    #: What its own file says.
    declared: Declarations

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.declared)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rulebook, (self.declared,)  # Without what it has cached: a hash holds in one process only.

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Rulebook":
        """The reverse of `to_json`, for data that we wrote."""
        return cls(RULEBOOK.from_json(data))

    def to_json(self) -> dict[str, Any]:
        return RULEBOOK.to_json(self.declared)

    def changed(self, **declarations: Any) -> "Rulebook":
        """A rulebook with these parts of its own declarations replaced."""
        return Rulebook(replace(self.declared, **declarations))

    @cached_property
    def inherited(self) -> Declarations:
        """All that the built-in rulebook under this one declares."""
        return built_in(self.declared.extends).whole if self.declared.extends else Declarations(None)

    @cached_property
    def whole(self) -> Declarations:
        """Its own declarations together with those that it inherits, less what `without` drops."""
        own, inherited = self.declared, self.inherited

        def merged(old: Iterable[T], new: Iterable[T], name: Callable[[T], str] = str) -> tuple[T, ...]:
            kept = {name(item): item for item in old if name(item) not in own.without}
            return tuple((kept | {name(item): item for item in new}).values())

        return Declarations(
            extends=None,
            without=tuple(part for part in OPTIONAL_PARTS if part in (*inherited.without, *own.without)),
            allow=merged(inherited.allow, own.allow),
            types=_in_order(merged(inherited.types, ()), own.types),
            rarities=_in_order(merged(inherited.rarities, ()), own.rarities),
            fields=merged(inherited.fields, own.fields, lambda field: field.key),
            effects=merged(
                inherited.effects,
                (_reworded_effect(each, inherited) for each in own.effects),
                lambda effect: effect.type,
            ),
            statuses=merged(
                inherited.statuses,
                (_reworded_status(each, inherited) for each in own.statuses),
                lambda status: status.id,
            ),
            keywords=inherited.keywords.updated(own.keywords),
            hand_limit=own.hand_limit or inherited.hand_limit,
        )

    @property
    def types(self) -> tuple[str, ...]:
        return self.whole.types

    @property
    def rarities(self) -> tuple[str, ...]:
        return self.whole.rarities

    @cached_property
    def statuses(self) -> tuple[str, ...]:
        return tuple(status.id for status in self.whole.statuses)

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        """The fields that it adds to a card."""
        return tuple(field_for(declared, self.statuses) for declared in self.whole.fields)

    @cached_property
    def effects(self) -> Mapping[str, EffectKind]:
        return {declared.type: kind_for(declared, self.statuses) for declared in self.whole.effects}

    @cached_property
    def mechanics(self) -> Mechanics:
        """Its scripts, compiled."""
        return Mechanics(self.whole, self.declared)

    @property
    def layout(self) -> Layout | None:
        """How the game's file differs from ours, if it does."""
        return self.declared.layout

    def allows(self, allowance: str) -> bool:
        return allowance in self.whole.allow

    def has(self, part: str) -> bool:
        """Whether its cards may have `lore`, or an `upgrade`."""
        return part not in self.whole.without

    @property
    def format(self) -> Format:
        """The released format that it is nearest to."""
        return Format.BASE if self.declared.extends == Format.BASE else Format.EXTENDED

    @cached_property
    def is_format(self) -> bool:
        """Whether it is just `base` or `extended`, with nothing of its own."""
        return self.declared == Declarations(self.format.value)

    def simulates(self, effect: EffectDefinition) -> bool:
        """Whether the engine knows what the effect does: its type has a script, and it names no unknown status."""
        scripts = self.mechanics.effects.get(effect.type)
        if scripts is None or scripts.script is None:
            return False
        if not self.layout or not effect.params:
            return True
        return OTHER_VALUE not in effect.params and self.unknown_statuses.isdisjoint(self.statuses_in(effect))

    @cached_property
    def unknown_statuses(self) -> frozenset[str]:
        """Those that were learnt from a file, and that nobody has given a behaviour."""
        return frozenset(status.id for status in self.whole.statuses if status.guess and not status.has_behaviour)

    def statuses_in(self, effect: EffectDefinition) -> list[str]:
        """The statuses that the effect's parameters name."""
        scripts, given = self.mechanics.effects.get(effect.type), effect.params.given
        parameters = scripts.parameters.items() if scripts else ()
        return [given[key] for key, (kind, _) in parameters if kind is Kind.STATUS and given.get(key)]

    def is_built_in(self, effect: EffectDefinition) -> bool:
        """Whether the effect has the scripts of a built-in one, and is used as the extended format would use it."""
        extended = built_in(Format.EXTENDED)
        known = extended.effects.get(effect.type)
        if not known or effect.params or effect.value < known.least:
            return False
        is_alike = self.mechanics.effects.get(effect.type) == extended.mechanics.effects[effect.type]
        return is_alike and known.duration.value in ("optional", "always" if effect.duration else "never")

    @cached_property
    def changes_every_fight(self) -> bool:
        """Whether it has a status that is always on, or a built-in status that behaves in another way."""
        known = {status.id: status for status in built_in(Format.EXTENDED).whole.statuses}
        for status in self.whole.statuses:
            if status.always:
                return True
            usual = known.get(status.id)
            if usual and replace(status, name=usual.name, text=usual.text) != usual:
                return True
        return False

    @cached_property
    def private_keys(self) -> frozenset[str]:
        return frozenset(field.key for field in self.whole.fields if field.private)

    @cached_property
    def public(self) -> "Rulebook":
        """The rulebook as the game, a release and the API get it: without its private fields."""
        if not self.private_keys:
            return self
        return self.changed(fields=tuple(field for field in self.declared.fields if not field.private))

    def for_the_game(self, card: CardDefinition) -> CardDefinition:
        """The card without its private fields."""
        if self.private_keys.isdisjoint(card.fields):
            return card
        return replace(card, fields=card.fields.without(self.private_keys))

    def problems(self) -> list[Problem]:
        """What is wrong with it. Each stage of checks relies on the one before, and so runs only if that passed."""
        if problems := RULEBOOK.problems(self.declared):
            return problems
        if problems := [*self._unknown_drops(), *self._case_clashes(), *self._bad_fields()]:
            return problems
        return [*self._layout_clashes(), *self.mechanics.problems]

    def _layout_clashes(self) -> Iterator[Problem]:
        if not (layout := self.layout):
            return
        taken = {*layout.keys.values(), *layout.flat_effects.values(), *layout.slot_types, *layout.slot_values}
        for index, field in enumerate(self.declared.fields):
            if field.key in taken:
                yield Problem(f"the game's file has {show(field.key)} for something else", ("fields", index, "key"))
        for part in OPTIONAL_PARTS:
            if self.has(part) and not layout.has(part):
                message = f"the game's file has no key for {part}, so the rulebook must go without it"
                yield Problem(message, ("layout", "keys"))

    def _unknown_drops(self) -> Iterator[Problem]:
        inherited = self.inherited
        names = (
            *(part for part in OPTIONAL_PARTS if part not in inherited.without),
            *inherited.allow,
            *inherited.types,
            *inherited.rarities,
            *(field.key for field in inherited.fields),
            *(effect.type for effect in inherited.effects),
            *(status.id for status in inherited.statuses),
        )
        for index, name in enumerate(self.declared.without):
            if name not in names:
                message = f"{self.declared.extends} has nothing called {show(name)} to drop. {suggest(name, names)}"
                yield Problem(message, ("without", index))

    def _case_clashes(self) -> Iterator[Problem]:
        """Own names that differ from an inherited one in letter case only, which reading a card would mix up."""
        own = self.declared
        groups = {
            "types": (own.types, self.types),
            "rarities": (own.rarities, self.rarities),
            "effects": ([effect.type for effect in own.effects], [effect.type for effect in self.whole.effects]),
        }
        for key, (own_names, all_names) in groups.items():
            inherited = {name.casefold(): name for name in all_names if name not in own_names}
            for index, name in enumerate(own_names):
                if twin := inherited.get(name.casefold()):
                    yield Problem(f"{show(name)} is {twin} in other letters: use that, or drop it first", (key, index))

    def _bad_fields(self) -> Iterator[Problem]:
        for index, field in enumerate(self.declared.fields):
            yield from (problem.under("fields", index) for problem in self._bad_default(field))
        for index, effect in enumerate(self.declared.effects):
            for place, parameter in enumerate(effect.params):
                problems = self._bad_default(parameter)
                if parameter.key.casefold() == "target" and self.allows("effect_targets"):
                    problems.append(Problem("clashes with the target that effect_targets gives every effect", ("key",)))
                yield from (problem.under("effects", index, "params", place) for problem in problems)

    def _bad_default(self, declared: FieldDeclaration) -> list[Problem]:
        if declared.default is None:
            return []
        return field_for(replace(declared, key="default"), self.statuses).problems(declared.default)


def _reworded_effect(effect: EffectDeclaration, inherited: Declarations) -> EffectDeclaration:
    """The effect, with the scripts of the inherited one if it only changes that one's words or ranges."""
    if effect.script is not None or effect.params:
        return effect
    for old in inherited.effects:
        if (old.type, old.helpful) == (effect.type, effect.helpful):
            return replace(effect, script=old.script, requires=effect.requires or old.requires, on=effect.on or old.on)
    return effect


def _reworded_status(status: StatusDeclaration, inherited: Declarations) -> StatusDeclaration:
    """The status, with the behaviour of the inherited one if it has only a name and a text."""
    old = next((old for old in inherited.statuses if old.id == status.id), None)
    if old and status == StatusDeclaration(status.id, status.name, status.text):
        return replace(old, name=status.name, text=status.text)
    return status


def _in_order(inherited: tuple[str, ...], listed: tuple[str, ...]) -> tuple[str, ...]:
    """The listed names in their order. An inherited one that is not listed stays behind the one that it followed."""
    names, place = list(listed), 0
    for name in inherited:
        if name not in names:
            names.insert(place, name)
        place = names.index(name) + 1
    return tuple(names)


@cache
def built_in(name: str) -> Rulebook:
    """The rulebook of one of our data files."""
    return Rulebook.from_json(json.loads((files(__package__) / "built_in" / f"{name}.json").read_bytes()))


#: A rulebook, the name of a built-in one, or None for whatever either released format accepts.
Rules = Rulebook | Format | str | None


def rulebook_for(rules: Rules) -> Rulebook:
    return rules if isinstance(rules, Rulebook) else _extending(rules)


@cache
def _extending(name: str | None) -> Rulebook:
    return Rulebook(Declarations(str(name)) if name else Declarations(allow=("unplayable_targets",)))
