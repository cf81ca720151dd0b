"""Remembers what each file held when we last read or wrote it, and so tells whose edits an export would overwrite."""

import gzip
import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from cards.library.diff import differences
from cards.library.matching import match, reordered, reordered_in_file
from cards.library.problems import Problem, printable
from cards.library.shapes import SHAPES, Definition, to_json
from cards.library.team import TeamValues
from cards.models import KINDS, Change, SyncedFile

from .bases import Base

#: Versions that are kept of each path: for undoing imports, and for merging a download that is not the latest.
KEPT = 10


def _key(path: Path | str) -> str:
    """A path on this machine, or the description of an upload or download."""
    return printable(os.path.normcase(os.path.realpath(path)) if isinstance(path, Path) else path)


def bases(ruleset: str) -> QuerySet[SyncedFile]:
    """The remembered files that a merge can start from, newest first. One whose import was undone cannot."""
    return SyncedFile.objects.filter(ruleset=ruleset, change__undone_by=None).defer("content", "card_pks")


def _base(path: Path | str, ruleset: str) -> SyncedFile | None:
    return bases(ruleset).filter(path=_key(path)).first()


def _spelled(cards: Sequence[Definition], team: TeamValues | None) -> bytes:
    listed = [to_json(card) for card in cards]
    return json.dumps({"cards": listed, "team": team} if team else listed).encode()


def digest_of(cards: Sequence[Definition], team: TeamValues | None = None) -> str:
    """The name under which these cards are remembered, which an exported workbook carries."""
    return hashlib.sha256(_spelled(cards, team)).hexdigest()


def remember(
    path: Path | str,
    ruleset: str,
    cards: Sequence[Definition],
    imported: Change | None = None,
    *,
    pks: Sequence[int] | None = None,
    downloaded_by: Any = None,
    team: TeamValues | None = None,
) -> None:
    """Keeps these cards as what the file holds, and so as the base of its next merge.

    `pks` are the cards' keys in the library. By default they are those of the cards that have these ids now.
    """
    if pks is None:
        pks_by_id = KINDS[ruleset].pks_by_id()
        pks = [pks_by_id.get(card.id, 0) for card in cards]
    spelled = _spelled(cards, team)
    digest, last = hashlib.sha256(spelled).hexdigest(), _base(path, ruleset)
    if last and last.digest == digest and last.card_pks == list(pks):
        return
    SyncedFile.objects.create(
        path=_key(path),
        ruleset=ruleset,
        content=gzip.compress(spelled, compresslevel=1, mtime=0),
        digest=digest,
        card_pks=list(pks),
        change=imported,
        downloaded_by=downloaded_by,
    )
    oldest = SyncedFile.objects.filter(path=_key(path), ruleset=ruleset).values("pk")[KEPT:]
    SyncedFile.objects.filter(pk__in=oldest).delete()


def named(digest: str, ruleset: str, user: Any = None) -> SyncedFile | None:
    """The export that a workbook names as its base: this user's own download of it, if there is one."""
    if not digest:
        return None
    exports = bases(ruleset).filter(digest=digest, change=None)
    return (exports.filter(downloaded_by=user).first() if user else None) or exports.first()


def find_base(path: Path | None, ruleset: str, digest: str = "") -> Base | None:
    """What the file at `path` started from: the export that it names, unless the path was imported since."""
    export = named(digest, ruleset)
    last = _base(path, ruleset) if path else None
    if not export:
        return base_of(last) if last else None
    if last and last.change_id and last.pk > export.pk:
        return base_of(last)
    return base_of(export)


def base_of(synced: SyncedFile) -> Base:
    content = json.loads(gzip.decompress(synced.content))
    if isinstance(content, dict):
        listed, team = content["cards"], content["team"]
    else:
        listed, team = content, {}
    return Base(list(map(SHAPES[synced.ruleset].from_json, listed)), synced.card_pks, synced.synced_at, team)


def recall(path: Path, ruleset: str) -> list[Definition] | None:
    synced = _base(path, ruleset)
    return synced_cards(synced) if synced else None


def synced_cards(synced: SyncedFile) -> list[Definition]:
    return list(base_of(synced).cards)


def foreign_edits(
    file: Sequence[Definition],
    base: Sequence[Definition],
    ours: Sequence[Definition],
    *,
    ordered: bool,
    renamed: Mapping[str, str] | None = None,
) -> Iterator[Problem]:
    """What was done to the file since `base` that our cards lack. `renamed` has our new ids for the base's cards."""
    matched = match(base, ours, file, renamed or {})
    for found in matched:
        if found.file in (found.base, found.library):
            continue
        if found.file and found.library:
            theirs, mine, was = map(to_json, (found.file, found.library, found.base or found.library))
            unshared = {difference.field for difference in differences(mine, theirs)}
            edits = [str(difference) for difference in differences(was, theirs) if difference.field in unshared]
            what = f"was changed in the file: {', '.join(edits)}" if edits else ""
        elif found.file:
            what = "is in the file, but not among the cards to export"
        else:
            what = "was removed from the file"
        if what:
            yield Problem(what, owner=f"card {found.id}")
    our_ids_in_file = [found.library.id for found in matched if found.library and found.file]
    if ordered and reordered_in_file(base, matched) and reordered(our_ids_in_file, [card.id for card in ours]):
        yield Problem("the cards were put in another order in the file")
