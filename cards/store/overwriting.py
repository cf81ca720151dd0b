"""Which edits made in the admin an import would overwrite."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from cards.models import Change, Snapshot, Source
from cards.models.rows import integers

from .bylines import who_and_when
from .plan import Plan

_BY_HAND = (Source.ADMIN, Source.BULK, Source.RESTORE)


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
    versions = Snapshot.objects.filter(kind=plan.ruleset).select_related("change")
    by_hand = versions.filter(card_pk__in=integers(edits), change__source__in=_BY_HAND).values_list(
        "card_pk", flat=True
    )
    history = defaultdict(list)
    for snapshot in versions.filter(card_pk__in=integers(set(by_hand))):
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
