"""One player against one to five enemies, with the cards of `cards.json`."""

from cards.library.shapes import BATTLE

from ..bots import random_bot
from ..protocol import Bot, Ruleset
from . import choosing
from .bots import CardsWithSetup, Planner, greedy, search
from .game import Battle
from .positions import read_position, read_start, write_start
from .setup import BattleSetup, EnemyDefinition, Move

#: `registry` adds "greedy" and "search", since they live in the kernel, which imports this package.
BOTS: dict[str, Bot] = {"random": random_bot}

RULESET = Ruleset(
    shape=BATTLE,
    seats=1,
    start=choosing.start,
    resume=choosing.resume,
    read_start=read_start,
    write_start=write_start,
    read_position=read_position,
    bots=BOTS,
    bot_cards=CardsWithSetup,
)

__all__ = ["RULESET", "Battle", "BattleSetup", "EnemyDefinition", "Move", "Planner", "greedy", "search"]
