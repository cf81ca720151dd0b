"""Effects as people type them into a cell: `DAMAGE 4; POISON 3 for 3; FLURRY 2 times=4`."""

import re
from collections.abc import Iterator
from typing import Any

from ..fields import Unreadable
from ..fields.scalars import NUMERAL, typed_number
from ..fields.structures import typed_json
from ..problems import shorten
from .declarations import EFFECT_TYPE, PARAMETER

#: A list without any effect, as a blank cell stands for no list at all.
NO_EFFECTS = "none"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf"{_STRING}|,[0-9]|.", re.DOTALL)
_AMOUNT = rf"({NUMERAL})(?: for ({NUMERAL})(?: turns?)?)?"
_SPELLINGS = [
    re.compile(rf"{name}{_AMOUNT}", re.IGNORECASE) for name in (r"([^\W\d]+(?: [^\W\d]+)?) ?", f"({EFFECT_TYPE}) ")
]
_PARAMETER = re.compile(rf"({PARAMETER})=(.+)", re.DOTALL)


def read_effects(text: str) -> list[dict[str, Any]]:
    """The effects' JSON. Raises Unreadable."""
    if text.strip().casefold() == NO_EFFECTS:
        return []
    return [_effect(part) for part in _split(text, ";,\n")]


def _effect(text: str) -> dict[str, Any]:
    words = list(_split(text, " \t\xa0"))
    parameters = [found.groups() for found in map(_PARAMETER.fullmatch, words) if found]
    head = " ".join(words[: len(words) - len(parameters)])
    found = next(filter(None, (spelling.fullmatch(head) for spelling in _SPELLINGS)), None)
    if not found:
        raise Unreadable(f'cannot read "{shorten(" ".join(words))}": write effects like DAMAGE 4; POISON 3 for 3')
    name, amount, turns = found.groups()
    effect = {"type": name, "value": typed_number(amount), "duration": typed_number(turns or "0")}
    for key, value in parameters:
        if key in effect:
            raise Unreadable(f'"{shorten(" ".join(words))}" gives {key} twice')
        is_bare_word = re.fullmatch(PARAMETER, value) and value not in ("true", "false", "null")
        effect[key] = value if is_bare_word else typed_json(value)
    return effect


def _split(text: str, separators: str) -> Iterator[str]:
    """The parts that are not blank. Quotes and brackets hold together, and so does the comma of `1,0`."""
    start = depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}"):
            depth -= 1
        elif token[0] in separators and not depth:
            if part := text[start : token.start()].strip():
                yield part
            start = token.end()
    if part := text[start:].strip():
        yield part
