"""Making a release."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError

from cards.library.problems import Refused
from cards.library.shapes import SHAPES
from cards.models import Release, ReleaseAttachment, ReleaseFile

from ..artwork import uploads_by_path
from ..exporting import Export, NoCards
from ..fingerprints import fingerprint_of
from ..writing import author_name, locked
from .contents import Contents, freeze_attachments
from .notes import release_notes


@dataclass
class Candidate:
    """What a release made now would hold."""

    release: Release
    files: list[ReleaseFile]
    attachments: list[ReleaseAttachment] = field(default_factory=list)

    @classmethod
    def gather(cls) -> "Candidate":
        exports = {}
        for ruleset in SHAPES:
            with suppress(NoCards):
                exports[ruleset] = Export.of_library(ruleset)
        if not exports:
            raise Refused("the library has no cards to release")
        version = {ruleset: export.stored for ruleset, export in exports.items()}
        files, attachments = [_freeze(export) for export in exports.values()], freeze_attachments(version)
        assets = uploads_by_path(stored for cards in version.values() for stored in cards)
        contents = Contents.of_files(version, files, attachments, assets)
        release = Release(notes=release_notes(Contents.of_release(Release.objects.first()), contents), assets=assets)
        return cls(release, files, attachments)

    @property
    def fingerprint(self) -> str:
        attached = [(file.sha256, file.left_out) for file in self.attachments]
        contents = ([file.sha256 for file in self.files], attached, self.release.assets, self.release.notes)
        return fingerprint_of(contents)


def make_release(name: str, user: Any = None, *, previewed: str | None = None) -> Release:
    """Freezes the library under that name. With `previewed`, a Candidate's fingerprint, refuses if it has changed."""
    with locked():
        candidate = Candidate.gather()
        if previewed not in (None, candidate.fingerprint):
            raise Refused("the library changed since the preview. Look at it again")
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
        for attachment in candidate.attachments:
            attachment.release = release
            attachment.save()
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
