"""How any two JSON values differ, in plain words such as `cost 1 → 2`. Every difference gives a phrase."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from enum import Enum
from typing import Any

from ..definitions import label
from ..problems import count

JsonObject = Mapping[str, Any]

_AMOUNTS = {"HEAL": "healing", "PIERCE": "piercing damage", "FORTIFY": "armour", "ENERGY_GAIN": "energy"}
_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]*")
#: A list of plain values is told whole up to this length, and a longer one by what it gains and loses.
_SHORT_LIST = 6
#: The first of these that an object in a list has says which one it is.
_NAMING_KEYS = ("type", "id", "key", "name")


class _Absent(Enum):
    ABSENT = "absent"


#: Stands for a key that an object lacks, which is not the same as null.
ABSENT = _Absent.ABSENT


def literal(value: object) -> str:
    """The value as JSON. Values are compared by it, since to Python `true` and `1.0` both equal 1."""
    return "none" if value is ABSENT else json.dumps(value, ensure_ascii=False, default=str)


def differing(old: JsonObject, new: JsonObject) -> Iterator[tuple[str, Any, Any]]:
    """Each key whose value differs, with its value before and after."""
    for key in {**old, **new}:
        before, after = old.get(key, ABSENT), new.get(key, ABSENT)
        if literal(before) != literal(after):
            yield key, before, after


def in_words(value: object) -> str:
    """A value as a sentence has it: constants in lower case, and other text in quotes."""
    if value is None or value is ABSENT or value == []:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return label(value).lower() if _CONSTANT.fullmatch(value) else f"“{value}”"
    if isinstance(value, list):
        return " and ".join(map(_described, value))
    return literal(value)


def changes(subject: str, old: object, new: object) -> list[str]:
    """The phrases for one value that differs, each starting from `subject`, which is usually its key."""
    subject = subject.replace("_", " ")
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        inner = [phrase for key, *values in differing(old, new) for phrase in changes(f"{subject} {key}", *values)]
        return inner or [f"{subject} has its keys in another order"]
    if isinstance(old, list) and isinstance(new, list) and not (_is_short(old) and _is_short(new)):
        return [f"{subject} {phrase}" for phrase in list_changes(old, new, "now come in the order")]
    if new is True and (old is False or old is ABSENT):
        return [f"gains {subject}"]
    if old is True and (new is False or new is ABSENT):
        return [f"loses {subject}"]
    if in_words(old) == in_words(new):  # As null and an empty list are.
        return [f"{subject} {literal(old)} → {literal(new)}"]
    return [f"{subject} {in_words(old)} → {in_words(new)}"]


def list_changes(old: Sequence[object], new: Sequence[object], reordered: str) -> Iterator[str]:
    """The phrases for two lists that differ, such as a card's effects. `reordered` leads in a new order."""
    if sorted(map(literal, old)) == sorted(map(literal, new)):
        names = [_name(item) for item in new]
        if len(set(names)) < len(names):
            names = [_described(item) for item in new]
        yield f"{reordered} {', '.join(names)}"
        return
    for same, old_run, new_run in _runs(old, new, literal):
        if not same:
            yield from _run_changes(old_run, new_run)


def _run_changes(old: Sequence[object], new: Sequence[object]) -> Iterator[str]:
    for alike, old_run, new_run in _runs(old, new, _name):
        if alike:
            for before, after in zip(old_run, new_run, strict=True):
                yield from _item_changes(before, after)
        else:
            yield from (f"loses {_described(item)}" for item in old_run)
            yield from (f"gains {_described(item)}" for item in new_run)


def _runs(
    old: Sequence[object], new: Sequence[object], key: Callable[[object], str]
) -> Iterator[tuple[bool, Sequence[object], Sequence[object]]]:
    """Both lists cut into matching runs, each with whether its items have the same keys."""
    matcher = SequenceMatcher(None, [*map(key, old)], [*map(key, new)])
    for step, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield step == "equal", old[old_start:old_end], new[new_start:new_end]


def _item_changes(old: object, new: object) -> Iterator[str]:
    found = [*differing(old, new)] if isinstance(old, Mapping) and isinstance(new, Mapping) else []
    for key, before, after in found:
        yield from changes(_name(new) if key == "value" else f"{_name(new)} {key}", before, after)
    if not found and literal(old) != literal(new):
        yield f"{literal(old)} → {literal(new)}"


def _is_short(items: Sequence[object]) -> bool:
    return len(items) <= _SHORT_LIST and not any(isinstance(item, Mapping | list) for item in items)


def _naming_key(item: JsonObject) -> str | None:
    return next((key for key in _NAMING_KEYS if isinstance(item.get(key), str)), None)


def _name(item: object) -> str:
    """What an item of a list is, such as `poison`."""
    if not isinstance(item, Mapping):
        return _described(item)
    if key := _naming_key(item):
        return _AMOUNTS.get(item[key]) or in_words(item[key])
    return "item"


def _described(item: object) -> str:
    """All of an item of a list, such as `poison 2 for 3 turns (times 2)`."""
    if not isinstance(item, Mapping) or not (naming_key := _naming_key(item)):
        return literal(item) if isinstance(item, list) else in_words(item)
    words = [_name(item)]
    rest = {key: value for key, value in item.items() if key != naming_key}
    if "value" in rest:
        words.append(in_words(rest.pop("value")))
    if type(rest.get("duration")) is int and (turns := rest.pop("duration")):
        words.append(f"for {count(turns, 'turn')}")
    if rest:
        words.append(f"({', '.join(f'{key} {in_words(value)}' for key, value in rest.items())})")
    return " ".join(words)
