"""Plays fights under any ruleset. Knows nothing of Django, pages or terminals."""

from .controller import Fight
from .protocol import Answer, Event, Game, Json, Refusal, Request, Responder, Ruleset, Setup
from .registry import RULESETS
from .streams import Stream

__all__ = [
    "RULESETS",
    "Answer",
    "Event",
    "Fight",
    "Game",
    "Json",
    "Refusal",
    "Request",
    "Responder",
    "Ruleset",
    "Setup",
    "Stream",
]
