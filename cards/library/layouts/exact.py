"""JSON as a file had it: keys in their order, and fractions as Decimals."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from ..jsonfile import exact_number
from ..values import half_width

Json = dict[str, Any]
_NUMERAL = re.compile(r"\s*[+-]?[0-9]{1,10}(\.[0-9]{1,20})?([eE][+-]?0?[0-9])?\s*")
_THOUSANDS = re.compile(r"\s*[+-]?[1-9][0-9]{0,2}\.000\s*")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def one_line(value: Any) -> str:
    """The value as JSON on one line, with each Decimal as it was spelt."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{one_line(key)}: {one_line(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(one_line, value)) + "]"
    if isinstance(value, str) and not value.isascii() and _SURROGATE.search(value):
        return json.dumps(value)
    return str(value) if isinstance(value, Decimal) else _encode(value)


def indented(value: Any, indent: str = "", *, flat_from: int) -> str:
    """The value as JSON with an entry to a line.

    A list of plain values takes one line, and from the depth `flat_from` on so does each item of any list.
    """
    if not isinstance(value, dict | list) or not value:
        return one_line(value)
    inner = f"{indent}  "
    is_deep = len(indent) // 2 >= flat_from
    if isinstance(value, dict):
        lines = [f"{one_line(key)}: {indented(item, inner, flat_from=flat_from)}" for key, item in value.items()]
    elif not any(isinstance(item, dict | list) for item in value):
        return one_line(value)
    else:
        lines = [one_line(item) if is_deep else indented(item, inner, flat_from=flat_from) for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def loads(text: str) -> Any:
    """The reverse of `one_line`. Raises ValueError."""
    try:
        return json.loads(text, parse_float=exact_number, parse_constant=Decimal)
    except RecursionError as error:
        raise ValueError("nested too deep") from error


def with_decimals(value: Any) -> Any:
    """The value as parsing its JSON would give it."""
    if isinstance(value, dict):
        return {key: with_decimals(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(with_decimals, value))
    return Decimal(repr(value)) if isinstance(value, float) else value


def whole(value: Any) -> Any:
    """The whole number that `6.0` or `"6"` is. Anything else comes back as it is."""
    if not isinstance(value, str | Decimal):
        return value
    text = half_width(str(value))
    if not _NUMERAL.fullmatch(text):
        return value
    number = Decimal(text)
    # In a text, 1.000 may be a thousand.
    is_unsure = isinstance(value, str) and _THOUSANDS.fullmatch(text)
    return int(number) if number == number.to_integral_value() and not is_unsure else value


def as_line(value: Any) -> Any:
    """A text as one line without spaces around it, which is what a name or an id is to us."""
    return _CONTROLS.sub(" ", value).strip() if isinstance(value, str) else value


def is_whole(value: object) -> bool:
    """Whether it is a whole number in any spelling: `6`, `6.0` or `"6"`."""
    return type(whole(value)) is int


def is_whole_number(value: object) -> bool:
    """Whether it is `6` or `6.0`, as Godot writes every number, and not a text."""
    return is_whole(value) and not isinstance(value, str)


def is_plain_number(text: str) -> bool:
    """Whether the text is a whole number as Python would write it: `7`, but not `07` or `7.0`."""
    number = whole(text)
    return type(number) is int and str(number) == text


def in_order(entry: Json, order: Iterable[str]) -> Json:
    """A copy of the entry with the listed keys first, and then the others as they came."""
    return {key: entry[key] for key in order if key in entry} | entry
