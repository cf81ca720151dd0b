"""Writing a file so that it is either whole and new, or as it was."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cards.disk.temporary import pending_file
from cards.library.decoding import read_path
from cards.library.problems import Refused


@contextmanager
def replacing(path: Path, mode: int = 0o666, *, last_check: Callable[[], None] | None = None) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` when the block ends well. Raises Refused if it cannot.

    `last_check` runs just before the rename, and raises Refused to keep the file as it is.
    """
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise Refused(f"cannot write {path}: it is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):  # A rename would get past this.
            raise Refused(f"cannot write {path}: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with pending_file(target.parent, mode) as pending:
            yield pending.stream
            finished = pending.finish()
            if target.exists():
                shutil.copymode(target, finished)
            if last_check:
                last_check()
            finished.replace(target)
    except OSError as error:
        raise Refused(f"cannot write {path}: {error.strerror or error}") from error


def write_atomically(path: Path, data: bytes, *, last_check: Callable[[], None] | None = None) -> None:
    with replacing(path, last_check=last_check) as stream:
        stream.write(data)


class Seen:
    """What a file held when it was read, so that replacing it later loses no edit made in between."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = self._read()

    def _read(self) -> bytes:
        return read_path(self.path) if self.path.is_file() else b""

    def refuse_if_changed(self) -> None:
        if self._read() != self.data:
            raise Refused(f"{self.path} was changed while the export ran, so it was left as it is. Export again")
