"""A report's process: how the site starts one, and how that process fills the report in."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, Protocol

from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.utils import timezone

from cards.library import advice
from cards.library.problems import Refused
from cards.store.writing import author_name
from combat.balance.crews import WorkerPool, cores, local_crew
from combat.balance.fights import Matchup
from combat.balance.lab import Progress
from combat.engine import Json
from combat.models.reports import BalanceReport, ReportQuerySet, Status

from .studies import IN_CHECKOUT, ROOT, Study
from .wording import verdict_counts

HEARTBEAT_SECONDS = 0.5
SIGN_OF_LIFE_SECONDS = 5.0
#: On Windows. Elsewhere the process lowers its own.
_LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)


class LongStudy(Protocol):
    """Any question that a report can answer."""

    @property
    def ruleset(self) -> str: ...

    @property
    def release(self) -> str | None: ...

    @property
    def matchup(self) -> Matchup | None:
        """Who plays, which decides between threads and processes. None for work that is mostly Python."""

    @property
    def arguments(self) -> list[str]:
        """The words of the command that answers it: `combat`, the question's name, and options."""

    @property
    def command(self) -> str: ...

    def check(self) -> None:
        """Refuses now what cannot be run."""

    def weigh(self, crew: WorkerPool, progress: Progress) -> Json: ...


def start(study: LongStudy, user: Any, **columns: object) -> BalanceReport:
    """Makes a report, and starts the process that fills it. Refuses a study that cannot be run, or a second at once."""
    study.check()
    BalanceReport.objects.fail_silent()
    try:
        with transaction.atomic():
            report = BalanceReport.objects.create(
                question=study.arguments[1],
                ruleset=study.ruleset,
                release=study.release or "",
                command=study.command,
                author=author_name(user),
                **columns,
            )
    except IntegrityError as error:
        raise Refused("another report is running. Wait for it, or cancel it") from error
    row = BalanceReport.objects.filter(pk=report.pk)
    command = [sys.executable, "-P", "-m", "django", *study.arguments, f"--report={report.pk}"]
    environment = os.environ | {"CARDSITE_HOME": str(settings.CARDSITE_HOME)}
    if IN_CHECKOUT:
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    try:
        child = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, creationflags=_LOW_PRIORITY)
    except OSError as error:
        row.end(Status.FAILED, error=f"Its process could not be started: {error}")
    else:
        threading.Thread(target=_outlive, args=(child, row), daemon=True).start()
    return report


def _outlive(child: "subprocess.Popen[bytes]", row: ReportQuerySet) -> None:
    """Holds the child's standard input open for as long as the server lives, and notices if it dies unfinished."""
    code = child.wait()
    assert child.stdin
    child.stdin.close()
    if code:
        how = "was killed" if code < 0 else f"ended with exit code {code}; the server's log may say why"
        with suppress(DatabaseError):  # Its silence will show it.
            row.end(Status.FAILED, error=f"Its process {how}.")
        connection.close()


class _Heartbeat:
    """Writes the progress, in one short statement, and stops the run if it is no longer wanted."""

    def __init__(self, row: ReportQuerySet) -> None:
        self.row, self.due = row, 0.0
        # Standard input ends when the server does, however it goes.
        self.server = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
        self.server.start()

    def __call__(self, doing: str, done: int, total: int) -> None:
        if not self.server.is_alive():
            raise KeyboardInterrupt
        if monotonic() >= self.due:
            if not self.row.running().update(stage=doing, fights=done, planned=total, heard_at=timezone.now()):
                raise Refused("the report was cancelled")
            self.due = monotonic() + HEARTBEAT_SECONDS


@contextmanager
def _signs_of_life(row: ReportQuerySet) -> Iterator[None]:
    """Keeps the report from being taken for dead while it has no progress to write, as when it loads its encounters."""
    finished = threading.Event()

    def give_signs() -> None:
        while not finished.wait(SIGN_OF_LIFE_SECONDS):
            with suppress(DatabaseError):  # The next one may get through.
                row.running().update(heard_at=timezone.now())
        connection.close()

    thread = threading.Thread(target=give_signs, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def fill(pk: int, study: Study) -> None:
    """`fill_with`, for a report of what cards are worth."""
    fill_with(pk, study, verdict_counts)


@advice.on_pages()
def fill_with(pk: int, study: LongStudy, summary: Callable[[Json], str]) -> None:
    """Runs the study in this process, and writes its progress and its outcome to the report with that key."""
    row = BalanceReport.objects.filter(pk=pk)
    if hasattr(os, "nice"):
        os.nice(10)  # Editors come first.
    try:
        with _signs_of_life(row):
            study.check()
            # A pool even on one core, so that this process is free to answer however long a fight takes.
            with local_crew(study.matchup, cores()) as pool:
                result = study.weigh(pool, _Heartbeat(row))
        row.end(Status.DONE, result=result, summary=summary(result), fights=result["fights"])
    except Refused as refusal:
        row.end(Status.FAILED, error=str(refusal))
    except KeyboardInterrupt:
        row.end(Status.FAILED, error="The server was stopped while it ran.")
