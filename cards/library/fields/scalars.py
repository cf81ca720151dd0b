"""Fields that hold one text, number, choice or flag."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from .. import limits
from ..jsonfile import exact_number
from ..problems import Level, Problem, show
from ..repairs import Fields
from ..values import (
    choice_fault,
    flag_fault,
    half_width,
    id_fault,
    invisible_fault,
    line_fault,
    number_fault,
    or_absent,
    path_fault,
    text_fault,
)
from .base import Field, Schema, Unreadable

NUMERAL = r"[+-]?[0-9]+(?:[.,][0-9]+)?"
_NO_CONTROLS = r"[^\u0000-\u001f\u007f-\u009f]"
_TRUTHS = dict.fromkeys(("yes", "y", "true", "x", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)


class Blank(Enum):
    """What blank text means."""

    REFUSED = auto()
    KEPT = auto()
    ABSENT = auto()


@dataclass(frozen=True)
class Text(Field):
    """Any number of lines."""

    blank: Blank = Blank.KEPT

    def read(self, fields: Fields) -> Any:
        text = fields.text(self.key)
        return or_absent(text) if self.blank is Blank.ABSENT else text

    def fault(self, value: Any) -> str | None:
        return text_fault(value, blank=self.blank is not Blank.REFUSED)

    def schema(self) -> Schema:
        schema = {"type": "string", "maxLength": limits.TEXT}
        return schema | {"pattern": r"\S"} if self.blank is Blank.REFUSED else schema


@dataclass(frozen=True)
class Line(Field):
    """One line that is not blank, such as a name."""

    def fault(self, value: Any) -> str | None:
        return line_fault(value)

    def schema(self) -> Schema:
        return {"type": "string", "maxLength": limits.NAME, "pattern": rf"^(?=\s*\S){_NO_CONTROLS}+$(?!\n)"}


@dataclass(frozen=True)
class Id(Line):
    def fault(self, value: Any) -> str | None:
        return id_fault(value)

    def problems(self, value: Any) -> list[Problem]:
        if problems := super().problems(value):
            return problems
        # Only a warning, as some scripts need joiners. The store refuses an id that looks like another.
        unseen = invisible_fault(value)
        return [Problem(unseen, (self.key,), Level.WARNING, "invisible")] if unseen else []

    def schema(self) -> Schema:
        pattern = rf"^(?!\s){_NO_CONTROLS}+$(?!\n)(?<!\s)"
        return super().schema() | {"pattern": pattern, "description": "Unique and case-sensitive."}


@dataclass(frozen=True)
class Path(Field):
    """A file inside the game's assets folder. A blank one that is optional is absent."""

    def read(self, fields: Fields) -> Any:
        path = fields.relative_path(self.key)
        return path if self.required else or_absent(path)

    def fault(self, value: Any) -> str | None:
        return path_fault(value)

    def schema(self) -> Schema:
        return {
            "type": "string",
            "maxLength": limits.PATH,
            "pattern": rf"^(?=\s*\S)(?!\s*(/|[A-Za-z]:))(?!(.*/)?\.\.(/|$))(?!.*\\){_NO_CONTROLS}+$(?!\n)",
            "description": "Relative to the game's assets folder.",
        }


@dataclass(frozen=True)
class Number(Field):
    """A whole number."""

    least: int = 0
    most: int = limits.NUMBER

    empty = 0

    def read(self, fields: Fields) -> Any:
        return fields.number(self.key)

    def fault(self, value: Any) -> str | None:
        return number_fault(value, self.least, self.most)

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}

    def from_cell(self, text: str) -> Any:
        return typed_number(text.strip())


def typed_number(text: str) -> object:
    """The number that a person typed, or the text itself if it is none."""
    text = half_width(text)
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        raise Unreadable(f"{text} could be a decimal or have a thousands separator: write the number without one")
    return exact_number(text.replace(",", ".")) if re.fullmatch(NUMERAL, text) else text


@dataclass(frozen=True)
class Choice(Field):
    choices: tuple[str, ...] = ()

    def read(self, fields: Fields) -> Any:
        return fields.choice(self.key, self.choices)

    def fault(self, value: Any) -> str | None:
        return choice_fault(value, self.choices)

    def schema(self) -> Schema:
        if self.always_written and not self.required:
            return {"enum": [*self.choices, None]}
        return {"type": "string", "enum": list(self.choices)}


@dataclass(frozen=True)
class Flag(Field):
    empty = False

    def fault(self, value: Any) -> str | None:
        return flag_fault(value)

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def to_cell(self, data: Any) -> object:
        return "yes" if data else "no"

    def from_cell(self, text: str) -> Any:
        if (word := text.strip().casefold()) not in _TRUTHS:
            raise Unreadable(f"must be yes or no, got {show(text)}")
        return _TRUTHS[word]
