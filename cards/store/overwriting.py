"""Whose work an import would overwrite."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Max, Q, QuerySet, TextField, Value
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from django.db.models.functions import Cast, Coalesce

from cards.library.diff import Difference, flatten
from cards.library.shapes import Definition, to_json
from cards.models import MODELS, Change, Edit, Snapshot, Source
from cards.models.history import SHIPPED
from cards.models.rows import integers

from .bylines import who_and_when
from .plan import Plan
from .renames import id_endings

_BY_HAND = (Source.ADMIN, Source.BULK, Source.RESTORE, Source.PROPOSAL)
#: A change that was undone cancels out with its undo.
_STANDING = Q(change__undone_by=None, change__undoes=None)
#: Where a snapshot keeps what `Edit.differences` calls by another name.
_KEYS = {"status": "draft", "picture": "artwork"}


@dataclass(frozen=True)
class Overwritten:
    card_id: str
    what: str
    change: Change

    @property
    def in_admin(self) -> bool:
        return self.change.source in _BY_HAND

    def __str__(self) -> str:
        if self.in_admin:
            how = "edited"
        elif self.change.merged:
            how = "merged in"
        else:
            how = "changed"
        return f"{self.card_id}: {self.what} ({how} by {who_and_when(self.change)})"


def overwritten_edits(plan: Plan, base: Sequence[Definition] | None = None) -> Iterator[Overwritten]:
    """What a plan takes back: values that it replaces, cards that it removes, and deletions and new ids.

    Work done in the admin always counts. Given the `base` that the file was last in step with, so does all else that
    the library has gained since. Without one, so does what came in by a merge.
    """
    history = Snapshot.objects.filter(_STANDING, kind=plan.ruleset)
    if base is None:
        work = history.filter(Q(change__source__in=_BY_HAND) | Q(change__merged=True))
    else:
        work = history.exclude(change__source__in=(*SHIPPED, Source.SETUP))
    known = None if base is None else {card.id: card for card in base}
    yield from _replaced([edit for edit in plan.edits if edit.old], history, work, known)
    yield from _brought_back(plan, work, known)


def _replaced(
    edits: Sequence[Edit], history: QuerySet[Snapshot], work: QuerySet[Snapshot], known: Mapping[str, Definition] | None
) -> Iterator[Overwritten]:
    among = work.filter(card_pk__in=integers(edit.latest.pk for edit in edits))
    worked_on = set(among.order_by().values_list("card_pk", flat=True).distinct())
    differing = [(edit, edit.differences) for edit in edits if edit.latest.pk in worked_on]
    pks_by_field = defaultdict(list)
    for edit, differences in differing:
        for difference in differences:
            pks_by_field[difference.field].append(edit.latest.pk)
    last_set = {field: _last_to_set(field, pks, history) for field, pks in pks_by_field.items()}
    changes = _changes_of([pk for by_card in last_set.values() for pk in by_card.values()], work)

    for edit, differences in differing:
        assert edit.old
        was = known.get(edit.old.card.id) if known else None
        in_file = flatten(to_json(was)) if was else {}
        lost: list[tuple[Difference, Change]] = []
        for difference in differences:
            snapshot_pk = last_set[difference.field].get(edit.old.pk, 0)
            change = changes.get(snapshot_pk)
            file_had_it = bool(was) and in_file.get(difference.field) == difference.before
            if change and (change.source in _BY_HAND or not file_had_it):
                lost.append((difference, change))
        if edit.new:
            yield from (Overwritten(edit.new.card.id, str(difference), change) for difference, change in lost)
        elif lost:
            yield Overwritten(edit.old.card.id, "removed", max((change for _, change in lost), key=lambda c: c.pk))


def _last_to_set(field: str, pks: Collection[int], history: QuerySet[Snapshot]) -> dict[int, int]:
    """By card, the key of the latest snapshot that changed this field. The database looks, so none is loaded."""
    *outer, key = _KEYS.get(field, field).split(".")

    def value(side: str) -> Any:
        holder: Any = F(side)
        for step in outer:
            holder = KeyTransform(step, holder)
        return Coalesce(Cast(KeyTextTransform(key, holder), TextField()), Value(""), output_field=TextField())

    changed = history.filter(card_pk__in=integers(pks)).alias(old=value("before")).exclude(old=value("after"))
    return dict(changed.order_by().values_list("card_pk").annotate(last=Max("pk")))


def _brought_back(
    plan: Plan, work: QuerySet[Snapshot], known: Mapping[str, Definition] | None
) -> Iterator[Overwritten]:
    """The cards that a plan adds under an id that somebody had deleted or changed."""
    if not (added := {edit.latest.card.id for edit in plan.edits if not edit.old}):
        return
    endings = id_endings(plan.ruleset).filter(_STANDING)
    rows = endings.values_list("old_id", "pk", "card_pk").iterator()
    last = {card_id: (pk, card_pk) for card_id, pk, card_pk in rows if card_id in added}
    changes = _changes_of([pk for pk, _ in last.values()], work)
    ids_now = dict(MODELS[plan.ruleset].objects.among(pk for _, pk in last.values()).values_list("pk", "game_id"))
    for card_id, (pk, card_pk) in last.items():
        change = changes.get(pk)
        if change and (change.source in _BY_HAND or known is None or card_id in known):
            fate = f"its id was changed to {ids_now[card_pk]}" if card_pk in ids_now else "it was deleted"
            yield Overwritten(card_id, f"added again, although {fate}", change)


def _changes_of(snapshot_pks: Collection[int], work: QuerySet[Snapshot]) -> dict[int, Change]:
    """The change of each of these snapshots that is among `work`."""
    change_pks = dict(work.filter(pk__in=integers(snapshot_pks)).values_list("pk", "change_id"))
    found = Change.objects.filter(pk__in=integers(set(change_pks.values()))).defer("moves", "other_moves").in_bulk()
    return {pk: found[change_pk] for pk, change_pk in change_pks.items()}
