"""Each ruleset's way from an encounter to a board. Sessions, pages and the terminal are written once, against this."""

from . import battle, duel, gwent
from .table import Scene, Table

TABLES: dict[str, Table] = {
    "battle": battle.TABLE,
    "gwent": gwent.TABLE,
    "duel": duel.TABLE,
}

__all__ = ["TABLES", "Scene", "Table"]
