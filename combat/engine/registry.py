"""Every ruleset that the engine can play, by name."""

from typing import Any

from . import battle, duel, gwent
from .protocol import Ruleset

RULESETS: dict[str, Ruleset[Any]] = {
    "battle": battle.RULESET,
    "gwent": gwent.RULESET,
    "duel": duel.RULESET,
}
