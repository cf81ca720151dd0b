"""Battles that run a rulebook's scripts.

Each layer builds on the one before: `state`, `machine`, `fighting`, `piles`, `rounds`. `game` is what a Fight sees.
"""

from .game import ScriptedBattle

__all__ = ["ScriptedBattle"]
