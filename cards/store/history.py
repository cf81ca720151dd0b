"""Reading history, and planning the ways back: undoing a change and restoring a version."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.db.models import OuterRef, QuerySet, Subquery

from cards.library import Format
from cards.library.problems import Problem, Refused, refuse_errors
from cards.models import KINDS, Change, Edit, Kind, Library, Snapshot, Stored
from cards.models.history import BATCHES
from cards.models.rows import integers

from .bylines import when as when
from .bylines import who_and_when as who_and_when
from .overwriting import Overwritten as Overwritten
from .overwriting import overwritten_edits as overwritten_edits
from .plan import Plan


def versions(ruleset: str, *pks: int) -> QuerySet[Snapshot]:
    """The snapshots of these items, newest first. `ruleset` is the name of any kind of content."""
    return Snapshot.objects.filter(kind=ruleset, card_pk__in=integers(pks)).select_related("change")


def latest_batch() -> Change:
    if change := Change.objects.filter(source__in=BATCHES, undone_by=None).first():
        return change
    raise Refused("there is no import or bulk edit to undo, and no rulebook edit or accepted proposal")


def plan_undo(change: Change) -> Plan:
    """The plan that takes the change back. Refuses if anything that it touched has been edited since."""
    if hasattr(change, "undone_by"):
        raise Refused("this change has already been undone")
    if not change.can_be_undone:
        raise Refused("only an import, a bulk edit, a rulebook edit or a proposal can be undone")
    edits = defaultdict(list)
    for snapshot in change.snapshots.order_by("pk"):
        edits[snapshot.kind].append(snapshot.edit)
    moves = {change.ruleset: change.moves, **change.other_moves}
    plans: list[Plan] = []
    problems: list[Problem] = []
    for name in KINDS:
        if edits[name] or moves.get(name):
            done = Plan(name, edits[name], moves.get(name, []))
            current = {stored.pk: stored for stored in done.kind.stored()}
            problems += _done_since(done, change, current)
            plans.append(_reverse(done, current))
    refuse_errors(problems)
    if change.old_format and change.old_format != Library.current().format:
        plans.append(Plan(change.ruleset, format=Format(change.old_format)))
    return Plan.together(*plans).linked()


def with_unrecorded_start(snapshots: Iterable[Snapshot]) -> set[int]:
    """The primary keys of those edits that began from a version which the item's previous snapshot does not hold.

    That is the first edit of an item that is older than its history, and one that follows a write outside the store.
    """
    edits = {snapshot.pk: snapshot for snapshot in snapshots if snapshot.before and snapshot.after}
    earlier = Snapshot.objects.filter(kind=OuterRef("kind"), card_pk=OuterRef("card_pk"), pk__lt=OuterRef("pk"))
    previous_pks = dict(Snapshot.objects.filter(pk__in=edits).values_list("pk", Subquery(earlier.values("pk")[:1])))
    previous_by_pk = Snapshot.objects.in_bulk(filter(None, previous_pks.values()))
    unrecorded = set()
    for pk, snapshot in edits.items():
        previous = previous_by_pk.get(previous_pks[pk])
        if not previous or previous.edit.new != snapshot.edit.old:
            unrecorded.add(pk)
    return unrecorded


def plan_restore(snapshot: Snapshot, *, before: bool = False) -> Plan:
    """Brings one item back to this version or, for a deletion and with `before`, to what it was before."""
    version = snapshot.edit.old if before and snapshot.edit.old else snapshot.edit.latest
    return Plan(snapshot.kind, [_onto(KINDS[snapshot.kind].get(version.pk), version, {})]).linked()


def _reverse(done: Plan, current: dict[int, Stored]) -> Plan:
    moves = [(pk, new, old) for pk, old, new in done.moves if pk in current]
    back = {pk: old for pk, _, old in moves}
    return Plan(done.ruleset, [_onto(current.get(edit.latest.pk), edit.old, back) for edit in done.edits], moves)


def _done_since(done: Plan, change: Change, current: dict[int, Stored]) -> Iterator[Problem]:
    since = [edit.latest for edit in done.edits if current.get(edit.latest.pk) != edit.new]
    last = {s.card_pk: s.change for s in versions(done.ruleset, *(stored.pk for stored in since)).order_by("pk")}
    for stored in since:
        yield _edited_since(done.kind, stored, change, last[stored.pk], gone=stored.pk not in current)
    if any(current[pk].position != new for pk, _, new in done.moves if pk in current):
        yield Problem("the cards that it moved have been moved again since")


def _onto(current: Stored | None, version: Stored | None, positions: dict[int, int]) -> Edit:
    """The edit that brings `version` back. A card that still exists keeps its place, and a deleted one gets its own."""
    if current and version:
        version = replace(version, position=positions.get(current.pk, current.position))
    return Edit(current, version)


def _edited_since(kind: Kind, stored: Stored, undone: Change, last: Change, *, gone: bool) -> Problem:
    by = "outside the admin" if last == undone else f"by {who_and_when(last)}"
    message = f"was {'deleted' if gone else 'edited'} since, {by}, and the undo would lose that"
    return Problem(message, owner=kind.owner(stored))
