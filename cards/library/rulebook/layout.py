"""A rulebook's `layout`: how another game's file differs from ours. `cards.library.layouts` translates by it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .. import limits
from ..decoding import is_encoding
from ..definitions import CARD_KEYS, TARGETS
from ..fields import AnyJson, Choice, Flag, Line, ListOf, Number, Record, Text
from ..frozen import NO_VALUES, Values
from ..problems import Problem, show
from ..values import suggest, text_fault

CONTAINERS = ("list", "map", "csv")
#: How the key of the effects holds them: as objects, as `{"damage": 6}`, as `damage:6;draw:1`, or as JSON in text.
EFFECT_FORMS = ("list", "map", "text", "json")
#: What a key of the game's can stand for: on a card, and on an effect.
PARTS = CARD_KEYS
EFFECT_PARTS = ("type", "value", "duration", "target")
#: The groups of names for which a layout keeps the game's spelling.
SPELT = ("cost", "type", "rarity", "target", "effect", "effect_target", "status", "field", "parameter", "flag")
#: The type, the rarity or the effect type of something for which the game's file gives none.
NONE = "NONE"
#: The field or parameter that picks among the game's targets that are all one to us, such as `self` and `none`.
EXACT_TARGET = "exact_target"
#: The parameter that holds a value which is no whole number, such as `0.5` or `"X"`.
OTHER_VALUE = "other_value"
#: The key among a card's fields that holds its quirks. No form shows it, and it never reaches the game.
AS_WRITTEN = "as written"


class Spelling:
    """Our names for one group of the game's values. Of several spellings of a name, the first is written."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.all = {name: spelt if isinstance(spelt, tuple) else (spelt,) for name, spelt in table.items()}
        self._names = {repr(each): name for name, spelt in self.all.items() for each in spelt}

    def knows(self, value: object) -> bool:
        return repr(value) in self._names

    def ours(self, value: Any) -> Any:
        """Our name for one of the game's values, or the value itself if it has none."""
        return self._names.get(repr(value), value)

    def theirs(self, name: str) -> Any:
        """The game's value for one of our names, or else that name. None stands for leaving the key out."""
        return self.all[name][0] if name in self.all else name


@dataclass(frozen=True)
class Layout:
    container: str = "list"
    #: The keys, and the indexes as text, that lead to the cards in a JSON file.
    path: tuple[str, ...] = ()
    encoding: str = "utf-8"
    delimiter: str = ","
    #: Which of a CSV's rows has the headings, and how many rows under it describe the columns.
    heading_row: int = 1
    rows_under_heading: int = 0
    #: The game's key for each of PARTS that it has. In a map, the id is the entry's own key.
    keys: Values = NO_VALUES
    #: Further keys that repeat the id.
    id_copies: tuple[str, ...] = ()
    numeric_id: bool = False
    #: What stands before each picture's path, such as `res://`.
    art_prefix: str = ""
    effect_form: str = "list"
    #: For effects as text: what stands between two effects, and between a type and its value.
    separators: tuple[str, ...] = ()
    effect_keys: Values = NO_VALUES
    #: By effect type, the key of its value where that is not the usual one.
    value_keys: Values = NO_VALUES
    #: Keys of the card that each hold one effect's type, and the keys of their values in the same order.
    slot_types: tuple[str, ...] = ()
    slot_values: tuple[str, ...] = ()
    #: The game's key of each effect type that is a key of the card, as in `"damage": 6`.
    flat_effects: Values = NO_VALUES
    #: For an upgrade that has no object: by a key of the card, the key that has its upgraded value.
    upgrade_keys: Values = NO_VALUES
    #: What each key holds on a card that has nothing for it. Any other such key is left out.
    blanks: Values = NO_VALUES
    #: The keys whose numbers are written in quotation marks.
    quoted: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    effect_order: tuple[str, ...] = ()
    #: By each of SPELT, the game's spelling of our names.
    spellings: Values = NO_VALUES
    #: All that the file holds beside its cards, as JSON in text, which keeps the order of its keys.
    around: str = ""

    @cached_property
    def spelling(self) -> dict[str, Spelling]:
        return {group: Spelling(self.spellings.get(group) or {}) for group in SPELT}

    @property
    def is_csv(self) -> bool:
        return self.container == "csv"

    @property
    def only_flat(self) -> bool:
        """Whether every effect is a key of the card, as the game has no other place for one."""
        return "effects" not in self.keys and not self.slot_types

    def has(self, part: str) -> bool:
        """Whether the game's file has a place for this one of PARTS."""
        return part in self.keys or part in ("id", "effects") or (part == "upgrade" and bool(self.upgrade_keys))

    def upgrades(self, key: str | None) -> bool:
        """Whether an upgrade can change what the game has under this key."""
        return key is not None and (not self.upgrade_keys or key in self.upgrade_keys)

    def cost_label(self, cost: int) -> str:
        """The cost as the game writes it, such as X."""
        return str(self.spelling["cost"].theirs(str(cost)))


