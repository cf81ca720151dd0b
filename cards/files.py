"""Writing a file so that it is either whole and new, or as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cards.disk.temporary import draft_in
from cards.library.problems import Refused


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` when the block ends well. Raises Refused if it cannot."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise Refused(f"cannot write {path}: it is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):  # A rename would get past this.
            raise Refused(f"cannot write {path}: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft_in(target.parent, mode) as draft:
            yield draft.stream
            finished = draft.finish()
            if target.exists():
                shutil.copymode(target, finished)
            finished.replace(target)
    except OSError as error:
        raise Refused(f"cannot write {path}: {error.strerror or error}") from error


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)
