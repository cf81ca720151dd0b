"""A worker's database connections. They cannot belong to its threads, which the server ends when they are idle."""

from importlib.util import find_spec
from typing import Any

from django.db import connection
from django.db.backends.signals import connection_created

#: How many requests a worker answers at once, and so how many connections it needs.
THREADS = 8
#: A request that gets no connection in this time is answered with a 503.
WAIT_SECONDS = 5


def share_connections() -> None:
    """Makes each request give its connection back: to psycopg's pool or, without that, by closing it.

    Only for a worker. A pool does not survive a fork, and it would hide from a command why connecting failed.
    """
    if connection.vendor != "postgresql":
        return
    connection.close()
    database = connection.settings_dict  # Shared by the connections of all threads.
    database["CONN_MAX_AGE"] = 0
    if find_spec("psycopg_pool"):
        database["CONN_HEALTH_CHECKS"] = False
        database["OPTIONS"]["pool"] = {
            "min_size": 1,
            "max_size": THREADS,
            "timeout": WAIT_SECONDS,
            # Left alone, the pool tries ever more rarely, and finds a database that is back only minutes later.
            "reconnect_timeout": WAIT_SECONDS,
        }
        connection_created.connect(_replace_if_broken)


def _replace_if_broken(connection: Any, **_: Any) -> None:
    """After the database restarts, every pooled connection is broken. The pool's own check sleeps after each."""
    if connection.pool and not connection.is_usable():
        connection.close()
        connection.pool.check()
        connection.connect()
