"""The private folder that holds a site's database and secret key."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.core.files import locks

NAME = ".cardsite"


def nearest_home(start: Path) -> Path:
    return next((folder / NAME for folder in (start, *start.parents) if (folder / NAME).is_dir()), start / NAME)


def make_home(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(home.iterdir()):  # A folder that holds other things is not ours to hide.
        home.chmod(0o700)
        (home / ".gitignore").write_text("*\n")


@contextmanager
def home_lock(home: Path) -> Iterator[None]:
    """Keeps two processes from setting the same site up at once."""
    make_home(home)
    with (home / "lock").open("a") as file:
        locks.lock(file, locks.LOCK_EX)
        try:
            yield
        finally:
            locks.unlock(file)


@cache
def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not (path.exists() and path.stat().st_size):
        with home_lock(home):
            path.touch(mode=0o600)
            if not path.stat().st_size:
                path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()
