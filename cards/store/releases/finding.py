"""Looking up a release, and its files, by name."""

import re

from cards.library.problems import Refused
from cards.library.shapes import SHAPES
from cards.models import Release, ReleaseAttachment, ReleaseFile
from cards.models.release import LATEST, NAME_PATTERN


def find_release(name: str) -> Release | None:
    if name == LATEST:
        return Release.objects.first()
    return Release.objects.filter(name=name).first() if re.fullmatch(NAME_PATTERN, name) else None


def require_release(name: str) -> Release:
    if not (release := find_release(name)):
        known = ", ".join(Release.objects.values_list("name", flat=True)[:5])
        message = f"there is no release named {name}"
        if known:
            message += f"; the newest are {known}"
        raise Refused(message)
    return release


def release_file(name: str, ruleset: str) -> ReleaseFile:
    release = require_release(name)
    if not (file := ReleaseFile.objects.filter(release=release, ruleset=ruleset).first()):
        raise Refused(f"release {release} has no {SHAPES[ruleset].label} cards")
    return file


def release_attachment(name: str, filename: str) -> ReleaseAttachment:
    release = require_release(name)
    if not (file := ReleaseAttachment.objects.filter(release=release, name=filename).first()):
        raise Refused(f"release {release} has no {filename}")
    return file
