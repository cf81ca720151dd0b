"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable

from ..problems import printable


def text(words: str) -> str:
    """Users' text on one line, with nothing that Markdown would act on."""
    escaped = re.sub(r"[\\`*_\[\]<>&~|]|^[#+-]", r"\\\g<0>", printable(" ".join(words.split())))
    return re.sub(r"^([0-9]+)([.)])", r"\1\\\2", escaped)


def code(words: str) -> str:
    """A code span, fenced by more backticks than it holds."""
    fence = "`" * (max(map(len, re.findall("`+", words)), default=0) + 1)
    return f"{fence} {printable(words)} {fence}" if "`" in words else f"`{printable(words)}`"


def bullets(lines: Iterable[str]) -> str:
    """A list of lines that are Markdown already, or nothing if there are none."""
    body = "".join(f"- {line}\n" for line in lines)
    return f"{body}\n" if body else ""


def headed(level: int, title: str, body: str) -> str:
    """The body under a heading, or nothing if it is empty."""
    return f"{'#' * level} {title}\n\n{body}" if body else ""
