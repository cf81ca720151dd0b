"""Finding a word whatever its letter case and accents, in the same way on SQLite and PostgreSQL."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from django.db.models import Q

from cards.library import limits

_MARKS = "[\u0300-\u036f]*"
#: Latin, Greek and Cyrillic, with their extensions.
_ACCENTED = (*range(0xC0, 0x500), *range(0x1E00, 0x2000))
_WITH_STROKE = re.compile(r"LATIN (?:SMALL|CAPITAL) LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?")
_LIGATURES = {"ß": "ss", "æ": "ae", "œ": "oe"}


def words_in(search: str) -> set[str]:
    return set(search[: limits.NAME].split())


def holding(word: str, columns: Iterable[str]) -> Q:
    """The condition that one of these columns holds the word."""
    pattern = pattern_for(word)
    return Q(*((f"{column}__regex", pattern) for column in columns), _connector=Q.OR)


def pattern_for(word: str) -> str:
    """A regular expression for the word, in which `e` also stands for `É`, and `é` for `e`."""
    letters = "".join(map(_plain, unicodedata.normalize("NFC", word)))
    ligatures = {spelled: ligature for ligature, spelled in _LIGATURES.items()}
    parts = []
    for piece in re.findall("|".join([*ligatures, "."]), letters, re.DOTALL):
        spelled = "".join(map(_any_form, piece))
        parts.append(f"(?:{spelled}|{_any_form(ligatures[piece])})" if piece in ligatures else spelled)
    return "".join(parts)


def _plain(character: str) -> str:
    """The letter in lower case and without its accents."""
    if found := _WITH_STROKE.fullmatch(unicodedata.name(character, "")):
        return found[1].lower()
    decomposed = unicodedata.normalize("NFD", character.lower())
    bare = re.sub(_MARKS, "", decomposed)
    return _LIGATURES.get(bare, unicodedata.normalize("NFC", bare))


def _any_form(letter: str) -> str:
    if not letter.isalpha():
        return re.escape(letter)
    cases = [form for form in (letter, letter.upper()) if len(form) == 1]
    return f"[{''.join(dict.fromkeys([*cases, *_accented().get(letter, '')]))}]{_MARKS}"


@cache
def _accented() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for character in map(chr, _ACCENTED):
        if character.isalpha():
            forms[_plain(character)] += character
    return forms
