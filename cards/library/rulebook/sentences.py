"""An effect type's sentence, such as `Draw {value} {value:card|cards}.` It is no Python format string."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ..problems import show
from ..values import suggest

#: What every sentence may name, beside its effect's parameters.
NAMES = {
    "value": "the effect's value",
    "duration": "its duration, as a number",
    "turns": "its duration, as “1 turn” or “3 turns”",
    "to": "“ to all enemies” or “ to yourself”, and nothing for one enemy",
    "whose": "“the enemy's”, “every enemy's” or “your”",
}
_PIECE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+")
_SLOT = re.compile(r"([^:|]+)(?::([^|]*)\|([^|]*))?")


class BrokenSentence(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Slot:
    name: str
    #: The words for a value of 1 (or yes) and for any other. Without them the value itself is written.
    words: tuple[str, str] | None = None


@lru_cache(maxsize=2048)
def pieces(sentence: str) -> tuple[str | Slot, ...]:
    """The sentence as plain text and slots. Raises BrokenSentence."""
    return tuple(_pieces(sentence))


def _pieces(sentence: str) -> Iterator[str | Slot]:
    for found in _PIECE.finditer(sentence):
        piece, where = found[0], f"at position {found.start() + 1}"
        if piece in ("{{", "}}"):
            yield piece[0]
        elif piece in ("{", "}"):
            raise BrokenSentence(f"the {piece} {where} has no partner. Write {piece * 2} for the sign itself")
        elif found[1] is None:
            yield piece
        elif slot := _SLOT.fullmatch(found[1]):
            yield Slot(slot[1], None if slot[2] is None else (slot[2], slot[3]))
        else:
            raise BrokenSentence(f"cannot read {show(piece)} {where}: write {{value}}, or {{value:card|cards}}")


def sentence_fault(sentence: str, parameters: tuple[str, ...]) -> str | None:
    names = (*NAMES, *parameters)
    try:
        slots = [piece for piece in pieces(sentence) if isinstance(piece, Slot)]
    except BrokenSentence as error:
        return str(error)
    for slot in slots:
        if slot.name not in names:
            place = next(found.start() + 1 for found in _PIECE.finditer(sentence) if pieces(found[0]) == (slot,))
            hint = suggest(slot.name[:60], names)
            return f"there is nothing called {show(slot.name)} to put in the sentence at position {place}. {hint}"
    return None


def fill(sentence: str, values: Mapping[str, object]) -> str:
    """The sentence with each slot filled in."""
    return "".join(piece if isinstance(piece, str) else filled(piece, values[piece.name]) for piece in pieces(sentence))


def filled(slot: Slot, value: object) -> str:
    """What stands in the slot for this value."""
    if slot.words:
        one, other = slot.words
        return one if (len(value) if isinstance(value, tuple) else value) == 1 else other
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
