"""What can be wrong with input, and how to say it."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum

#: Keys and indexes that lead to a value, as the file spells them: ("effects", 1, "duration").
Location = tuple[str | int, ...]

LISTED = 100
#: The code of a problem that says what to do about the others.
HINT = "hint"
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Level(Enum):
    WARNING = "warning"  # The game loads it.
    REPAIRED = "repaired"  # The game refuses it, but it has one meaning, so we read it.
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Problem:
    message: str
    path: Location = ()
    level: Level = Level.ERROR
    code: str = ""
    #: What the path starts from, such as `cards[2] (poison_dagger)` or `line 3, column 7`.
    owner: str = ""

    @property
    def place(self) -> str:
        return f"{self.owner} {spell(self.path)}".strip()

    @property
    def is_error(self) -> bool:
        return self.level is Level.ERROR

    def under(self, *path: str | int) -> "Problem":
        return replace(self, path=(*path, *self.path))

    def of(self, owner: str) -> "Problem":
        return replace(self, owner=owner)

    def in_file(self, name: str) -> "Problem":
        """The same problem, with the file's name before its place."""
        return self.of(f"{name} {self.owner}".strip())

    def __str__(self) -> str:
        return printable(f"{self.place}: {self.message}" if self.place else self.message)


class Refused(ValueError):
    """Input or a request that we do not act on, with every reason."""

    def __init__(self, problems: Iterable[Problem] | str) -> None:
        self.problems = (Problem(problems),) if isinstance(problems, str) else tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(listing(self.problems))


class CardLoadError(Refused):
    """Cards that cannot be loaded. `problems` has every reason."""


def refuse_errors(problems: Iterable[Problem]) -> None:
    if errors := [problem for problem in problems if problem.is_error]:
        raise CardLoadError(errors)


def listing(items: Sequence[object], most: int = LISTED) -> list[str]:
    """The first items, then a count of the rest. A hint among the rest is still shown, after that count."""
    lines = [str(item) for item in items[:most]]
    hints = [str(item) for item in items[most:] if isinstance(item, Problem) and item.code == HINT]
    if left_out := len(items) - len(lines) - len(hints):
        lines.append(f"… and {left_out:,} more")
    return lines + hints


def spell(path: Location) -> str:
    """The path as a message writes it: `effects[1].duration`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{shorten(step)}" for step in path).removeprefix(".")


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    """Where a character stands in a text, both counted from 1."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def lower_first(text: str) -> str:
    """The text with its first letter in lower case, to stand inside a sentence."""
    return text[:1].lower() + text[1:]


def show(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, Decimal):
        return shorten(str(value))
    return shorten(json.dumps(value[:100] if isinstance(value, str) else value, ensure_ascii=False, default=str))


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def count(number: int, noun: str, plural: str = "") -> str:
    """The number with its noun: `1 card`, `1,200 cards`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