@dataclass(frozen=True, kw_only=True)
class _Keys(ListOf):
    required: bool = False
    default: Any = ()
    most: int = limits.CHOICES


@dataclass(frozen=True, kw_only=True)
class _Table(AnyJson):
    """An object. With `names` it has only those keys, and with `of_keys` each holds one of the game's keys."""

    names: tuple[str, ...] = ()
    of_keys: bool = False
    required: bool = False
    default: Any = NO_VALUES

    def problems(self, value: Any) -> list[Problem]:
        if not isinstance(value, Values):
            return [Problem(f"must be an object, got {show(value)}", (self.key,))]
        return [problem.under(self.key) for name, item in value.items() for problem in self._entry(name, item)]

    def _entry(self, name: str, item: Any) -> Iterator[Problem]:
        if self.names and name not in self.names:
            yield Problem(f"unknown key. {suggest(name[:60], self.names)}", (name,))
        elif self.of_keys:
            yield from Text(name).problems(item)
        else:
            yield from AnyJson(name).problems(item)


@dataclass(frozen=True, kw_only=True)
class _Spellings(_Table):
    def _entry(self, name: str, item: Any) -> Iterator[Problem]:
        if name not in SPELT:
            yield from super()._entry(name, item)
        elif problems := _Table(name, names=TARGETS if "target" in name else ()).problems(item):
            yield from problems
        else:
            for ours, spelt in Spelling(item).all.items():
                if not spelt or any(isinstance(each, tuple | Values) for each in spelt):
                    yield Problem("must be one value of the game's, or a list of them", (name, ours))
                elif name == "cost" and not ours.removeprefix("-").isdecimal():
                    yield Problem("must be the whole number that stands for this cost", (name, ours))
                elif name in ("field", "parameter") and not isinstance(spelt[0], str):
                    yield Problem("must be the game's key", (name, ours))


@dataclass(frozen=True)
class _Around(Text):
    def fault(self, value: Any) -> str | None:
        return text_fault(value, limits.FILE_BYTES, blank=True)


def _problems(layout: Layout) -> Iterator[Problem]:
    if isinstance(layout.keys, Values) and "id" not in layout.keys and layout.container != "map":
        yield Problem("must say which key is the id", ("keys",))
    if isinstance(layout.encoding, str) and not is_encoding(layout.encoding):
        yield Problem(f"{show(layout.encoding)} is no known encoding", ("encoding",))
    if layout.delimiter not in (",", ";", "\t", "|"):
        yield Problem("must be a comma, a semicolon, a tab or |", ("delimiter",))
    if layout.effect_form == "text" and not (_size(layout.separators) == 2 and all(layout.separators)):
        yield Problem("effects as text need two: between effects, and before a value", ("separators",))
    if layout.slot_types and isinstance(layout.keys, Values) and "effects" in layout.keys:
        yield Problem("cannot stand beside a key that has all the effects", ("slot_types",))
    if _size(layout.slot_types) != _size(layout.slot_values):
        yield Problem("needs one key for each of slot_types", ("slot_values",))


def _size(items: object) -> int:
    return len(items) if isinstance(items, tuple) else 0


LAYOUT = Record(
    Layout,
    (
        Choice("container", CONTAINERS),
        _Keys("path"),
        Line("encoding", required=False, default="utf-8"),
        Text("delimiter", required=False, default=","),
        Number("heading_row", 1, required=False, default=1),
        Number("rows_under_heading", required=False, default=0),
        _Table("keys", names=PARTS, of_keys=True),
        _Keys("id_copies"),
        Flag("numeric_id", required=False, default=False),
        Text("art_prefix", required=False, default=""),
        Choice("effect_form", EFFECT_FORMS, required=False, default="list"),
        _Keys("separators"),
        _Table("effect_keys", names=EFFECT_PARTS, of_keys=True),
        _Table("value_keys", of_keys=True),
        _Keys("slot_types"),
        _Keys("slot_values"),
        _Table("flat_effects", of_keys=True),
        _Table("upgrade_keys", of_keys=True),
        _Table("blanks"),
        _Keys("quoted"),
        _Keys("order"),
        _Keys("effect_order"),
        _Spellings("spellings", names=SPELT),
        _Around("around", required=False, default=""),
    ),
    rules=_problems,
)
