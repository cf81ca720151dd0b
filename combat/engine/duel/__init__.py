"""Two players, who fuse cards, attack with them and fill each other's damage zone."""

from cards.library.shapes import DUEL

from ..bots import random_bot
from ..matches import read_start, write_start
from ..protocol import Ruleset
from .bots import greedy_bot
from .game import DECK_SIZE, Duel
from .positions import read_position, write_position

RULESET = Ruleset(
    shape=DUEL,
    seats=2,
    deck_size=DECK_SIZE,
    start=Duel.start,
    resume=Duel.resume,
    read_start=read_start,
    write_start=write_start,
    read_position=read_position,
    write_position=write_position,
    bots={"random": random_bot, "greedy": greedy_bot},
)

__all__ = ["DECK_SIZE", "RULESET", "Duel"]
