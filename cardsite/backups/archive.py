"""The backup file."""

import hashlib
import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler
from django.utils import timezone

from cards.files import replacing
from cards.library.problems import Refused

from .rows import back_up_into

FORMAT = 1
MANIFEST, DATABASE = "manifest.json", "cardsite.sqlite3"


def write_backup(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not zipfile.is_zipfile(path):
        raise Refused(f"{path} exists and is no backup, so it is not replaced")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, DATABASE)
        with _migrated(file) as scratch:
            back_up_into(scratch)
        manifest = {"format": FORMAT, "made": f"{timezone.localtime():%Y-%m-%d %H:%M %Z}", "sha256": _sha256(file)}
        # Private, as it holds password hashes.
        with replacing(path, mode=0o600) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.write(file, DATABASE)


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[BaseDatabaseWrapper, str]]:
    """The backup's database, checked and up to date, and when it was made."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, DATABASE)
        made = _unpack(path, file)
        with _migrated(file) as scratch:
            yield scratch, made


def _unpack(path: Path, file: Path) -> str:
    if not path.is_file():
        raise Refused(f"cannot read {path}: there is no such file")
    damaged = Refused(f"{path} is damaged, or is not a Cardsite backup")
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            newer, made, sha256 = manifest["format"] > FORMAT, str(manifest["made"]), manifest["sha256"]
            with archive.open(DATABASE) as packed, file.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise damaged from error
    if newer:
        raise Refused(f"{path} was made by a newer version of Cardsite")
    if _sha256(file) != sha256:
        raise damaged
    return made


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def _migrated(file: Path) -> Iterator[BaseDatabaseWrapper]:
    alias = f"backup in {file.parent}"
    options = {"init_command": "PRAGMA synchronous=OFF"}
    settings = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file), "OPTIONS": options}
    scratch = connections[alias] = ConnectionHandler({"default": {}, alias: settings})[alias]
    try:
        executor = MigrationExecutor(scratch)
        if executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys():
            raise Refused("this backup was made by a newer version of Cardsite")
        executor.migrate(executor.loader.graph.leaf_nodes())
        yield scratch
    finally:
        scratch.close()
        del connections[alias]
