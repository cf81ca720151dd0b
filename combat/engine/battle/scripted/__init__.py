"""Battles that run a rulebook's scripts.

Each layer builds on the one before: `state`, `machine`, `fighting`, `piles`, `rounds`.
`position` and `game` are what a Fight sees.
"""

from .game import ScriptedBattle

__all__ = ["ScriptedBattle"]
