"""Where one card was written otherwise than its layout would write it.

A layout has the game's habits, and files have exceptions: a key left out, a null, `1.50`, another order of keys.
Each is kept with the card, and is written again for as long as the value that it stands for is unchanged.

A quirk is an object whose `at` is a path in the card's entry. `for` is the value that the layout would write there,
and `write` the one that the file has; either is left out where there is no key. Or `order` lists an object's keys.
"""

from collections.abc import Container, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from .. import limits
from ..fields import Text
from ..problems import Location
from ..rulebook.layout import AS_WRITTEN
from ..values import text_fault
from .exact import Json, in_order, loads, one_line


@dataclass(frozen=True)
class _Quirks(Text):
    def fault(self, value: Any) -> str | None:
        if fault := text_fault(value, limits.FILE_BYTES):
            return fault
        try:
            quirks = loads(value)
        except ValueError:
            quirks = None
        if isinstance(quirks, list) and all(map(_is_quirk, quirks)):
            return None
        return "is Cardsite's note of how the game's file spells this card: leave it as it was, or empty it"


QUIRKS = _Quirks(AS_WRITTEN, required=False)


def _is_quirk(quirk: object) -> bool:
    if not isinstance(quirk, dict) or not isinstance(quirk.get("at"), list):
        return False
    at, order = quirk["at"], quirk.get("order", [])
    has_place = all(type(step) in (str, int) for step in at) and bool(at or order)
    return has_place and isinstance(order, list) and all(isinstance(key, str) for key in order)


def find_quirks(usual: Json, written: Json, *, ordered: bool) -> str:
    """What turns the usual form of a card into the one that the file has, or nothing if they are the same."""
    if repr(usual) == repr(written):
        return ""
    found = [quirk for quirk in _differences(usual, written, ()) if ordered or "order" not in quirk]
    return one_line(found) if found else ""


def _differences(usual: Any, written: Any, at: Location) -> Iterator[Json]:
    if isinstance(usual, dict) and isinstance(written, dict):
        for key in usual | written:
            if key in usual and key in written:
                yield from _differences(usual[key], written[key], (*at, key))
            elif key in usual:
                yield {"at": (*at, key), "for": usual[key]}
            else:
                yield {"at": (*at, key), "write": written[key]}
        if [key for key in usual | written if key in written] != list(written):
            yield {"at": at, "order": list(written)}
    elif isinstance(usual, list) and isinstance(written, list) and len(usual) == len(written):
        for index, pair in enumerate(zip(usual, written, strict=True)):
            yield from _differences(*pair, (*at, index))
    elif one_line(usual) != one_line(written):
        yield {"at": at, "for": usual, "write": written}


def with_quirks(usual: Json, quirks: str, apart_from: Container[object] = ()) -> Json:
    """A copy of the entry as its file had it, wherever it is unchanged. Quirks under those keys are left out."""
    entry = deepcopy(usual)
    for quirk in loads(quirks):
        path = quirk["at"]
        if path and path[0] in apart_from:
            continue
        if "order" not in quirk:
            *to_holder, step = path
            _respell(_value_at(entry, tuple(to_holder)), step, quirk)
        elif isinstance(holder := _value_at(entry, path), dict):
            ordered = in_order(holder, quirk["order"])
            holder.clear()
            holder.update(ordered)
    return entry


def _respell(holder: Any, step: str | int, quirk: Json) -> None:
    if not _holds(holder, step):
        if "for" not in quirk and "write" in quirk and isinstance(holder, dict) and isinstance(step, str):
            holder[step] = quirk["write"]
    elif "for" in quirk and one_line(holder[step]) == one_line(quirk["for"]):
        if "write" in quirk:
            holder[step] = quirk["write"]
        else:
            del holder[step]


def _value_at(value: Any, path: Location) -> Any:
    for step in path:
        value = value[step] if _holds(value, step) else None
    return value


def _holds(value: object, step: str | int) -> bool:
    if isinstance(value, list):
        return isinstance(step, int) and 0 <= step < len(value)
    return isinstance(value, dict) and step in value
