"""The one write path: lock, write, validate and record, in one transaction."""

import getpass
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

from django.db import connection, transaction
from django.db.models import Model

from cards.library.problems import printable
from cards.library.progress import Track, untracked
from cards.library.shapes import BATTLE
from cards.models import KINDS, MODELS, Change, Edit, Library, Snapshot, Source, Stored, kind_of
from cards.models.columns import insert
from cards.models.history import renames_to_json
from cards.models.rulebook import RULEBOOK

from .outcome import Outcome
from .plan import Plan
from .references import following_renames
from .review import refuse_unreviewed
from .watching import Watch

BATCH = 1000
open_writer: ContextVar["Writer | None"] = ContextVar("open_writer", default=None)


@contextmanager
def locked() -> Iterator[Library]:
    """A transaction in which nobody else writes content. On SQLite the transaction is itself the lock."""
    with transaction.atomic():
        yield Library.objects.select_for_update().get_or_create(pk=1)[0]


@contextmanager
def change(user: Any = None, source: str = Source.SCRIPT, note: str = "", reason: str = "") -> Iterator["Writer"]:
    """Within this block, apply plans or write cards and other content through the ORM.

    At its end whatever was touched is validated and snapshotted. If anything is invalid, CardLoadError is raised and
    nothing is kept. History shows the `note`, which says what was done, and the `reason`, which says why.
    """
    with locked() as library:
        writer = Writer(library, user, source, note, outer=open_writer.get(), reason=reason)
        with writer.opened():
            yield writer
            writer.record_watched()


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
    #: The writer of the block that this one's stands in.
    outer: "Writer | None" = None
    reason: str = ""
    _watch: Watch = field(init=False)

    def __post_init__(self) -> None:
        self._watch = Watch(self.outer._watch if self.outer else None)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Makes this the writer that the ORM's signals tell."""
        token = open_writer.set(self)
        try:
            yield
        except BaseException:
            self._watch.roll_back()
            raise
        finally:
            open_writer.reset(token)

    @contextmanager
    def _unwatched(self) -> Iterator[None]:
        self.applying = True
        try:
            yield
        finally:
            self.applying = False

    def apply(self, plan: Plan, track: Track = untracked, *, undoes: Change | None = None) -> Change | None:
        """Checks the plan, writes it and records it. Returns the change, or None if the plan does nothing."""
        renames = plan.renames
        plan = following_renames(Plan.together(plan), self._watch.originals_of(BATTLE.ruleset))
        plan.check()
        if not plan:
            return None
        recorded = self._watch.hand_over(plan)
        old_format = Library.current().format if plan.format else ""
        if plan.format and self._watch.old_format:  # The ORM has switched it already, and this change tells both.
            old_format, self._watch.old_format = self._watch.old_format, plan.format
        change = self._record(replace(recorded, renames=renames), old_format, undoes)
        with self._unwatched(), self.opened(), ExitStack() as blocks:
            for part in plan.parts:
                blocks.enter_context(part.kind.around_change([edit.new for edit in part.edits if edit.new]))
            touched = _write(plan, recorded, change, track)
            if plan.format:
                self.library.format = plan.format
                Library.objects.update(format=plan.format)
        if edit := plan.rulebook_edit:
            self.library.own_rules = edit.latest.card.own_rules
        Library.renew_token(None if plan.format else touched)
        return change

    def watch(self, model: type[Model], pks: Iterable[int]) -> None:
        """Remembers these items as they are, before the ORM changes them."""
        self._watch.before_write(kind_of(model).name, pks)

    def watch_new(self, model: type[Model], pk: int) -> None:
        self._watch.after_insert(kind_of(model).name, [pk])

    def watch_rules(self) -> None:
        """Remembers the format and the rulebook as they are, before the ORM changes them."""
        self._watch.before_rules_write()

    def take_watched(self) -> Plan:
        """What the ORM has done so far, which is then no longer this writer's to record."""
        return Plan.together(*self._watch.take())

    def record_watched(self) -> None:
        old_format = self._watch.old_format
        if done := self.take_watched():
            plan = following_renames(done)
            plan.check()
            if plan is not done:
                self._write_followers(plan, done)
            if edit := plan.rulebook_edit:
                self._settle_rulebook(edit.latest)
            change = self._record(plan, old_format if plan.format else "")
            for part in plan.parts:
                _snapshot(change, part.ruleset, part.edits)

    def _settle_rulebook(self, rulebook: Stored) -> None:
        """Does to the cards' rows what a plan does when it writes a rulebook."""
        with self._unwatched(), KINDS[RULEBOOK].around_change([rulebook]):
            self.library.own_rules = rulebook.card.own_rules

    def _write_followers(self, plan: Plan, done: Plan) -> None:
        """Writes the references that `plan` has changed beyond what the ORM has `done`."""
        written = {(part.ruleset, edit.latest.pk): edit.new for part in done.parts for edit in part.edits}
        touched = {}
        with self._unwatched():
            for part in plan.parts:
                wanted = [edit.new for edit in part.edits if edit.new]
                items = [stored for stored in wanted if stored != written.get((part.ruleset, stored.pk))]
                if items:
                    touched[part.ruleset] = part.kind.write(items)
        if touched:
            Library.renew_token(touched)

    def _record(self, plan: Plan, old_format: str, undoes: Change | None = None) -> Change:
        refuse_unreviewed(self.user)
        moves = {part.ruleset: part.moves for part in plan.parts if part.moves}
        ruleset = next((part.ruleset for part in plan.parts if part.ruleset in MODELS), "")
        return Change.objects.create(
            user=self.user,
            author=author_name(self.user),
            source=self.source,
            note=printable(self.note),
            reason=printable(self.reason),
            ruleset=ruleset,
            summary=plan.headline,
            moves=moves.pop(ruleset, []),
            other_moves=moves,
            old_format=old_format,
            renames=renames_to_json(plan.renames),
            undoes=undoes,
        )


