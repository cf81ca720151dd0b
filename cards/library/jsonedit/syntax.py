"""Where each value stands in a JSON text, and what stands around it. The text may have comments and trailing commas."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_COMMENT = r"//[^\r\n]*+|(?>/\*(?s:.*?)\*/)"
_FILLER = re.compile(rf"(?:\s++|{_COMMENT})*+")
_REST_OF_LINE = re.compile(r"(?:[ \t]++|//[^\r\n]*+|(?>/\*[^\r\n]*?\*/))*+(?=[\r\n])|")
_SCALAR = re.compile(rf"{_STRING}|[-+.\w]++")
_UP_TO_A_BRACKET = re.compile(rf'(?:{_STRING}|{_COMMENT}|[^"/\[\]{{}}]++)*+[\[\]{{}}]')
_LAST_LINE = re.compile(r"[\r\n]([ \t]*+)[^\r\n]*+\Z")

#: The value of a text that its reader ignores.
UNKNOWN = object()


@dataclass(frozen=True)
class Entry:
    """An item of a list or a member of an object. Its fields are in the order of the text."""

    #: The white space before it.
    space: str
    #: The comments above or before it, up to where it starts.
    comments: str
    #: As spelt, with its quotation marks. This and `colon` are empty in a list.
    key: str
    colon: str
    value: "Node"
    before_comma: str
    has_comma: bool
    #: A comment that ends its line.
    remark: str

    @cached_property
    def name(self) -> str:
        return str(json.loads(self.key)) if self.key else ""


@dataclass(frozen=True)
class Inside:
    """All that is between a pair of brackets."""

    #: A comment that ends the opening bracket's line.
    remark: str
    entries: list[Entry]
    #: What stands before the closing bracket.
    closing: str

    @cached_property
    def by_name(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries}

    @cached_property
    def usual_space(self) -> str | None:
        """The white space that most often follows a comma, if there is a second entry."""
        spaces = Counter(entry.space for entry in self.entries[1:])
        return spaces.most_common(1)[0][0] if spaces else None


@dataclass(frozen=True, eq=False)
class Node:
    """A value in the text. Its inside is parsed only when it is asked for."""

    source: str
    start: int
    end: int
    #: That of the line on which it starts.
    indent: str
    #: What the text's reader makes of it.
    old: object

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def bracket(self) -> str:
        """`{`, `[`, or nothing for a single value."""
        first = self.source[self.start]
        return first if first in "[{" else ""

    @cached_property
    def inside(self) -> Inside:
        source, indent = self.source, self.indent
        entries: list[Entry] = []
        opening_remark = _take(_REST_OF_LINE, source, self.start + 1)
        at = self.start + 1 + len(opening_remark)
        lead = _take(_FILLER, source, at)
        while at + len(lead) < self.end - 1:
            at += len(lead)
            indent = indent_after(lead, indent)
            key, colon = _key_and_colon(source, at) if self.bracket == "{" else ("", "")
            at += len(key) + len(colon)
            old = _part(self.old, json.loads(key) if key else len(entries))
            value = Node(source, at, _end_of_value(source, at), indent_after(colon, indent), old)
            before_comma = _take(_FILLER, source, value.end)
            has_comma = source[value.end + len(before_comma)] == ","
            at = value.end + len(before_comma) + 1 if has_comma else value.end
            remark = _take(_REST_OF_LINE, source, at)
            at += len(remark)
            comments = lead.lstrip()
            space = lead.removesuffix(comments)
            entries.append(
                Entry(space, comments, key, colon, value, before_comma if has_comma else "", has_comma, remark)
            )
            lead = _take(_FILLER, source, at)
        return Inside(opening_remark, entries, lead)


def parse(text: str, old: object) -> Node:
    """The text's one value. Raises ValueError where it plainly is not JSON, but is no validator."""
    lead = _take(_FILLER, text, 0)
    return Node(text, len(lead), _end_of_value(text, len(lead)), indent_after(f"\n{lead}", ""), old)


def bracket_of(value: object) -> str:
    """The bracket that opens this value in JSON, if any does."""
    if isinstance(value, Mapping):
        return "{"
    return "[" if isinstance(value, list | tuple) else ""


def breaks_line(text: str) -> bool:
    return "\n" in text or "\r" in text


def indent_after(filler: str, otherwise: str) -> str:
    """The indentation of the last line that starts in `filler`."""
    found = _LAST_LINE.search(filler)
    return found[1] if found else otherwise


def _part(whole: object, step: str | int) -> object:
    if isinstance(whole, Mapping):
        return whole.get(step, UNKNOWN)
    if isinstance(whole, list | tuple) and isinstance(step, int) and step < len(whole):
        return whole[step]
    return UNKNOWN


def _take(pattern: re.Pattern[str], text: str, at: int) -> str:
    if not (found := pattern.match(text, at)):
        raise ValueError(f"not valid JSON at character {at}")
    return found[0]


def _key_and_colon(text: str, at: int) -> tuple[str, str]:
    key = _take(_SCALAR, text, at)
    before = _take(_FILLER, text, at + len(key))
    return key, f"{before}:{_take(_FILLER, text, at + len(key) + len(before) + 1)}"


def _end_of_value(text: str, at: int) -> int:
    if not text.startswith(("[", "{"), at):
        return at + len(_take(_SCALAR, text, at))
    depth = 0
    while True:
        at += len(_take(_UP_TO_A_BRACKET, text, at))
        depth += 1 if text[at - 1] in "[{" else -1
        if not depth:
            return at
