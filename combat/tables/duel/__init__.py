from ..matches import feature, setup
from ..table import Table
from .board import board
from .terminal import describe, lines

TABLE = Table(setup=setup, board=board, lines=lines, describe=describe, feature=feature)
