"""Forgiving reading of JSON values: what has one meaning is repaired, with a note.

Anything else is passed on untouched for validation to refuse, so each rule stands in one place.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from itertools import islice
from typing import Any

from . import limits
from .jsonfile import RepeatedKeys, exact_number
from .problems import LISTED, Level, Location, Problem, show
from .values import half_width, suggest, unix_lines

_NUMERAL = re.compile(r"\s*[+-]?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?\s*")


class Fields:
    """One JSON object, read key by key. Notes and unknown keys go to `problems`."""

    def __init__(
        self,
        raw: dict[str, Any],
        keys: tuple[str, ...],
        problems: list[Problem],
        path: Location = (),
        *,
        others: Level = Level.ERROR,
    ) -> None:
        self.problems, self.path = problems, path
        known = set(keys)
        self.values = dict(raw) if known.issuperset(raw) else {key: raw[key] for key in raw if key in known}
        if isinstance(raw, RepeatedKeys):
            for key in raw.repeated:
                self.note(key, "the key appears twice in this object", Level.ERROR)
        if len(self.values) < len(raw):
            self._read_strays(raw, keys, others)

    def _read_strays(self, raw: dict[str, Any], keys: tuple[str, ...], others: Level) -> None:
        by_spelling = {key.casefold(): key for key in keys}
        strays = (key for key in raw if key not in keys)
        for stray in islice(strays, LISTED + 1) if others is Level.ERROR else strays:
            key = by_spelling.get(stray.casefold())
            if key in self.values:
                self.note(stray, f"the key appears twice in this object, also as {show(key)}", Level.ERROR)
            elif key:
                self.values[key] = raw[stray]
                self.note(stray, f"the key must be spelled {show(key)}", Level.REPAIRED)
            elif others is Level.ERROR:
                self.note(stray, f"unknown key. {suggest(stray[:60], keys)}", others)
            else:
                self.note(stray, "the key is ignored, and is lost if the file is written afresh", others, "other key")

    def note(self, key: str, message: str, level: Level, code: str = "") -> None:
        self.problems.append(Problem(message, (*self.path, key), level, code))

    def get(self, key: str) -> Any:
        return self.values.get(key)

    def text(self, key: str) -> Any:
        value = self.get(key)
        return unix_lines(value) if isinstance(value, str) else value

    def number(self, key: str, default: int | None = None) -> Any:
        value = self.get(key)
        if type(value) is int:
            return value
        number = exact_number(value) if isinstance(value, str) and _NUMERAL.fullmatch(value) else value
        if not isinstance(number, Decimal):
            return default if value is None else value
        if not number.is_finite() or number.copy_abs() > limits.NUMBER or number != number.to_integral_value():
            return number
        self.note(key, f"read {show(value)} as {int(number)}", Level.WARNING, "number")
        return int(number)

    def relative_path(self, key: str) -> Any:
        path = self.get(key)
        if isinstance(path, str) and "\\" in path:
            self.note(key, "read its backslashes as /", Level.WARNING, "backslash")
            return path.replace("\\", "/")
        return path

    def choice(self, key: str, choices: tuple[str, ...]) -> Any:
        return self._respell(key, self.get(key), choices)

    def choices(self, key: str, choices: tuple[str, ...]) -> Any:
        items = self.get(key)
        if not isinstance(items, list):
            return items
        return tuple(self._respell(key, item, choices) for item in items) if choices else tuple(items)

    def _respell(self, key: str, value: object, choices: tuple[str, ...]) -> object:
        if not isinstance(value, str) or value in choices:
            return value
        spelling = "_".join(half_width(value).split()).casefold()
        for choice in choices:
            if choice.casefold() == spelling:
                self.note(key, f"{show(value)} must be spelled {choice}", Level.REPAIRED, "spelling")
                return choice
        return value

    def nested(self, key: str, keys: tuple[str, ...], read: Callable[["Fields"], object]) -> Any:
        return self._read(self.get(key), keys, read, key)

    def each(self, key: str, keys: tuple[str, ...], read: Callable[["Fields"], object]) -> Any:
        items = self.get(key)
        if not isinstance(items, list):
            return items
        return tuple(self._read(item, keys, read, key, index) for index, item in enumerate(items))

    def _read(self, raw: object, keys: tuple[str, ...], read: Callable[["Fields"], object], *steps: str | int) -> Any:
        return read(Fields(raw, keys, self.problems, (*self.path, *steps))) if isinstance(raw, dict) else raw
