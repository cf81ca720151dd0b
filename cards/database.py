"""Gets the database ready before a command uses it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from .home import home_lock
from .library.problems import Refused


def ensure_database(tell: Callable[[str], None], *, shared_too: bool = False) -> None:
    """Creates or migrates the embedded database. A shared one is migrated only on request: others may be using it."""
    file = Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None
    if (file is None or file.exists()) and not _pending():
        return
    if file is None and not shared_too:
        raise Refused("the database is new or from an older version of Cardsite: run `setup` first")
    with home_lock(settings.CARDSITE_HOME):
        if file and not file.exists():
            file.touch(mode=0o600)
            tell(f"Creating the database in {file}")
        elif not _pending():
            return
        elif file and connection.introspection.table_names():
            tell(f"Updating the database. A copy from before is in {_copy_aside(file)}")
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _copy_aside(file: Path) -> Path:
    copy = file.with_name(f"{file.stem}-{timezone.now():%Y%m%d-%H%M%S}{file.suffix}")
    copy.touch(mode=0o600)
    try:
        with connection.wrap_database_errors, closing(sqlite3.connect(copy)) as target:
            connection.connection.backup(target)
    except BaseException:
        copy.unlink()  # Half a copy would pass for a whole one.
        raise
    return copy
