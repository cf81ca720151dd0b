"""Following a card whose id has changed."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.fields.json import KT

from cards.models import KINDS, Change, Snapshot


def _id_changes(ruleset: str) -> QuerySet[Any]:
    """The snapshots in which a card was added, deleted or given another id, with its `old_id` and `new_id`."""
    with_ids = Snapshot.objects.filter(kind=ruleset).annotate(old_id=KT("before__id"), new_id=KT("after__id"))
    return with_ids.filter(Q(before__isnull=True) | Q(after__isnull=True) | ~Q(old_id=F("new_id")))


def id_endings(ruleset: str) -> QuerySet[Any]:
    """The snapshots in which a card gave up its `old_id`, by being deleted or renamed, oldest first."""
    return _id_changes(ruleset).filter(before__isnull=False).order_by("pk")


def last_holders(ruleset: str) -> dict[str, int]:
    """For each id that a card has given up, the primary key of the last card to do so."""
    return dict(id_endings(ruleset).values_list("old_id", "card_pk"))


def renamed_since(ruleset: str, when: datetime) -> dict[str, str]:
    """The present id of each card that had another id at `when`, by that old id.

    Look an id up once, never again with the answer: chains are already followed, and two cards may have swapped ids.
    Cards that are deleted now, or did not exist then, are left out. `ruleset` may name another kind of content that
    has ids, such as "encounter".
    """
    # With a join or an ordering here, SQLite reads the JSON of every snapshot ever made.
    recent = _id_changes(ruleset).filter(change__in=Change.objects.filter(created_at__gt=when)).order_by()
    # Newest first, so each card ends up with the id that it had before its earliest change.
    newest_first = sorted(recent.values_list("pk", "card_pk", "old_id"), reverse=True)
    earliest = {card_pk: old_id for _, card_pk, old_id in newest_first}
    ids_then = {pk: old_id for pk, old_id in earliest.items() if old_id}
    kind = KINDS[ruleset]
    assert kind.id_column
    ids_now = kind.rows(ids_then).values_list("pk", kind.id_column)
    return {ids_then[pk]: present for pk, present in ids_now if present != ids_then[pk]}


def present_id(old_id: str, renamed: Mapping[str, str]) -> str | None:
    """The id to look a card up by today, or None if the card is gone and a renamed one has taken its id."""
    if old_id in renamed:
        return renamed[old_id]
    return None if old_id in renamed.values() else old_id
