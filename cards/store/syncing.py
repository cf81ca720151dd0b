"""Remembers what each file held when we last read or wrote it, and so tells whose edits an export would overwrite."""

import gzip
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from django.db.models import QuerySet

from cards.library.diff import differences
from cards.library.problems import Problem, printable
from cards.library.shapes import SHAPES, Definition, to_json
from cards.models import Change, SyncedFile

from .importing import reordered

#: Versions that are kept of each path: for undoing imports, and for merging a download that is not the latest.
KEPT = 10


def _key(path: Path | str) -> str:
    """A path on this machine, or the description of an upload or download."""
    return printable(os.path.normcase(os.path.realpath(path)) if isinstance(path, Path) else path)


def bases(ruleset: str) -> QuerySet[SyncedFile]:
    """Newest first."""
    return SyncedFile.objects.filter(ruleset=ruleset, change__undone_by=None)


def _base(path: Path | str, ruleset: str) -> SyncedFile | None:
    return bases(ruleset).filter(path=_key(path)).first()


def remember(path: Path | str, ruleset: str, cards: Sequence[Definition], imported: Change | None = None) -> None:
    content = gzip.compress(json.dumps([to_json(card) for card in cards]).encode(), compresslevel=1, mtime=0)
    last = _base(path, ruleset)
    if not last or bytes(last.content) != content:
        SyncedFile.objects.create(path=_key(path), ruleset=ruleset, content=content, change=imported)
        oldest = SyncedFile.objects.filter(path=_key(path), ruleset=ruleset).values("pk")[KEPT:]
        SyncedFile.objects.filter(pk__in=oldest).delete()


def recall(path: Path, ruleset: str) -> list[Definition] | None:
    synced = _base(path, ruleset)
    return synced_cards(synced) if synced else None


def synced_cards(synced: SyncedFile) -> list[Definition]:
    return list(map(SHAPES[synced.ruleset].from_json, json.loads(gzip.decompress(synced.content))))


def foreign_edits(
    file: Sequence[Definition], base: Sequence[Definition], ours: Sequence[Definition], *, ordered: bool
) -> Iterator[Problem]:
    """What was done to the file since `base` that our cards lack."""
    theirs, old, new = ({card.id: card for card in cards} for cards in (file, base, ours))
    for card_id in theirs | old:
        sides = [side.get(card_id) for side in (theirs, old, new)]
        card, was, mine = sides
        if card in (was, mine):
            continue
        if card and mine:
            unshared = {found.field for found in differences(to_json(mine), to_json(card))}
            edits = [str(d) for d in differences(to_json(was or mine), to_json(card)) if d.field in unshared]
            what = edits and f"was changed in the file: {', '.join(edits)}"
        else:
            what = "is in the file, but not among the cards to export" if card else "was removed from the file"
        if what:
            yield Problem(str(what), owner=f"card {card_id}")
    if ordered and reordered([*theirs], [*old]) and reordered([*theirs], [*new]):
        yield Problem("the cards were put in another order in the file")
