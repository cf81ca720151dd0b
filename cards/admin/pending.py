"""Keeps an uploaded file between an import's preview and its confirmation."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.core import signing
from django.core.files.uploadedfile import UploadedFile

from cards.disk.sweeping import remove_older_than
from cards.files import write_atomically
from cards.library.decoding import read_stream
from cards.library.problems import Refused

_KEPT_SECONDS = 24 * 3600


def _folder() -> Path:
    return Path(settings.CARDSITE_HOME / "pending")


def keep(upload: UploadedFile) -> str:
    """Returns a ticket for `fetch`."""
    data = read_stream(upload)
    digest = hashlib.sha256(data).hexdigest()
    write_atomically(_folder() / digest, data)
    remove_older_than(_KEPT_SECONDS, _folder().glob("[!.]*"))
    return signing.dumps([upload.name, digest], salt=__name__)


def fetch(ticket: str) -> tuple[str, bytes]:
    """The file's name and content."""
    try:
        name, digest = signing.loads(ticket, salt=__name__)
        return name, (_folder() / digest).read_bytes()
    except (signing.BadSignature, FileNotFoundError) as error:
        raise Refused("the uploaded file has expired: choose it again") from error
