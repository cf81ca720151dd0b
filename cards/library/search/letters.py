"""Text without its letter case and accents."""

import re
import unicodedata
from functools import lru_cache

MARKS = "[\u0300-\u036f]*"
LIGATURES = {"ß": "ss", "æ": "ae", "œ": "oe"}
_WITH_STROKE = re.compile(r"LATIN (?:SMALL|CAPITAL) LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?")


@lru_cache(maxsize=2**14)
def plain_letter(character: str) -> str:
    """The letter in lower case and without its accents."""
    if found := _WITH_STROKE.fullmatch(unicodedata.name(character, "")):
        return found[1].lower()
    decomposed = unicodedata.normalize("NFD", character.lower())
    bare = re.sub(MARKS, "", decomposed)
    return LIGATURES.get(bare, unicodedata.normalize("NFC", bare))


def plain(text: str) -> str:
    """`Épée` as `epee`."""
    if text.isascii():
        return text.lower()
    return "".join(map(plain_letter, unicodedata.normalize("NFC", text))).casefold()
