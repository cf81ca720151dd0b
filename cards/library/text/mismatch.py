"""What the text check reports."""

from dataclasses import dataclass

from .claims import Claim


@dataclass(frozen=True, slots=True, order=True)
class Replacement:
    """New words for a stretch of the text."""

    start: int
    end: int
    words: str


@dataclass(frozen=True, slots=True)
class Mismatch:
    message: str
    #: The wrong number, and the right one where it is clear which is meant.
    claim: Claim | None = None
    right: int | None = None
    #: What mends a declared sentence, in which more than a number may be wrong.
    replacements: tuple[Replacement, ...] = ()
