"""Who plays the batches: this process, a pool of threads or of processes, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from multiprocessing.synchronize import Barrier
from typing import Any, TypeVar

from cards.library import advice
from cards.library.problems import Refused

from . import battles, clusters
from .fights import Batch, Matchup, Record, play_batch

K = TypeVar("K")
B = TypeVar("B")
R = TypeVar("R")

#: Windows allows a pool no more.
MOST_WORKERS = 61
#: How long to wait for a Dask cluster, and for a pool's processes to start.
CONNECT_SECONDS = 10
START_SECONDS = 120
#: The longest time between two calls of a run's `pulse`.
PULSE_SECONDS = 0.25


@dataclass(frozen=True)
class WorkerPool:
    """Plays batches and hands back their results. A parameter that takes one is called `crew`, as it was released."""

    #: Without one, the batches are played right here.
    executor: Executor | None = None
    size: int = 1
    #: Called while no batch comes back. It raises if none ever will.
    when_idle: Callable[[], object] | None = None
    #: For workers in this process, which cannot be killed: they call it often, and it raises once they should stop.
    worker_pulse: Callable[[], object] | None = None

    def play(self, batches: Iterable[tuple[K, Batch]], pulse: Callable[[], object]) -> Iterator[tuple[K, list[Record]]]:
        """Each batch's key and records, in any order. `pulse` is called often, and may raise to stop the work."""
        return self.run(play_batch, batches, pulse)

    def run(
        self, work: Callable[..., R], batches: Iterable[tuple[K, B]], pulse: Callable[[], object]
    ) -> Iterator[tuple[K, R]]:
        """Each batch's key and what `work` made of it. In this process, `work` is given a pulse after the batch."""
        if self.executor is None:
            for key, batch in batches:
                yield key, work(batch, pulse)
                pulse()
            return
        waiting = iter(batches)
        pulses = [self.worker_pulse] if self.worker_pulse else []
        running: dict[Future[R], K] = {}
        while True:
            # Only a few batches exist at a time, however many games were asked for.
            for key, batch in islice(waiting, 3 * self.size - len(running)):
                running[self.executor.submit(work, batch, *pulses)] = key
            if not running:
                return
            done = wait(running, PULSE_SECONDS, FIRST_COMPLETED).done
            for future in done:
                yield running.pop(future), future.result()
            if not done and self.when_idle:
                self.when_idle()
            pulse()


#: Its released name.
Crew = WorkerPool


def cores() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)
    return min(len(allowed), MOST_WORKERS)


def local_crew(matchup: Matchup | None, size: int) -> AbstractContextManager[WorkerPool]:
    """A pool on this machine: of threads for the compiled kernel, which runs without the GIL, or else of processes.

    Work that is mostly Python, such as a campaign's runs, names no matchup.
    """
    if matchup and matchup.in_kernel and not battles.obstacle():
        return thread_pool(size)
    return process_pool(size)


@contextmanager
def thread_pool(size: int) -> Iterator[WorkerPool]:
    """Workers that stop within a moment when it is left."""
    pool, left = ThreadPoolExecutor(size), threading.Event()

    def pulse() -> None:
        if left.is_set():
            raise CancelledError

    try:
        yield WorkerPool(pool, size, worker_pulse=pulse)
    finally:
        left.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def process_pool(size: int) -> Iterator[WorkerPool]:
    """Workers that are ready when it is entered, and that end at once when it is left or this process dies."""
    # Not forked: a fork would share the parent's database connection, and differ from macOS and Windows.
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(size, context, _join_pool, (lifeline, context.Barrier(size)))
    try:
        with _ignoring_ctrl_c():
            starting = [pool.submit(int) for _ in range(size)]
        for future in starting:
            future.result()
        yield WorkerPool(pool, size)
    except BrokenExecutor as error:
        raise Refused(f"a worker process died, perhaps for lack of memory; {advice.SPARE_MEMORY()}") from error
    finally:
        held_end.close()
        pool.shutdown()
        lifeline.close()


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A terminal sends Ctrl-C to the workers too. Those started in here ignore it from their first instruction."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _join_pool(lifeline: Any, everyone: Barrier) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    everyone.wait(START_SECONDS)


@contextmanager
def dask_cluster(address: str) -> Iterator[WorkerPool]:
    with clusters.connect(address, CONNECT_SECONDS) as cluster:
        yield WorkerPool(cluster, cluster.threads(), cluster.check_for_workers)
