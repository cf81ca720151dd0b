"""What the team keeps beside a card, and the game never gets: its set, its notes and whether it is a draft."""

from collections.abc import Iterator, Mapping
from typing import Any

from .problems import Problem
from .values import id_fault, text_fault

#: What a card has if nobody has said otherwise.
DEFAULTS: Mapping[str, Any] = {"set": "", "draft": False, "notes": ""}
#: By a card's id, those of these that a spreadsheet has a column for.
TeamValues = Mapping[str, Mapping[str, Any]]


def team_problems(card_set: str, notes: str) -> Iterator[Problem]:
    """Each is at the name of its column in the database."""
    if card_set and (fault := id_fault(card_set)):
        yield Problem(fault, ("card_set",))
    if notes and (fault := text_fault(notes, blank=True)):
        yield Problem(fault, ("notes",))
