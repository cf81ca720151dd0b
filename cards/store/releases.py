"""Making, finding and comparing releases."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError

from cards.library.notes import NOTHING, patch_notes
from cards.library.problems import Refused
from cards.library.shapes import SHAPES
from cards.models import Release, ReleaseFile, Stored
from cards.models.release import LATEST, NAME_PATTERN

from .artwork import uploads_by_path
from .exporting import Export, NoCards
from .writing import author_name, locked

#: Each ruleset's cards.
Version = Mapping[str, Sequence[Stored]]


def find_release(name: str) -> Release | None:
    if name == LATEST:
        return Release.objects.first()
    return Release.objects.filter(name=name).first() if re.fullmatch(NAME_PATTERN, name) else None


def release_file(name: str, ruleset: str) -> ReleaseFile:
    if not (release := find_release(name)):
        known = ", ".join(Release.objects.values_list("name", flat=True)[:5])
        raise Refused(f"there is no release named {name}" + (known and f"; the newest are {known}"))
    if not (file := ReleaseFile.objects.filter(release=release, ruleset=ruleset).first()):
        raise Refused(f"release {release} has no {SHAPES[ruleset].label} cards")
    return file


def version_of(release: Release | None) -> Version:
    return {file.ruleset: file.stored() for file in release.files.all()} if release else {}


def notes_between(old: Version, new: Version) -> str:
    sections = []
    for ruleset, shape in SHAPES.items():
        before, after = old.get(ruleset, ()), new.get(ruleset, ())
        old_ids = {stored.pk: stored.card.id for stored in before if stored.pk}
        renamed = {s.card.id: old_ids[s.pk] for s in after if old_ids.get(s.pk, s.card.id) != s.card.id}
        sections.append(patch_notes(shape, [s.card for s in before], [s.card for s in after], renamed))
    return "".join(sections).removesuffix("\n") or NOTHING


@dataclass
class Candidate:
    """What a release made now would hold."""

    release: Release
    files: list[ReleaseFile]

    @classmethod
    def gather(cls) -> "Candidate":
        exports = {}
        for ruleset in SHAPES:
            with suppress(NoCards):
                exports[ruleset] = Export.of_library(ruleset)
        if not exports:
            raise Refused("the library has no cards to release")
        version = {ruleset: export.stored for ruleset, export in exports.items()}
        release = Release(
            notes=notes_between(version_of(Release.objects.first()), version),
            assets=uploads_by_path(stored for cards in version.values() for stored in cards),
        )
        return cls(release, [_freeze(export) for export in exports.values()])

    @property
    def fingerprint(self) -> str:
        contents = ([file.sha256 for file in self.files], self.release.assets, self.release.notes)
        return hashlib.sha256(ascii(contents).encode()).hexdigest()


def make_release(name: str, user: Any = None, *, previewed: str | None = None) -> Release:
    """With `previewed`, a Candidate's fingerprint, it refuses if the library has changed since."""
    with locked():
        candidate = Candidate.gather()
        if previewed not in (None, candidate.fingerprint):
            raise Refused("the cards changed since the preview. Look at it again")
        release = candidate.release
        release.name, release.author = name, author_name(user)
        try:
            release.full_clean()
        except ValidationError as error:
            raise Refused(f"cannot name a release “{name}”: {error.messages[0]}") from error
        release.save()
        for file in candidate.files:
            file.release = release
            file.save()
        return release


def _freeze(export: Export) -> ReleaseFile:
    content = export.content()
    return ReleaseFile(
        ruleset=export.shape.ruleset,
        format=export.format,
        content=content,
        sha256=hashlib.sha256(content).hexdigest(),
        cards=len(export.stored),
        rows=[(stored.pk, stored.artwork) for stored in export.stored],
    )
