"""Making, finding and comparing releases."""

from .contents import ATTACHMENTS, Attachment, Contents, Version, register, version_of
from .finding import find_release, release_attachment, release_file, require_release
from .making import Candidate, make_release
from .notes import notes_between, release_notes

__all__ = [
    "ATTACHMENTS",
    "Attachment",
    "Candidate",
    "Contents",
    "Version",
    "find_release",
    "make_release",
    "notes_between",
    "register",
    "release_attachment",
    "release_file",
    "release_notes",
    "require_release",
    "version_of",
]
