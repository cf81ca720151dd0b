"""Keeps a script's numbers within what both engines can hold."""

from cards.library.scripts.instructions import LARGEST


def bounded(number: int) -> int:
    if number > LARGEST:
        return LARGEST
    return -LARGEST if number < -LARGEST else number
