"""The library as it was at some moment, worked out from its history."""

from dataclasses import replace
from datetime import datetime

from django.db.models import Min

from cards.library.rulebook.files import FILENAME as RULEBOOK_FILE
from cards.models import KINDS, MODELS, Change, Library, Snapshot, Stored
from cards.models.library import rulebook_of
from cards.models.rulebook import RULEBOOK

from .privacy import public_cards
from .reading import rank_of
from .releases import Contents
from .releases.rulebook import frozen_rulebook


def stored_at(kind_name: str, moment: datetime) -> list[Stored]:
    """Each item as the first change since `moment` found it, in the order of that time."""
    items: dict[int, Stored | None] = {stored.pk: stored for stored in KINDS[kind_name].stored()}
    places = {pk: stored.position for pk, stored in items.items() if stored}
    since = Snapshot.objects.filter(kind=kind_name, change__created_at__gte=moment)
    firsts = since.order_by().values("card_pk").annotate(first=Min("pk")).values("first")
    for snapshot in Snapshot.objects.filter(pk__in=firsts).iterator():
        items[snapshot.card_pk] = snapshot.edit.old
        places.setdefault(snapshot.card_pk, snapshot.position)
    for change in Change.objects.filter(created_at__gte=moment).order_by("-pk").iterator():
        moves = change.moves if change.ruleset == kind_name else change.other_moves.get(kind_name, ())
        places.update((pk, old) for pk, old, _ in moves)
    return sorted((replace(stored, position=places[pk]) for pk, stored in items.items() if stored), key=rank_of)


def contents_at(moment: datetime) -> Contents:
    """The cards and the rulebook that a release made then would have held."""
    switch = Change.objects.filter(created_at__gte=moment).exclude(old_format="").order_by("pk").first()
    format = switch.old_format if switch else Library.current().format
    [rules] = stored_at(RULEBOOK, moment)
    rulebook = rulebook_of(format, rules.card.own_rules)
    cards = {}
    for ruleset in MODELS:
        published = [stored for stored in stored_at(ruleset, moment) if not stored.draft]
        cards[ruleset] = public_cards(published, rulebook)
    file = frozen_rulebook(rulebook)
    return Contents(cards, format, {RULEBOOK_FILE: file} if file else {})
