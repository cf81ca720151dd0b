from ..table import Table
from .board import board
from .setups import feature, setup
from .terminal import describe, lines

TABLE = Table(setup=setup, board=board, lines=lines, describe=describe, feature=feature)
