"""The backup file."""

import hashlib
import io
import json
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler
from django.utils import timezone

from cards.disk.temporary import forget_name, scratch_file
from cards.files import replacing
from cards.library.problems import Refused

from .rows import back_up_into

FORMAT = 1
MANIFEST, DATABASE = "manifest.json", "cardsite.sqlite3"


def write_backup(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not _is_backup(path):
        raise Refused(f"{path} exists and is no backup, so it is not replaced")
    with _scratch_database() as (scratch, file):
        _migrate(scratch)
        back_up_into(scratch)
        manifest = {"format": FORMAT, "made": f"{timezone.localtime():%Y-%m-%d %H:%M %Z}", "sha256": _digest(file)}
        # Private, as it holds password hashes.
        with replacing(path, mode=0o600) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            entry = zipfile.ZipInfo(DATABASE, timezone.localtime().timetuple()[:6])
            entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, file.seek(0, os.SEEK_END)
            file.seek(0)
            with archive.open(entry, "w") as packed:
                shutil.copyfileobj(file, packed)


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[BaseDatabaseWrapper, str]]:
    """The backup's database, checked and up to date, and when it was made."""
    with _scratch_database() as (scratch, file):
        made = _unpack(path, file)
        _migrate(scratch)
        yield scratch, made


def _is_backup(path: Path) -> bool:
    """Whether it is a zip with a backup's entries. A workbook is a zip too, and so is an export with its art."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {MANIFEST, DATABASE} <= set(archive.namelist())
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False


def _unpack(path: Path, file: IO[bytes]) -> str:
    if not path.is_file():
        raise Refused(f"cannot read {path}: there is no such file")
    damaged = Refused(f"{path} is damaged, or is not a Cardsite backup")
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            newer, made, sha256 = manifest["format"] > FORMAT, str(manifest["made"]), manifest["sha256"]
            with archive.open(DATABASE) as packed:
                shutil.copyfileobj(packed, file)
                file.flush()
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise damaged from error
    if newer:
        raise Refused(f"{path} was made by a newer version of Cardsite")
    if _digest(file) != sha256:
        raise damaged
    return made


def _digest(file: IO[bytes]) -> str:
    file.seek(0)
    return hashlib.file_digest(cast(io.BufferedIOBase, file), "sha256").hexdigest()


def _sha256(path: Path) -> str:
    """The checksum that a manifest gives for this database file."""
    with path.open("rb") as file:
        return _digest(file)


@contextmanager
def _scratch_database() -> Iterator[tuple[BaseDatabaseWrapper, IO[bytes]]]:
    """Yields an empty SQLite database, and a stream on its file."""
    with scratch_file(Path(tempfile.gettempdir())) as (path, file):
        alias = f"backup in {path}"
        # With the journal in memory there is no second file, and SQLite does not need this one's name again.
        options = {"init_command": "PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY"}
        settings = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "OPTIONS": options}
        scratch = connections[alias] = ConnectionHandler({"default": {}, alias: settings})[alias]
        try:
            scratch.ensure_connection()
            forget_name(path)
            yield scratch, file
        finally:
            scratch.close()
            del connections[alias]


def _migrate(scratch: BaseDatabaseWrapper) -> None:
    executor = MigrationExecutor(scratch)
    if executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys():
        raise Refused("this backup was made by a newer version of Cardsite")
    executor.migrate(executor.loader.graph.leaf_nodes())
