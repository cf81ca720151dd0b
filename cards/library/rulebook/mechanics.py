"""A rulebook's scripts, compiled, and the scope that each one stands in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..frozen import frozen
from ..problems import Location, Problem
from ..scripts import Kind, Scope, Script, ScriptError, compile_script
from ..scripts.instructions import Op
from ..scripts.vocabulary import CARD, FIELD_KINDS, FIGHTER, NUMBER, QUANTITIES, TEXT, TRIGGERS
from .declarations import Declarations, EffectDeclaration, FieldDeclaration, StatusDeclaration
from .script_fields import ScriptText

#: The code of a problem with what a script says.
SCRIPT = "script"
_EMPTY_VALUES: dict[Kind, object] = {NUMBER: 0, Kind.LIST: ()}


def _readable_fields(fields: tuple[FieldDeclaration, ...]) -> dict[str, tuple[Kind, Any]]:
    """The kind and the default of each field that a script can read. A private one is in no fight."""
    found = {}
    for field in fields:
        if (kind := FIELD_KINDS.get(field.kind)) and not field.private:
            nothing = _EMPTY_VALUES.get(kind, "")
            found[field.key] = (kind, nothing if field.default is None else frozen(field.default))
    return found


class Scopes:
    """What each kind of script may use, under one rulebook."""

    def __init__(self, whole: Declarations) -> None:
        self._base = Scope({}, tuple(status.id for status in whole.statuses), _readable_fields(whole.fields))

    def _with(self, given: Mapping[str, Kind], *, expression: bool = False, chance: bool = False) -> Scope:
        return replace(self._base, given={"me": FIGHTER, **given}, expression=expression, chance=chance)

    def effect(self, effect: EffectDeclaration, *, requires: bool = False) -> Scope:
        """For its `script` and its `on`, or for its `requires`."""
        given = {"target": FIGHTER, "card": CARD, "value": NUMBER, "duration": NUMBER}
        given |= {key: kind for key, (kind, _) in _readable_fields(effect.params).items()}
        return self._with(given, expression=requires)

    def keyword(self) -> Scope:
        return self._with({"card": CARD}, expression=True)

    def trigger(self, trigger: str) -> Scope:
        return self._with({"stacks": NUMBER, **TRIGGERS[trigger]})

    def modifier(self, quantity: str) -> Scope:
        return self._with({"stacks": NUMBER, **QUANTITIES[quantity]}, expression=True)

    def forbids(self) -> Scope:
        return self._with({"stacks": NUMBER, "card": CARD}, expression=True)

    def move(self) -> Scope:
        return self._with({"target": FIGHTER})

    def move_choice(self) -> Scope:
        """For a move's `when` and its `weight`."""
        return self._with({"target": FIGHTER, "last": TEXT, "streak": NUMBER}, expression=True, chance=True)


@dataclass(frozen=True)
class EffectScripts:
    helpful: bool
    script: Script | None
    requires: Script | None
    on: Mapping[str, Script]
    #: The kind and the default of each parameter.
    parameters: Mapping[str, tuple[Kind, Any]]


@dataclass(frozen=True)
class StatusScripts:
    declared: StatusDeclaration
    #: Its place in the rulebook's order.
    place: int
    on: Mapping[str, Script]
    #: By quantity, then by `add`, `percent` or `most`.
    modify: Mapping[str, Mapping[str, Script]]
    forbids: Script | None


class Mechanics:
    """A rulebook's compiled scripts.

    One that does not compile is left out, and is among the `problems` if the rulebook's own file has it.
    """

    def __init__(self, whole: Declarations, own: Declarations) -> None:
        self.scopes = Scopes(whole)
        self.problems: list[Problem] = []
        self.scripts: list[Script] = []
        self.hand_limit = whole.hand_limit
        self.fields = _readable_fields(whole.fields)
        effects = {effect.type: ("effects", index) for index, effect in enumerate(own.effects)}
        statuses = {status.id: ("statuses", index) for index, status in enumerate(own.statuses)}
        self.statuses = {
            each.id: self._status(each, place, statuses.get(each.id, ())) for place, each in enumerate(whole.statuses)
        }
        self.effects = {each.type: self._effect(each, effects.get(each.type, ())) for each in whole.effects}
        scope = self.scopes.keyword()
        self.keywords: dict[str, Script] = {}
        for name, text in whole.keywords.items():
            owner = ("keywords",) if name in own.keywords else ()
            if script := self._compile(text, scope, owner, name):
                self.keywords[name] = script

    def _compile(self, text: ScriptText | None, scope: Scope, owner: Location, *path: str) -> Script | None:
        """The script, or None. `owner` is its place in the rulebook's own file, and empty if it is inherited."""
        if text is None:
            return None
        try:
            self.scripts.append(compile_script(text, scope))
        except ScriptError as error:
            if owner:
                self.problems.append(Problem(str(error), (*owner, *path), code=SCRIPT))
            return None
        return self.scripts[-1]

    def _effect(self, effect: EffectDeclaration, owner: Location) -> EffectScripts:
        """The effect type's scripts, or none if any is broken. One with only `on` does nothing when played."""
        scope = self.scopes.effect(effect)
        script = self._compile("pass" if effect.on and effect.script is None else effect.script, scope, owner, "script")
        requires = self._compile(effect.requires, self.scopes.effect(effect, requires=True), owner, "requires")
        on = {name: self._compile(text, scope, owner, "on", name) for name, text in effect.on.items()}
        needed = list(on.values())
        if script:
            needed.append(script)
        if effect.requires:
            needed.append(requires)
        if not all(each and self._has_its_statuses(each) for each in needed):
            return EffectScripts(effect.helpful, None, None, {}, _readable_fields(effect.params))
        return EffectScripts(effect.helpful, script, requires, dict(_present(on)), _readable_fields(effect.params))

    def _has_its_statuses(self, script: Script) -> bool:
        """False if it gives a status that lost a script, because `without` dropped something that one names."""
        constants = (argument for op, argument in script.instructions if op is Op.PUSH)
        named = (self.statuses[each] for each in constants if each in self.statuses)
        return all(status.on.keys() == status.declared.on.keys() for status in named)

    def _status(self, status: StatusDeclaration, place: int, owner: Location) -> StatusScripts:
        on = {
            name: self._compile(text, self.scopes.trigger(name), owner, "on", name) for name, text in status.on.items()
        }
        modify = {}
        for quantity, parts in status.modify.items():
            scope = self.scopes.modifier(quantity)
            compiled = {
                part: self._compile(text, scope, owner, "modify", quantity, part) for part, text in parts.items()
            }
            modify[quantity] = dict(_present(compiled))
        forbids = self._compile(status.forbids, self.scopes.forbids(), owner, "forbids")
        return StatusScripts(status, place, dict(_present(on)), modify, forbids)


def _present(scripts: Mapping[str, Script | None]) -> Iterator[tuple[str, Script]]:
    return ((name, script) for name, script in scripts.items() if script)