def _write(plan: Plan, recorded: Plan, change: Change, track: Track) -> dict[str, set[int]]:
    """Returns the primary keys touched, by kind, after writing `plan` and taking snapshots of `recorded`.

    What is referred to is saved before its users, and removed after them.
    """
    outcome = plan.outcome()
    touched: dict[str, set[int]] = defaultdict(set)
    for part in plan.parts:
        touched[part.ruleset].update(edit.old.pk for edit in part.edits if edit.old)
        touched[part.ruleset].update(pk for pk, _, _ in part.moves)
        _free_ids(part)
        _move(part)
    for part in recorded.parts:
        _snapshot(change, part.ruleset, part.removed)
        saves = [edit for edit in part.edits if edit.new]
        for start in track(range(0, len(saves), BATCH), "Saving"):
            saved = _save(part, saves[start : start + BATCH], outcome)
            _snapshot(change, part.ruleset, saved)
            touched[part.ruleset].update(edit.latest.pk for edit in saved)
    for part in reversed(plan.parts):
        removed = [edit.latest.pk for edit in part.removed]
        for start in range(0, len(removed), BATCH):
            part.kind.rows(removed[start : start + BATCH]).delete()
    return touched


def _free_ids(plan: Plan) -> None:
    """Gives a temporary id to each row whose own goes to another, since the database checks them row by row."""
    takers = {edit.new.card.id: edit.new.pk for edit in plan.edits if edit.new}
    for old in (edit.old for edit in plan.edits if edit.old):
        if plan.kind.id_column and takers.get(old.card.id, old.pk) != old.pk:
            plan.kind.rows([old.pk]).update(**{plan.kind.id_column: uuid4().hex})


def _save(plan: Plan, edits: list[Edit], outcome: Outcome) -> list[Edit]:
    """Returns the edits with the primary keys that new items got."""
    items = [outcome.linked(edit.latest) for edit in edits]
    items = [replace(stored, pk=pk) for stored, pk in zip(items, plan.kind.write(items), strict=True)]
    outcome.note(plan.ruleset, items)
    return [Edit(edit.old, stored) for edit, stored in zip(edits, items, strict=True)]


def _move(plan: Plan) -> None:
    # bulk_update builds a CASE with a branch for each row, which is many times slower.
    if plan.moves:
        with connection.cursor() as cursor:
            statement = f"UPDATE {plan.model._meta.db_table} SET position = %s WHERE id = %s"
            cursor.executemany(statement, [(new, pk) for pk, _, new in plan.moves])


def _snapshot(change: Change, kind: str, edits: list[Edit]) -> None:
    rows = []
    for edit in edits:
        before, after = (json.dumps(side) if side else None for side in edit.to_json())
        rows.append((change.pk, kind, edit.latest.pk, edit.latest.position, before, after))
    insert(Snapshot, ("change_id", "kind", "card_pk", "position", "before", "after"), rows)
