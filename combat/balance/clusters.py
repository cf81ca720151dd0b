"""Plays batches on a Dask cluster, and stops when it cannot give this machine's numbers."""

import logging
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from cards.library.problems import Refused, show
from combat.engine.source_digest import source_digest

P = ParamSpec("P")
T = TypeVar("T")

#: A worker that restarts is back within this time.
NO_WORKER_SECONDS = 10
_SAME_VERSION = "install the same version of Cardsite on every machine, and restart the workers"


def _code_version() -> str:
    return source_digest("cards.library", "combat.engine", "combat.balance", "combat.campaigns")


def _run_on_same_code(version: str, work: Callable[..., T], *args: Any) -> T:
    """Runs on a worker. Every batch is checked, since a worker may join at any time."""
    if _code_version() != version:
        raise Refused(f"a Dask worker on {socket.gethostname()} has other code than this machine; {_SAME_VERSION}")
    return work(*args)


class Cluster(Executor):
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._executor: Executor = client.get_executor(pure=False)
        self._empty_since: float | None = None

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._executor.submit(_run_on_same_code, _code_version(), work, *args)

    def threads(self) -> int:
        return int(sum(self._client.nthreads().values()))

    def check_for_workers(self) -> None:
        """Dask itself would wait for a new worker for ever."""
        if self.threads():
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
        elif time.monotonic() - self._empty_since > NO_WORKER_SECONDS:
            raise Refused(f"the Dask cluster at {self._address} lost its last worker before the work was done")


@contextmanager
def connect(address: str, timeout: float) -> Iterator[Cluster]:
    """The cluster at that address. Refuses if its scheduler or a first worker takes over `timeout` seconds."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import get_address_host_port
        from distributed.comm.core import CommClosedError
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise Refused('--scheduler needs Dask: pip install ".[dask]"') from error
    try:
        get_address_host_port(address)  # Dask's client would take a long time to give up on a malformed one.
    except (ValueError, NotImplementedError) as error:
        raise Refused(f"a Dask scheduler's address is like tcp://127.0.0.1:8786, got {show(address)}") from error
    try:
        client = Client(address, timeout=timeout, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Refused(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with silence_logging_cmgr(logging.CRITICAL), client:  # It would log a lost connection with a traceback.
        try:
            client.wait_for_workers(1, timeout=timeout)
            client.run(_run_on_same_code, _code_version(), int)
        except TimeoutError as error:
            raise Refused(f"the Dask scheduler at {address} has no workers") from error
        except (ImportError, AttributeError) as error:
            raise Refused(f"a Dask worker lacks this version's code ({error}); {_SAME_VERSION}") from error
        try:
            yield Cluster(client, address)
        except (CancelledError, KilledWorker, CommClosedError) as error:
            raise Refused(f"the Dask cluster at {address} dropped the work before it was done") from error
