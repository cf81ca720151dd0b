"""A rulebook as its file has it: what it adds to the built-in one that it extends."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from .. import limits
from ..definitions import CARD_KEYS
from ..fields import AnyJson, Blank, Choice, Each, Flag, Id, Line, ListOf, Nested, Number, Record, Text
from ..frozen import NO_VALUES, Values
from ..problems import Location, Problem, show
from ..repairs import Fields
from ..scripts.vocabulary import CARD_TRIGGERS, KEYWORDS, MODIFIERS, QUANTITIES, TRIGGERS
from ..values import id_fault, line_fault
from .layout import AS_WRITTEN, LAYOUT, Layout
from .script_fields import ScriptField, Scripts, ScriptText
from .sentences import sentence_fault

DECKBUILDER = "deckbuilder"
BUILT_IN = ("base", "extended", DECKBUILDER, "blank")
KINDS = {
    "flag": "Yes or no",
    "number": "A whole number",
    "text": "Text",
    "choice": "One of a list",
    "list": "A list of texts",
    "card": "Another card's id",
    "status": "A status",
    "json": "Any JSON",
}
ALLOWANCES = {
    "mixed_targets": "Helpful and harmful effects on one card, such as block and damage",
    "no_effects": "A card without effects",
    "negative_cost": "A cost below 0",
    "effect_targets": "An effect with a target of its own, which overrides the card's",
    "partial_upgrades": "An upgrade that has only what changes, which may be any field",
    "unplayable_targets": "An effect that does not suit the card's target, with a warning: the game only loads it",
}
STACKINGS = ("add", "extend", "longest", "replace", "separate")
TICKS = ("turn_end", "turn_start")
DURATIONS = ("never", "always", "optional")
#: The keys that every effect has. A parameter cannot take them.
EFFECT_KEYS = ("type", "value", "duration")
IGNORED = "ignored"

EFFECT_TYPE = r"[^\W\d][\w.:-]*"
PARAMETER = r"[^\W\d]\w*"


@dataclass(frozen=True)
class FieldDeclaration:
    """A field of a card, or a parameter of an effect type."""

    key: str
    kind: str
    label: str | None = None
    help: str | None = None
    required: bool = False
    default: Any = None
    choices: tuple[str, ...] = ()
    min: int | None = None
    max: int | None = None
    private: bool = False


@dataclass(frozen=True)
class ValueRange:
    min: int = 1
    max: int = limits.NUMBER
    #: The game does nothing with the value.
    ignored: bool = False


ANY_VALUE = ValueRange(min=0, ignored=True)


@dataclass(frozen=True)
class EffectDeclaration:
    type: str
    helpful: bool = False
    text: str | None = None
    #: The sentence of an effect with an optional duration, when it has one.
    timed_text: str | None = None
    duration: str = "never"
    value: ValueRange = ValueRange()
    params: tuple[FieldDeclaration, ...] = ()
    #: What written text calls its amount, the "damage" of "6 damage", and other words that mention it.
    nouns: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    script: ScriptText | None = None
    requires: ScriptText | None = None
    #: Scripts, by what happens to the effect's own card.
    on: Values = NO_VALUES
    #: Its sentence and scripts were taken from a namesake, and no designer has confirmed them.
    guess: bool = False


@dataclass(frozen=True)
class StatusDeclaration:
    id: str
    name: str | None = None
    text: str | None = None
    debuff: bool = False
    stacking: str = "add"
    always: bool = False
    ticks: str = "turn_end"
    on: Values = NO_VALUES
    modify: Values = NO_VALUES
    forbids: ScriptText | None = None
    #: It was learnt from a file, and no designer has confirmed what it does.
    guess: bool = False

    @property
    def has_behaviour(self) -> bool:
        return bool(self.on or self.modify or self.forbids)


@dataclass(frozen=True)
class Declarations:
    #: None for the built-in rulebook that extends no other.
    extends: str | None = "extended"
    without: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    rarities: tuple[str, ...] = ()
    fields: tuple[FieldDeclaration, ...] = ()
    effects: tuple[EffectDeclaration, ...] = ()
    statuses: tuple[StatusDeclaration, ...] = ()
    keywords: Values = NO_VALUES
    hand_limit: int | None = None
    layout: Layout | None = None


def _name_fault(name: Any) -> str | None:
    return line_fault(name, limits.KEY) or id_fault(name)


@dataclass(frozen=True)
class _Name(Id):
    def fault(self, value: Any) -> str | None:
        return _name_fault(value)


@dataclass(frozen=True, kw_only=True)
class _Names(ListOf):
    required: bool = False
    default: Any = ()
    noun: str = "name"
    most: int = limits.CHOICES

    def item_fault(self, item: Any) -> str | None:
        return super().item_fault(item) or _name_fault(item)

    def problems(self, value: Any) -> list[Problem]:
        return super().problems(value) or list(_repeats(value, self.key))


@dataclass(frozen=True, kw_only=True)
class _Declared(Each):
    """Things that each have a name, which no two may share."""

    required: bool = False
    default: Any = ()

    def problems(self, value: Any) -> list[Problem]:
        if problems := super().problems(value):
            return problems
        name = self.record.fields[0].key
        return list(_repeats((getattr(item, name) for item in value), self.key, name))


def _repeats(names: Iterable[str], key: str, *within: str) -> Iterator[Problem]:
    """A problem for each name that came before, in any letter case, since reading a card repairs that."""
    first: dict[str, int] = {}
    for index, name in enumerate(names):
        if first.setdefault(name.casefold(), index) != index:
            path: Location = (key, index, *within)
            yield Problem(f"{show(name)} is declared twice, first as {key}[{first[name.casefold()]}]", path)


@dataclass(frozen=True, kw_only=True)
class _Value(Nested):
    """The word "ignored", or a range."""

    def read(self, fields: Fields) -> Any:
        return ANY_VALUE if fields.get(self.key) == IGNORED else super().read(fields)

    def problems(self, value: Any) -> list[Problem]:
        if not isinstance(value, ValueRange):
            return [Problem(f'must be "{IGNORED}" or an object with "min" and "max", got {show(value)}', (self.key,))]
        return super().problems(value)

    def to_json(self, value: Any) -> Any:
        return IGNORED if value == ANY_VALUE else super().to_json(value)

    def from_json(self, data: Any) -> Any:
        return ANY_VALUE if data == IGNORED else super().from_json(data)


def _card_key_fault(field: FieldDeclaration) -> str | None:
    key = field.key.casefold()
    if key in (*map(str.casefold, CARD_KEYS), AS_WRITTEN) or key.startswith("upgrade."):
        return f"{show(field.key)} clashes with a built-in field of every card"
    return None


def _parameter_key_fault(field: FieldDeclaration) -> str | None:
    if field.key.casefold() in EFFECT_KEYS:
        return f"{show(field.key)} clashes with a built-in name of every effect"
    if not re.fullmatch(PARAMETER, field.key):
        return f"must be letters, digits and _, starting with a letter, got {show(field.key)}"
    return None


def _effect_type_fault(effect: EffectDeclaration) -> str | None:
    if re.fullmatch(EFFECT_TYPE, effect.type):
        return None
    return f"must be letters, digits and _ . : - with no spaces, starting with a letter, got {show(effect.type)}"


def _choices_fault(field: FieldDeclaration) -> str | None:
    if field.kind == "choice" and not field.choices:
        return "a choice needs at least one"
    return "only a choice or a list has these" if field.choices and field.kind not in ("choice", "list") else None


def _range_fault(declared: FieldDeclaration | ValueRange) -> str | None:
    if isinstance(declared, FieldDeclaration) and declared.kind != "number":
        return None if declared.min is None and declared.max is None else "only a number has a min and a max"
    if isinstance(declared.min, int) and isinstance(declared.max, int) and declared.max < declared.min:
        return f"must not be below the min, which is {declared.min}"
    return None


def _private_fault(field: FieldDeclaration) -> str | None:
    if field.private and field.required:
        return "a private field cannot be required, as the game's file never has it"
    return None


def _sentence_problems(effect: EffectDeclaration) -> Iterator[Problem]:
    declared = effect.params if isinstance(effect.params, tuple) else ()
    parameters = tuple(str(each.key) for each in declared if isinstance(each, FieldDeclaration))
    for key, sentence in (("text", effect.text), ("timed_text", effect.timed_text)):
        if isinstance(sentence, str) and (fault := sentence_fault(sentence, parameters)):
            yield Problem(fault, (key,))
    if effect.timed_text and effect.duration != "optional":
        yield Problem("only an effect with an optional duration has a second sentence", ("timed_text",))


def _flag(key: str, **options: Any) -> Flag:
    return Flag(key, required=False, default=False, **options)


def _words(key: str) -> Text:
    return Text(key, required=False, blank=Blank.ABSENT)


def _bound(key: str, **options: Any) -> Number:
    return Number(key, required=False, least=-limits.NUMBER, **options)


_OF_A_VALUE = (
    Choice("kind", tuple(KINDS)),
    Line("label", required=False),
    _words("help"),
    _flag("required"),
    AnyJson("default", required=False),
    _Names("choices", rule=_choices_fault),
    _bound("min"),
    _bound("max", rule=_range_fault),
)
FIELD = Record(
    FieldDeclaration, (_Name("key", rule=_card_key_fault), *_OF_A_VALUE, _flag("private", rule=_private_fault))
)
PARAMETER_FIELD = Record(FieldDeclaration, (_Name("key", rule=_parameter_key_fault), *_OF_A_VALUE))
_RANGE = Record(
    ValueRange, (_bound("min", default=1), _bound("max", default=limits.NUMBER, rule=_range_fault), _flag(IGNORED))
)
EFFECT = Record(
    EffectDeclaration,
    (
        _Name("type", rule=_effect_type_fault),
        _flag("helpful"),
        _words("text"),
        _words("timed_text"),
        Choice("duration", DURATIONS, required=False, default="never"),
        _Value("value", record=_RANGE, required=False, default=ValueRange()),
        _Declared("params", record=PARAMETER_FIELD, noun="parameter", most=limits.PARAMETERS),
        _Names("nouns", noun="word", most=limits.WORDS),
        _Names("verbs", noun="word", most=limits.WORDS),
        ScriptField("script"),
        ScriptField("requires"),
        Scripts("on", keys=CARD_TRIGGERS),
        _flag("guess"),
    ),
    rules=_sentence_problems,
)
STATUS = Record(
    StatusDeclaration,
    (
        _Name("id"),
        Line("name", required=False),
        _words("text"),
        _flag("debuff"),
        Choice("stacking", STACKINGS, required=False, default="add"),
        _flag("always"),
        Choice("ticks", TICKS, required=False, default="turn_end"),
        Scripts("on", keys=tuple(TRIGGERS)),
        Scripts("modify", keys=tuple(QUANTITIES), inner=MODIFIERS),
        ScriptField("forbids"),
        _flag("guess"),
    ),
)
RULEBOOK = Record(
    Declarations,
    (
        Choice("extends", BUILT_IN),
        _Names("without"),
        _Names("allow", choices=tuple(ALLOWANCES)),
        _Names("types"),
        _Names("rarities"),
        _Declared("fields", record=FIELD, noun="field", most=limits.FIELDS),
        _Declared("effects", record=EFFECT, noun="effect type", most=limits.EFFECT_TYPES),
        _Declared("statuses", record=STATUS, noun="status", most=limits.CHOICES),
        Scripts("keywords", keys=KEYWORDS),
        Number("hand_limit", 1, limits.HAND, required=False),
        Nested("layout", record=LAYOUT, required=False),
    ),
)
