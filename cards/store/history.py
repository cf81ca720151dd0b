"""Reading history, and planning the ways back: undoing a change and restoring a version."""

from dataclasses import replace

from django.db.models import QuerySet

from cards.library import Format
from cards.library.problems import Problem, Refused, refuse_errors
from cards.models import MODELS, Change, Edit, Library, Snapshot, Stored
from cards.models.history import BATCHES
from cards.models.rows import integers

from .bylines import when as when
from .bylines import who_and_when as who_and_when
from .overwriting import Overwritten as Overwritten
from .overwriting import overwritten_edits as overwritten_edits
from .plan import Plan


def versions(ruleset: str, *pks: int) -> QuerySet[Snapshot]:
    """These cards' snapshots, newest first."""
    return Snapshot.objects.filter(change__ruleset=ruleset, card_pk__in=integers(pks)).select_related("change")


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
