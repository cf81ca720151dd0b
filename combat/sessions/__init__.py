"""Starting and changing a CombatSession. The page and the JSON routes both come through here."""

from .changing import STALE, act, restart, undo
from .edits import edited_since
from .setups import opponents, prepare, seats_for, with_names
from .starting import create, new_seed, replay_warning, scenario, sit, start

__all__ = [
    "STALE",
    "act",
    "create",
    "edited_since",
    "new_seed",
    "opponents",
    "prepare",
    "replay_warning",
    "restart",
    "scenario",
    "seats_for",
    "sit",
    "start",
    "undo",
    "with_names",
]
