"""What the readers of content share."""

from collections.abc import Mapping

from cards.library import limits
from cards.library.problems import show
from cards.library.values import suggest

#: The most entries of one kind in a file.
MOST = limits.CARDS


def unknown(noun: str, key: str, known: Mapping[str, object]) -> str | None:
    """The fault of naming an id that is not among these."""
    if key in known:
        return None
    hint = f". {suggest(key[:60], tuple(known))}" if 0 < len(known) <= 50 else ""
    return f"there is no {noun} with the id {show(key)}{hint}"
