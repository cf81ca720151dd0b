"""Keeps saves and a restore apart, so that every acknowledged save is in the restored site or in the safety copy."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse

from cards import store
from cards.home import make_home
from cards.models import Library
from cardsite.middleware import View

from .rows import copied_models


def wait_for_restore(get_response: View) -> View:
    """Middleware in which a request that may write waits for a restore to end, before its session is read.

    Waiting for the database instead, it would go on to save in the restored site as somebody who is no longer signed
    in, and whose account may be gone or be another's.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return get_response(request)
        with _restore_lock() as file:
            locks.lock(file, locks.LOCK_SH)
            return get_response(request)

    return middleware


@contextmanager
def requests_paused(tell: Callable[[str], None]) -> Iterator[None]:
    """Lets the server finish the saves that it has begun, and holds back new ones."""
    with _restore_lock() as file:
        if not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
            tell("Waiting for the saves that are under way.")
            locks.lock(file, locks.LOCK_EX)
        yield


@contextmanager
def sole_writer() -> Iterator[None]:
    """A transaction in which nobody else writes anything, be it a command or a server with another home folder."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            # The library first, as its writers take it first. Readers are not held up.
            tables = [Library._meta.db_table, *(model._meta.db_table for model in copied_models())]
            with connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {', '.join(map(connection.ops.quote_name, tables))} IN EXCLUSIVE MODE")
        with store.locked():
            yield


@contextmanager
def _restore_lock() -> Iterator[int]:
    """Yields the open lock file. It is only read, so that it does not matter whose account made it."""
    path = settings.CARDSITE_HOME / "restore-lock"
    if not path.exists():
        make_home(settings.CARDSITE_HOME)
    file = os.open(path, os.O_RDONLY | os.O_CREAT, 0o644)
    try:
        yield file
    finally:
        locks.unlock(file)
        os.close(file)
