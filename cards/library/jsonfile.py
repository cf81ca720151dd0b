"""From bytes to JSON values, forgiving comments and trailing commas."""

import json
import re
from collections import Counter
from decimal import Decimal, InvalidOperation
from itertools import accumulate, islice
from typing import Any

from . import limits
from .decoding import decode
from .problems import CardLoadError, Level, Problem, line_and_column
from .values import unix_lines

# Unclosed strings and comments match to the end, which keeps the scans linear on broken files.
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])", re.DOTALL)
_NOT_A_BRACKET = re.compile(rf'(?:{_STRING}|[^"\[\]{{}}]++)++', re.DOTALL)
_UP_TO_A_VALUE = re.compile(rf'(?:{_STRING}|[^",\[{{]++)*+(?:[,\[{{]|\Z)', re.DOTALL)
_STEP = {"[": 1, "{": 1, "]": -1, "}": -1}


class RepeatedKeys(dict[str, Any]):
    """An object that has some keys more than once."""

    repeated: list[str]


def parse_json(data: bytes, encoding: str | None = None) -> tuple[Any, list[Problem]]:
    """The file's value and notes on what was forgiven. Fractions and huge numbers come as exact Decimals."""
    text, notes = decode(data, encoding)
    text = unix_lines(text)
    if not text.strip():
        raise CardLoadError("the file is empty")
    _refuse_too_many_values(text)
    try:
        return _loads(text), notes
    except (json.JSONDecodeError, CardLoadError):
        text = _blank_out(_COMMENT, text, "comment", notes)
        _refuse_too_many_values(text)  # A quotation mark in a comment can hide them from the first count.
        text = _blank_out(_TRAILING_COMMA, text, "trailing comma", notes)
    try:
        return _loads(text), notes
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        if not text[error.pos :].strip():
            cause = "the file ends too early"
        raise CardLoadError([Problem(f"not valid JSON: {cause}", owner=_position(text, error.pos))]) from error


def _refuse_too_many_values(text: str) -> None:
    """Counts before parsing, since the three bytes of `{},` take twenty times as much memory once parsed."""
    if sum(map(text.count, ",[{")) <= limits.VALUES:
        return
    outside_strings = _UP_TO_A_VALUE.finditer(text)
    if next(islice(outside_strings, limits.VALUES, None), None):
        raise CardLoadError(f"the file holds more than the limit of {limits.VALUES:,} values")


def _loads(text: str) -> Any:
    depths = accumulate(map(_STEP.__getitem__, _NOT_A_BRACKET.sub("", text)))
    if max(depths, default=0) > limits.NESTING:
        raise CardLoadError(f"the file is nested deeper than the limit of {limits.NESTING} levels")
    return json.loads(
        text, object_pairs_hook=_object, parse_int=_integer, parse_float=exact_number, parse_constant=Decimal
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(pairs)
    if len(plain) == len(pairs):
        return plain
    marked = RepeatedKeys(plain)
    marked.repeated = [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]
    return marked


def _integer(digits: str) -> int | Decimal:
    return int(digits) if len(digits) < 20 else Decimal(digits)


def exact_number(spelling: str) -> Decimal:
    try:
        return Decimal(spelling)
    except InvalidOperation:  # An exponent beyond even Decimal's range.
        return Decimal("NaN")


def _blank_out(pattern: re.Pattern[str], text: str, what: str, notes: list[Problem]) -> str:
    """The text with spaces in place of each match, so that lines and columns hold. Adds a note if there was any."""
    starts = []

    def blank(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        starts.append(found.start())
        return "\n".join(" " * len(line) for line in found[1].split("\n"))

    cleaned = pattern.sub(blank, text)
    if starts:
        more = f" (and {len(starts) - 1:,} more)" if len(starts) > 1 else ""
        message = f"a {what}{more} is not standard JSON, and is lost if the file is written afresh"
        notes.append(Problem(message, level=Level.WARNING, code=what, owner=_position(text, starts[0])))
    return cleaned


def _position(text: str, offset: int) -> str:
    line, column = line_and_column(text, offset)
    return f"line {line}, column {column}"
