"""The one write path: lock, write, validate and record, in one transaction."""

import getpass
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import connection, transaction

from cards.library.problems import printable
from cards.library.progress import Track, untracked
from cards.models import BaseCard, Change, Edit, Library, Snapshot, Source, Stored

from .plan import Plan

BATCH = 1000
open_writer: ContextVar["Writer | None"] = ContextVar("open_writer", default=None)


@contextmanager
def locked() -> Iterator[Library]:
    """A transaction in which nobody else writes cards. On SQLite the transaction is itself the lock."""
    with transaction.atomic():
        yield Library.objects.select_for_update().get_or_create(pk=1)[0]


@contextmanager
def change(user: Any = None, source: str = Source.SCRIPT, note: str = "") -> Iterator["Writer"]:
    """Within this block, apply plans or save and delete cards and effects through the ORM.

    At its end the cards that were touched are validated and snapshotted. If one is invalid, CardLoadError is raised
    and nothing is kept.
    """
    with locked() as library:
        writer = Writer(library, user, source, note)
        token = open_writer.set(writer)
        try:
            yield writer
            writer.record_watched()
        finally:
            open_writer.reset(token)


def author_name(user: Any) -> str:
    if user:
        return str(user.get_username())
    try:
        return f"{getpass.getuser()} (command line)"
    except (KeyError, OSError):  # A container's user may have no name.
        return "command line"


@dataclass
class Writer:
    library: Library
    user: Any
    source: str
    note: str
    #: True while a plan is written, which keeps its own books and needs no signals.
    applying: bool = False
    _watched: dict[type[BaseCard], dict[int, Stored | None]] = field(default_factory=dict)

    def apply(self, plan: Plan, track: Track = untracked, *, undoes: Change | None = None) -> Change | None:
        plan.check()
        if not plan:
            return None
        change = self._record(plan, undoes)
        self.applying = True
        try:
            edits = sorted(plan.edits, key=lambda edit: edit.new is not None)  # Removals free their ids first.
            for start in track(range(0, len(edits), BATCH), "Saving"):
                _snapshot(change, _write(plan.model, edits[start : start + BATCH]))
            _move(plan)
        finally:
            self.applying = False
        if plan.format:
            self.library.format = plan.format
            Library.objects.update(format=plan.format)
        Library.renew_token()
        return change

    def watch(self, model: type[BaseCard], pks: Iterable[int]) -> None:
        """Remembers these cards as they are, before the ORM changes them."""
        watched = self._watched.setdefault(model, {})
        if unseen := set(pks) - watched.keys():
            watched |= dict.fromkeys(unseen) | {old.pk: old for old in model.objects.among(unseen).stored()}

    def watch_new(self, model: type[BaseCard], pk: int) -> None:
        self._watched.setdefault(model, {}).setdefault(pk, None)

    def record_watched(self) -> None:
        for model, watched in self._watched.items():
            now = {new.pk: new for new in model.objects.among(watched).stored()}
            plan = Plan(
                model.shape.ruleset, [Edit(old, now.get(pk)) for pk, old in watched.items() if old != now.get(pk)]
            )
            if plan:
                plan.check()
                _snapshot(self._record(plan), plan.edits)

    def _record(self, plan: Plan, undoes: Change | None = None) -> Change:
        return Change.objects.create(
            user=self.user,
            author=author_name(self.user),
            source=self.source,
            note=printable(self.note),
            ruleset=plan.ruleset,
            summary=plan.headline,
            moves=plan.moves,
            old_format=self.library.format if plan.format else "",
            undoes=undoes,
        )


def _write(model: type[BaseCard], edits: list[Edit]) -> list[Edit]:
    """Writes the edits, and returns them with the primary keys that new cards got."""
    removals, saves = [edit for edit in edits if not edit.new], [edit for edit in edits if edit.new]
    model.objects.among(edit.latest.pk for edit in removals).delete()
    pks = model.write([edit.latest for edit in saves])
    return removals + [Edit(edit.old, replace(edit.latest, pk=pk)) for edit, pk in zip(saves, pks, strict=True)]


def _move(plan: Plan) -> None:
    # bulk_update builds a CASE with a branch for each row, which is many times slower.
    with connection.cursor() as cursor:
        statement = f"UPDATE {plan.model._meta.db_table} SET position = %s WHERE id = %s"
        cursor.executemany(statement, [(new, pk) for pk, _, new in plan.moves])


def _snapshot(change: Change, edits: list[Edit]) -> None:
    Snapshot.objects.bulk_create(
        Snapshot(
            change_id=change.pk,
            card_pk=edit.latest.pk,
            position=edit.latest.position,
            before=edit.old and edit.old.to_json(),
            after=edit.new and edit.new.to_json(),
        )
        for edit in edits
    )
