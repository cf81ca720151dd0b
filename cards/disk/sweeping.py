"""Clearing away files that nobody will come back for."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def remove_older_than(seconds: float, paths: Iterable[Path]) -> None:
    """Removes those of these files that were last written more than `seconds` ago."""
    oldest_kept = time.time() - seconds
    for path in paths:
        with suppress(OSError):  # It is somebody else's, or another process has just removed it.
            if path.stat().st_mtime < oldest_kept:
                path.unlink()
