"""Tells a full disk from other failures."""

import errno
import sqlite3

_POSTGRESQL_DISK_FULL = "53100"


def is_disk_full(error: BaseException | None) -> bool:
    """Returns whether a full disk led to this error. Clearing up after one often fails too, and hides it."""
    while error:
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
            or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        ):
            return True
        error = error.__cause__ or error.__context__
    return False
