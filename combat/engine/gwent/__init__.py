"""Two players, three rows a side, and rounds that cost the loser a gem."""

from cards.library.shapes import GWENT

from ..bots import random_bot
from ..matches import read_start, write_start
from ..protocol import Ruleset
from .bots import greedy_bot
from .game import DECK_SIZE, Gwent
from .positions import read_position, write_position

RULESET = Ruleset(
    shape=GWENT,
    seats=2,
    deck_size=DECK_SIZE,
    start=Gwent.start,
    resume=Gwent.resume,
    read_start=read_start,
    write_start=write_start,
    read_position=read_position,
    write_position=write_position,
    bots={"random": random_bot, "greedy": greedy_bot},
)

__all__ = ["DECK_SIZE", "RULESET", "Gwent"]
