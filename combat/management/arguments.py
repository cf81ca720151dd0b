"""Arguments that several `combat` commands take."""

import sys
from argparse import ArgumentTypeError

from cards.library.decoding import read_path, read_stream
from combat.engine.streams import MAX_SEED


def seed(text: str) -> int:
    if not 0 <= int(text) <= MAX_SEED:
        raise ArgumentTypeError(f"must be from 0 to {MAX_SEED}")
    return int(text)


def read_input(path: str) -> bytes:
    return read_stream(sys.stdin.buffer) if path == "-" else read_path(path)
