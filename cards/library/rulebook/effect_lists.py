"""A card's list of effects. Each is read and checked by what the rulebook declares for its type."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from .. import advice, limits
from ..definitions import TARGETS, EffectDefinition, Format, Target
from ..fields import Choice, Each, Field, Number, Record, Schema
from ..fields.records import object_problems, where
from ..problems import Level, Problem
from ..repairs import Fields
from .effect_cells import NO_EFFECTS, read_effects
from .kinds import Duration, EffectKind
from .rulebook import Rulebook, rulebook_for

#: The code of a problem with something that the base format lacks and the extended one has.
EXTENDED_ONLY = "extended"
_EXTENDED = rulebook_for(Format.EXTENDED)
_DURATION = Number("duration", required=False, default=0, always_written=True)
_OWN_TARGET = Choice("target", TARGETS, required=False, help="Overrides the card's target.")
#: Any effect, whatever its type: enough to write one and to read back what we wrote.
ANY_EFFECT = Record(
    EffectDefinition, (Choice("type", tuple(_EXTENDED.effects)), Number("value", 1), _DURATION), added_in="params"
)


def needs_extended(what: str = "") -> Problem:
    return Problem(f"{what} needs the extended format ({advice.CHOOSE_EXTENDED()})".strip(), code=EXTENDED_ONLY)


class EffectTypes:
    """A rulebook's effect types, each as the record that reads and checks such an effect."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        # Under the base format the extended types are still recognised, in order to say what they need.
        self._lacking = _EXTENDED.effects.keys() - rulebook.effects.keys() if rulebook.format == Format.BASE else set()
        self._names = (*rulebook.effects, *sorted(self._lacking))
        self.records = {name: self._record(kind) for name, kind in rulebook.effects.items()}

    def _record(self, kind: EffectKind) -> Record[EffectDefinition]:
        # The game reads a missing number as 0, so a type that takes 0 can do without.
        may_be_zero = kind.least <= 0 <= kind.most
        value = Number(
            "value",
            kind.least,
            kind.most,
            required=not may_be_zero,
            default=0 if may_be_zero else None,
            always_written=True,
        )
        layout = self.rulebook.layout
        targets = tuple(layout.spelling["effect_target"].all) if layout else TARGETS
        own_target = (replace(_OWN_TARGET, choices=targets),) if self.rulebook.allows("effect_targets") else ()
        return Record(
            EffectDefinition,
            (Choice("type", self._names), value, _DURATION),
            added_in="params",
            added=(*kind.params, *own_target),
        )

    def parameters(self, effect_type: str) -> tuple[Field, ...]:
        return self.records[effect_type].added if effect_type in self.records else ()

    def read(self, raw: object, owner: Fields, *steps: str | int) -> Any:
        if not isinstance(raw, dict):
            return raw
        record = self.record_for(raw)
        return record.read(Fields(raw, record.keys, owner.problems, (*owner.path, *steps)))

    def record_for(self, raw: dict[str, Any]) -> Record[EffectDefinition]:
        name = raw.get("type")
        if not (isinstance(name, str) and name in self.records):
            name = Fields(raw, ("type",), [], others=Level.WARNING).choice("type", self._names)
        return self.records.get(name, ANY_EFFECT) if isinstance(name, str) else ANY_EFFECT

    def problems(self, effect: Any) -> list[Problem]:
        if not isinstance(effect, EffectDefinition):
            return object_problems(ANY_EFFECT, effect)
        if not (isinstance(effect.type, str) and effect.type in self.records):
            return list(self._unknown_type_problems(effect))
        problems = self.records[effect.type].problems(effect)
        if (found := self._duration_problem(effect)) and not any(problem.path == ("duration",) for problem in problems):
            problems.append(found.under("duration"))
        return problems

    def _unknown_type_problems(self, effect: EffectDefinition) -> Iterator[Problem]:
        unknown = Choice("type", self._names).problems(effect.type)
        yield from unknown or [needs_extended(effect.type).under("type")]
        yield from Number("value", 0 if unknown else 1).problems(effect.value)
        yield from _DURATION.problems(effect.duration)

    def _duration_problem(self, effect: EffectDefinition) -> Problem | None:
        rule = self.rulebook.effects[effect.type].duration
        if rule is Duration.ALWAYS and not effect.duration:
            return Problem(f"{effect.type} needs a duration of at least 1 turn, got 0")
        if rule is not Duration.NEVER or not effect.duration:
            return None
        fault = f"{effect.type} needs a duration of 0, got {effect.duration}"
        if self.rulebook.format == Format.BASE and _is_optionally_timed(effect.type):
            return needs_extended(f"{fault}; a timed {effect.type}")
        return Problem(fault)

    def target_problem(self, effect: Any, card_target: Any) -> Problem | None:
        """What is wrong with giving this effect to a card with that target, at the effect's `type`."""
        if not isinstance(effect, EffectDefinition) or not isinstance(effect.type, str):
            return None
        kind = self.rulebook.effects.get(effect.type)
        own = self._own_target(effect)
        target = own or card_target
        if not kind or target not in TARGETS or kind.suits(target) or self.rulebook.allows("mixed_targets"):
            return None
        who = "it" if own else "the card"
        clash = f"{effect.type} is {'helpful' if kind.helpful else 'harmful'}, but {who} targets {target}"
        if self.rulebook.allows("unplayable_targets"):
            return Problem(f"{clash}: the game loads it and cannot play it", ("type",), Level.WARNING, "target")
        refuser = "the extended format" if self.rulebook.is_format else "the rulebook"
        return Problem(f"{clash}, which {refuser} refuses", ("type",), code="target")

    def _own_target(self, effect: EffectDefinition) -> Any:
        return effect.params.given.get("target") if self.rulebook.allows("effect_targets") else None

    def schema(self) -> Schema:
        kinds = self.rulebook.effects

        def having(rule: Duration) -> Schema:
            return where(type=_one_of([name for name, kind in kinds.items() if kind.duration is rule]))

        conditions = [
            {"if": having(Duration.ALWAYS), "then": where(duration={"minimum": 1}) | {"required": ["duration"]}},
            {"if": having(Duration.NEVER), "then": where(duration={"const": 0})},
        ]
        schema = ANY_EFFECT.schema()
        schema["properties"]["type"] = _one_of(list(kinds))
        usual_value = schema["properties"]["value"]
        if any(record.added or record.by_key["value"].schema() != usual_value for record in self.records.values()):
            # The types differ in their keys or their values, so each gets a schema of its own.
            schema = {"type": "object", **where(type=_one_of(list(kinds))), "required": ["type"]}
            conditions += ({"if": where(type={"const": name}), "then": self._own_schema(name)} for name in kinds)
        return schema | {"allOf": conditions}

    def _own_schema(self, name: str) -> Schema:
        schema = self.records[name].schema()
        schema["properties"]["type"] = {"const": name}
        return schema

    def target_schema(self) -> Schema:
        """The card's rule that effects suit its target, where that is a rule and JSON Schema can say it."""
        if any(map(self.rulebook.allows, ("mixed_targets", "unplayable_targets", "effect_targets"))):
            return {}

        def only(*, helpful: bool) -> Schema:
            names = [name for name, kind in self.rulebook.effects.items() if kind.helpful == helpful]
            effects = {"items": where(type=_one_of(names))}
            if self.rulebook.allows("partial_upgrades"):  # Such an upgrade may have another target.
                return where(effects=effects)
            return where(effects=effects, upgrade=where(effects=effects))

        return {
            "if": where(target={"const": Target.SELF.value}),
            "then": only(helpful=True),
            "else": only(helpful=False),
        }


@lru_cache(maxsize=32)
def effect_types_of(rulebook: Rulebook) -> EffectTypes:
    return EffectTypes(rulebook)


def _is_optionally_timed(name: str) -> bool:
    return name in _EXTENDED.effects and _EXTENDED.effects[name].duration is Duration.OPTIONAL


def _one_of(names: list[str]) -> Schema:
    return Choice("type", tuple(names)).schema()


@dataclass(frozen=True, kw_only=True)
class EffectList(Each):
    types: EffectTypes
    record: Record[Any] = ANY_EFFECT
    noun: str = "effect"
    most: int = limits.EFFECTS

    def read_items(self, fields: Fields) -> Any:
        items = fields.get(self.key)
        if not isinstance(items, list):
            return items
        return tuple(self.types.read(raw, fields, self.key, index) for index, raw in enumerate(items))

    def item_problems(self, item: Any) -> list[Problem]:
        return self.types.problems(item)

    def item_schema(self) -> Schema:
        return self.types.schema()

    def to_cell(self, data: Any) -> object:
        return "; ".join(map(str, self.from_json(data))) or NO_EFFECTS

    def from_cell(self, text: str) -> Any:
        return read_effects(text)
