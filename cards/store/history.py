"""Reading history, and planning the ways back: undoing a change and restoring a version."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.utils import timezone

from cards.library import Format
from cards.library.problems import Problem, Refused, refuse_errors
from cards.models import MODELS, Change, Edit, Library, Snapshot, Source, Stored
from cards.models.history import BATCHES
from cards.models.rows import integers

from .plan import Plan

_BY_HAND = (Source.ADMIN, Source.BULK, Source.RESTORE)


def versions(ruleset: str, *pks: int) -> QuerySet[Snapshot]:
    """These cards' snapshots, newest first."""
    return Snapshot.objects.filter(change__ruleset=ruleset, card_pk__in=integers(pks)).select_related("change")


def when(change: Change) -> str:
    return f"{timezone.localtime(change.created_at):%Y-%m-%d %H:%M %Z}"


def who_and_when(change: Change) -> str:
    return f"{change.author}, {when(change)}"


@dataclass(frozen=True)
class Overwritten:
    card_id: str
    what: str
    change: Change

    def __str__(self) -> str:
        return f"{self.card_id}: {self.what} (edited by {who_and_when(self.change)})"


def overwritten_edits(plan: Plan) -> Iterator[Overwritten]:
    """The values that a plan replaces and that were last set in the admin."""
    edits = {edit.latest.pk: edit for edit in plan.edits if edit.old}
    by_hand = versions(plan.ruleset, *edits).filter(change__source__in=_BY_HAND).values_list("card_pk", flat=True)
    history = defaultdict(list)
    for snapshot in versions(plan.ruleset, *set(by_hand)):
        history[snapshot.card_pk].append(snapshot)
    for pk, snapshots in history.items():
        edit = edits[pk]
        last_set = {found.field: s.change for s in reversed(snapshots) for found in s.edit.differences}
        lost = [
            (d, last_set[d.field])
            for d in edit.differences
            if d.field in last_set and last_set[d.field].source in _BY_HAND
        ]
        if edit.new:
            yield from (Overwritten(edit.latest.card.id, str(difference), change) for difference, change in lost)
        elif lost:
            yield Overwritten(edit.latest.card.id, "removed", lost[0][1])


def latest_batch() -> Change:
    if change := Change.objects.filter(source__in=BATCHES, undone_by=None).first():
        return change
    raise Refused("there is no import or bulk edit to undo")


def plan_undo(change: Change) -> Plan:
    """Refuses if any card that the change touched has been edited since."""
    if not change.can_be_undone:
        raise Refused("only an import or a bulk edit can be undone, and only once")
    current = {stored.pk: stored for stored in MODELS[change.ruleset].objects.stored()}
    edits = [snapshot.edit for snapshot in change.snapshots.order_by("pk")]
    since = [edit for edit in edits if current.get(edit.latest.pk) != edit.new]
    last = {s.card_pk: s.change for s in versions(change.ruleset, *(e.latest.pk for e in since)).order_by("pk")}
    problems = [_edited_since(edit, change, last[edit.latest.pk], gone=edit.latest.pk not in current) for edit in since]
    moves = [(pk, new, old) for pk, old, new in change.moves if pk in current]
    if any(current[pk].position != now for pk, now, _ in moves):
        problems.append(Problem("the cards that it moved have been moved again since"))
    refuse_errors(problems)
    back = {pk: old for pk, _, old in moves}
    plan = Plan(change.ruleset, [_onto(current.get(edit.latest.pk), edit.old, back) for edit in edits], moves)
    if change.old_format and change.old_format != Library.current().format:
        plan.format = Format(change.old_format)
    return plan


def plan_restore(snapshot: Snapshot) -> Plan:
    """Brings one card back to this version or, for a deletion, to what it was before."""
    ruleset, version = snapshot.change.ruleset, snapshot.edit.latest
    current = next(iter(MODELS[ruleset].objects.filter(pk=version.pk).stored()), None)
    return Plan(ruleset, [_onto(current, version, {})] if current != version else [])


def _onto(current: Stored | None, version: Stored | None, positions: dict[int, int]) -> Edit:
    """A card that still exists keeps its place. A deleted one returns to its old place."""
    if current and version:
        version = replace(version, position=positions.get(current.pk, current.position))
    return Edit(current, version)


def _edited_since(edit: Edit, undone: Change, last: Change, *, gone: bool) -> Problem:
    by = "outside the admin" if last == undone else f"by {who_and_when(last)}"
    message = f"was {'deleted' if gone else 'edited'} since, {by}, and the undo would lose that"
    return Problem(message, owner=f"card {edit.latest.card.id}")
