"""Temporary files that a killed process does not leave behind.

Where the system allows, such a file has no name, and goes with its process. Elsewhere a later writer clears it away.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .sweeping import remove_older_than

_ABANDONED_AFTER_SECONDS = 3600
_OPEN_FILES = Path("/proc/self/fd")


@dataclass
class PendingFile:
    stream: IO[bytes]
    path: Path
    named: bool

    def finish(self) -> Path:
        """Returns the file's path, once it is closed and safely on the disk."""
        self.stream.flush()
        os.fsync(descriptor := self.stream.fileno())
        if not self.named:
            # Python follows the link to the open file only if it is given a `src_dir_fd`, which is otherwise unused.
            os.link(_OPEN_FILES / str(descriptor), self.path, src_dir_fd=descriptor)
        self.stream.close()
        return self.path


@contextmanager
def pending_file(folder: Path, mode: int) -> Iterator[PendingFile]:
    """Yields a new file, which is removed at the end unless it has been finished and renamed."""
    path = _new_path(folder)
    unnamed = _open_unnamed(folder, mode)
    stream = unnamed or open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    try:
        with stream:
            yield PendingFile(stream, path, named=not unnamed)
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def scratch_file(folder: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    """Yields a private file's path and a stream on it. Call `forget_name` once all who need the path have opened it."""
    path = _new_path(folder)
    try:
        with open(path, "x+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
            yield path, stream
    finally:
        path.unlink(missing_ok=True)


def forget_name(path: Path) -> None:
    if os.name != "nt":  # Windows does not remove a file that is open.
        path.unlink()


def _open_unnamed(folder: Path, mode: int) -> IO[bytes] | None:
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):  # Not every file system has such files.
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode), "wb")
    return None


def _new_path(folder: Path) -> Path:
    """Returns an unused temporary name, after removing the files that earlier processes left under such names."""
    remove_older_than(_ABANDONED_AFTER_SECONDS, folder.glob(f".cardsite-{'[0-9a-f]' * 8}.tmp"))
    return folder / f".cardsite-{secrets.token_hex(4)}.tmp"
