"""Rules for single values. Each takes anything, and returns what is wrong with it or None."""

import re
import unicodedata
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from . import limits
from .problems import listing, show

T = TypeVar("T")
REQUIRED = "is required"

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
#: Fillers and variation selectors, which Unicode files under letters and marks although they show nothing.
_BLANK_LETTER = re.compile(r"[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")
_HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_DRIVE = re.compile(r"[A-Za-z]:")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def half_width(text: str) -> str:
    """The text with the full-width letters, digits and marks of East Asian keyboards as their ASCII forms."""
    return text if text.isascii() else text.translate(_HALF_WIDTH)


def is_blank(value: object) -> bool:
    """Whether it is None, or text with nothing but white space."""
    return value is None or (isinstance(value, str) and not value.strip())


def or_absent(value: T) -> T | None:
    """None for blank text."""
    return None if isinstance(value, str) and not value.strip() else value


def text_fault(value: object, most: int = limits.TEXT, *, blank: bool = False) -> str | None:
    if value is None:
        return REQUIRED
    if not isinstance(value, str):
        return f"must be text, got {show(value)}"
    if len(value) > most:
        return f"has {len(value):,} characters, and the limit is {most:,}"
    if found := _UNSTORABLE.search(value):
        what = "a NUL character" if found[0] == "\x00" else "a lone surrogate (half of a character)"
        return f"contains {what} at position {found.start() + 1}"
    return None if blank or value.strip() else "must not be blank"


def line_fault(value: object, most: int = limits.NAME) -> str | None:
    if fault := text_fault(value, most):
        return fault
    if found := _CONTROL.search(str(value)):
        return f"contains the control character U+{ord(found[0]):04X} at position {found.start() + 1}"
    return None


def id_fault(value: object) -> str | None:
    if fault := line_fault(value):
        return fault
    return None if value == str(value).strip() else f"must not start or end with whitespace, got {show(value)}"


def invisible_fault(text: str) -> str | None:
    if text.isascii():
        return None
    for position, character in enumerate(text, 1):
        if _is_invisible(character):
            name = unicodedata.name(character, "no name").lower()
            return f"contains the invisible character U+{ord(character):04X} ({name}) at position {position}"
    return None


def appearance(text: str) -> str:
    """A key that is equal for texts which differ only in invisible characters, or in how accents are encoded."""
    if text.isascii():
        return text
    spaced = "".join(" " if character.isspace() else character for character in text)
    return unicodedata.normalize("NFC", "".join(character for character in spaced if not _is_invisible(character)))


def _is_invisible(character: str) -> bool:
    odd_space = character.isspace() and character != " "
    return odd_space or unicodedata.category(character) == "Cf" or bool(_BLANK_LETTER.match(character))


def flag_fault(value: object) -> str | None:
    if value is None:
        return REQUIRED
    return None if isinstance(value, bool) else f"must be true or false, got {show(value)}"


def path_fault(value: object) -> str | None:
    if fault := line_fault(value, limits.PATH):
        return fault
    path = str(value).strip()
    if "\\" in path:
        return "must separate folders with /, not with a backslash"
    if path.startswith("/") or _DRIVE.match(path) or ".." in path.split("/"):
        return f"must stay inside the game's assets folder (no leading /, drive letter or ..), got {show(value)}"
    return None


def number_fault(value: object, least: int = 0, most: int = limits.NUMBER) -> str | None:
    if type(value) is int and least <= value <= most:
        return None
    if value is None:
        return REQUIRED
    if type(value) is int or (isinstance(value, Decimal) and value.is_finite()):
        if value < least:
            return f"must be {least} or more, got {show(value)}"
        if value > most:
            return f"must be at most {most:,}, got {show(value)}"
    return f"must be a whole number, got {show(value)}"


def list_fault(value: object, noun: str, most: int, *, empty: bool = False) -> str | None:
    if not isinstance(value, tuple | list):
        return REQUIRED if value is None else f"must be a list, got {show(value)}"
    if len(value) > most:
        return f"has {len(value):,} {noun}s, and the limit is {most:,}"
    return None if value or empty else f"needs at least one {noun}"


def choice_fault(value: object, choices: tuple[str, ...]) -> str | None:
    if value in choices:
        return None
    if value is None or value == "":
        return f"{REQUIRED}: one of {', '.join(listing(choices, 30))}" if choices else REQUIRED
    return f"unknown value {show(value)}. {suggest(str(value)[:60], choices)}"


@lru_cache(maxsize=1024)
def suggest(word: str, choices: tuple[str, ...]) -> str:
    """A sentence that names the choice nearest to a misspelt word, or else lists the choices."""
    by_spelling = {choice.casefold(): choice for choice in choices}
    if word.casefold() in ("defence", "defense") and "SKILL" in choices:
        return "Did you mean SKILL? A defensive card is a SKILL with BLOCK or HEAL"
    if nearest := get_close_matches(word.casefold(), by_spelling, n=1):
        return f"Did you mean {by_spelling[nearest[0]]}?"
    return f"Use one of {', '.join(listing(choices, 30))}" if choices else "The rulebook has none yet"
