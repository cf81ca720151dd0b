"""Keeping a plan as a proposal, and changing what a proposal holds."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from django.utils import timezone

from cards.library.merge import Merger
from cards.library.problems import Refused, listing, printable
from cards.models import KINDS, Change, Edit, Proposal, ProposedEdit, Source, Stored
from cards.models.history import renames_to_json

from ..plan import Plan
from ..references import following_renames
from ..writing import author_name, locked
from .deciding import comment, still_open
from .merging import Item, merge, merged_versions


def propose(
    plan: Plan,
    user: Any = None,
    source: str = Source.SCRIPT,
    note: str = "",
    reason: str = "",
    *,
    into: Proposal | None = None,
    undoes: Change | None = None,
) -> Proposal:
    """Keeps the plan as a new proposal, or adds it to the open one `into`. The library stays as it is.

    It is refused if it changes nothing, or could not be applied.
    """
    if not plan:
        raise Refused("there is nothing to propose, since nothing would change")
    with still_open(into) if into else locked():
        following_renames(Plan.together(plan)).check()
        if into:
            _add(into, plan, user, reason)
            return into
        proposal = Proposal.objects.create(
            user=user,
            author=author_name(user),
            source=source,
            note=printable(note),
            reason=printable(reason),
            summary=plan.headline,
            undoes=undoes,
            orders=_orders(plan),
            format=plan.format or "",
            renames=renames_to_json(plan.renames),
        )
        now = timezone.now()
        rows = (_row(proposal, part.ruleset, edit, now) for part in plan.parts for edit in part.edits)
        ProposedEdit.objects.bulk_create(rows, batch_size=500)
    return proposal


def revise(proposal: Proposal, item: Item, version: Stored, user: Any, reason: str = "") -> None:
    """Replaces what the proposal makes of one item. `item` must have been read under the same lock."""
    with still_open(proposal):
        differences = Edit(item.edit.new, version).differences
        _rewrite(item, version)
        _note(proposal, user, f"changed {item.row}: {', '.join(listing(differences, 10))}", reason)


def drop(proposal: Proposal, row_pk: int, user: Any) -> None:
    """Takes one edit out. What it held stays in the comments."""
    with still_open(proposal):
        if not (row := proposal.edits.filter(pk=row_pk).first()):
            raise Refused("that is no longer in the proposal")
        if proposal.edits.count() == 1:
            raise Refused("that is all that the proposal holds: withdraw it instead")
        differences = "\n".join(map(str, row.edit.differences))
        row.delete()
        _note(proposal, user, f"took {row} out", differences)


def _add(proposal: Proposal, plan: Plan, user: Any, reason: str) -> None:
    """Adds the plan to the proposal. Where both change a field the plan wins, and a comment keeps what it replaced."""
    if plan.renames or proposal.renames:
        raise Refused("a rename in the rulebook needs a proposal of its own")
    orders = _orders(plan)
    if orders.keys() & proposal.orders.keys():
        raise Refused(f"proposal {proposal.pk} already changes the order of these cards: make a new one")
    held = {_identity(item.row.kind, item.live or item.proposed.latest): item for item in merge(proposal).items}
    now = timezone.now()
    rows = []
    replaced: list[str] = []
    for kind, edit in ((part.kind, edit) for part in plan.parts for edit in part.edits):
        if not (item := held.get(_identity(kind.name, edit.latest))):
            rows.append(_row(proposal, kind.name, edit, now))
            continue
        merger = Merger(prefer="file")
        version = merged_versions(kind, merger, edit.old, item.edit.new, edit.new) if edit.old else edit.new
        if merger.conflicts or not edit.old:
            replaced += (f"{item.row}: {found}" for found in Edit(item.edit.new, version).differences)
        _rewrite(item, version)
    ProposedEdit.objects.bulk_create(rows, batch_size=500)
    proposal.orders |= orders
    proposal.format = plan.format or proposal.format
    proposal.reason = proposal.reason or printable(reason)
    _note(proposal, user, f"added to it: {plan.headline}", "\n".join([reason, *listing(replaced)]))


def _identity(kind: str, stored: Stored) -> tuple[str, int | str]:
    return kind, stored.pk or stored.card.id


def _rewrite(item: Item, version: Stored | None) -> None:
    """Saves `version` as what the proposal makes of the item, based on the library's present version.

    An item with a conflict keeps its old base, so that the conflict is still asked about.
    """
    base = item.proposed.old if item.conflicts else item.edit.old
    if not (base or version):
        item.row.delete()
        return
    known = base or item.proposed.latest
    edit = Edit(base, version and replace(version, pk=known.pk, position=known.position))
    row = _row(item.row.proposal, item.row.kind, edit, timezone.now())
    row.pk = item.row.pk
    row.save()
    item.row = row


def _note(proposal: Proposal, user: Any, action: str, text: str) -> None:
    """Records that the proposal's edits have changed."""
    plans = (Plan(row.kind, [row.edit]) for row in proposal.edits.all())
    proposal.summary, proposal.updated_at = Plan.together(*plans).headline, timezone.now()
    proposal.undoes = None
    proposal.save()
    comment(proposal, user, text, action=action)


def _row(proposal: Proposal, kind: str, edit: Edit, now: datetime) -> ProposedEdit:
    before, after = edit.to_json()
    return ProposedEdit(
        proposal=proposal,
        kind=kind,
        item_pk=edit.latest.pk,
        position=edit.latest.position,
        before=before,
        after=after,
        written_at=now,
    )


def _orders(plan: Plan) -> dict[str, list[list[int | str]]]:
    """The order before and after, for each ruleset in which the plan moves cards."""
    orders = {}
    for part in plan.parts:
        if not part.moves:
            continue
        places: dict[int | str, int] = dict(KINDS[part.ruleset].rows().values_list("pk", "position"))
        before = list(places)
        places |= {pk: new for pk, _, new in part.moves}
        places |= {edit.latest.pk or edit.latest.card.id: edit.latest.position for edit in part.added}
        orders[part.ruleset] = [before, sorted(places, key=places.__getitem__)]
    return orders
