"""Spells single values as the text around them does."""

import json
import re
from decimal import Decimal

_CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)
_ESCAPED_ACCENT = re.compile(r"\\u(?!00[0-7])")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Speller:
    def __init__(self, text: str) -> None:
        self._only_ascii = text.isascii() and bool(_ESCAPED_ACCENT.search(text))
        self._escapes_slashes = "\\/" in text and "/" not in text.replace("\\/", "")

    def spell(self, value: object) -> str:
        if isinstance(value, Decimal):
            return str(value)
        needs_escapes = isinstance(value, str) and bool(_SURROGATE.search(value))  # UTF-8 has no lone surrogates.
        text = json.dumps(value, ensure_ascii=self._only_ascii or needs_escapes, allow_nan=False)
        return text.replace("/", "\\/") if self._escapes_slashes else text

    def respell(self, spelling: str, value: object) -> str:
        """The value in place of another. The start and the end that two strings share keep their escapes."""
        if not (isinstance(value, str) and spelling.startswith('"')):
            return self.spell(value)
        old, pieces = json.loads(spelling), _CHARACTER.findall(spelling[1:-1])
        start = _shared_start(old, value)
        end = _shared_start(old[start:][::-1], value[start:][::-1])
        middle = self.spell(value[start : len(value) - end])[1:-1]
        return "".join(['"', *pieces[:start], middle, *pieces[len(pieces) - end :], '"'])


def _shared_start(one: str, other: str) -> int:
    """How many characters the two begin with alike."""
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
