"""Every ruleset that the engine can play, by name."""

from typing import Any

from . import battle, duel, gwent
from .kernel.responders import kernel_bot
from .protocol import Ruleset

battle.BOTS.update(greedy=kernel_bot("greedy"), search=kernel_bot("search"))

RULESETS: dict[str, Ruleset[Any]] = {
    "battle": battle.RULESET,
    "gwent": gwent.RULESET,
    "duel": duel.RULESET,
}
