"""What the text check reports."""

from dataclasses import dataclass

from .claims import Claim


@dataclass(frozen=True, slots=True)
class Mismatch:
    message: str
    #: The wrong number, and the right one where it is clear which is meant.
    claim: Claim | None = None
    right: int | None = None
