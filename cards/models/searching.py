"""Finding a word whatever its letter case and accents, in the same way on SQLite and PostgreSQL."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from django.db.models import Q

from cards.library import limits
from cards.library.search.letters import LIGATURES, MARKS, plain_letter

#: Latin, Greek and Cyrillic, with their extensions.
_ACCENTED = (*range(0xC0, 0x500), *range(0x1E00, 0x2000))


def words_in(search: str) -> set[str]:
    return set(search[: limits.NAME].split())


def holding(word: str, columns: Iterable[str]) -> Q:
    """The condition that one of these columns holds the word."""
    pattern = pattern_for(word)
    return Q(*((f"{column}__regex", pattern) for column in columns), _connector=Q.OR)


def pattern_for(word: str) -> str:
    """A regular expression for the word, in which `e` also stands for `É`, and `é` for `e`."""
    letters = "".join(map(plain_letter, unicodedata.normalize("NFC", word)))
    ligatures = {spelled: ligature for ligature, spelled in LIGATURES.items()}
    parts = []
    for piece in re.findall("|".join([*ligatures, "."]), letters, re.DOTALL):
        spelled = "".join(map(_any_form, piece))
        parts.append(f"(?:{spelled}|{_any_form(ligatures[piece])})" if piece in ligatures else spelled)
    return "".join(parts)


def _any_form(letter: str) -> str:
    if not letter.isalpha():
        return re.escape(letter)
    cases = [form for form in (letter, letter.upper()) if len(form) == 1]
    return f"[{''.join(dict.fromkeys([*cases, *_accented().get(letter, '')]))}]{MARKS}"


@cache
def _accented() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for character in map(chr, _ACCENTED):
        if character.isalpha():
            forms[plain_letter(character)] += character
    return forms
