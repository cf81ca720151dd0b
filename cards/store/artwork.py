"""How uploaded art reaches the game: into its assets folder, or in a zip."""

import hashlib
import io
import posixpath
import zipfile
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from django.core.exceptions import ValidationError

from cards.assets import AssetsFolder, picture_type
from cards.files import write_atomically
from cards.library.problems import Problem, refuse_errors
from cards.models import Artwork, ReleaseFile, Stored

_FOREIGN = Problem("somebody else's picture is there; --force replaces it")


def uploads_by_path(cards: Iterable[Stored]) -> dict[str, str]:
    """The SHA-256 of the picture that belongs at each texture path. Refuses art that has no place of its own.

    An upload that the game would not show as it is stands as a converted copy, which is stored beside it.
    """
    fitted, problems = {}, []
    for path, stored in _owners(cards).items():
        try:
            fitted[path] = Artwork.objects.get(pk=stored.artwork).for_game(str(picture_type(path)))
        except ValidationError:
            problems.append(Problem("its picture cannot be read: upload it again", owner=f"card {stored.card.id}"))
    refuse_errors(problems)
    return fitted


def released_uploads(file: ReleaseFile) -> dict[str, str]:
    """The SHA-256 of the picture at each of this file's texture paths, exactly as its release froze them."""
    return {path: file.release.assets[path] for path in _owners(file.stored())}


def _owners(cards: Iterable[Stored]) -> dict[str, Stored]:
    """The first card with an upload at each texture path."""
    owners: dict[str, Stored] = {}
    problems = []
    for stored in cards:
        if not stored.artwork:
            continue
        path = posixpath.normpath(stored.card.texture_path or "")
        first = owners.setdefault(path, stored)
        if not picture_type(path):
            fault = "must end in .png or .jpg to take the uploaded art"
        elif first.artwork != stored.artwork:
            fault = f"is also that of {first.card.id}, whose art differs"
        else:
            continue
        problems.append(Problem(fault, ("texturePath",), owner=f"card {stored.card.id}"))
    refuse_errors(problems)
    return owners


def _content(sha256: str) -> bytes:
    return bytes(Artwork.objects.get(pk=sha256).content)


def _digest_of(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def _is_foreign(sha256: str | None) -> bool:
    return sha256 is not None and not Artwork.objects.filter(pk=sha256).exists()


def _refuse_if_foreign(path: Path) -> None:
    if _is_foreign(_digest_of(path)):
        refuse_errors([_FOREIGN.of(str(path))])


def copies_needed(uploads: Mapping[str, str], root: Path, *, force: bool) -> dict[Path, str]:
    """The pictures that the folder lacks. Unless forced, refuses to replace one that was never uploaded here."""
    folder, needed, problems = AssetsFolder(root), {}, []
    for name, sha256 in uploads.items():
        if not (path := folder.inside(name)):
            problems.append(Problem(f"a link on the way leads out of {root}", owner=name))
            continue
        there = _digest_of(path)
        if not force and _is_foreign(there):
            problems.append(_FOREIGN.of(str(root / name)))
        elif there != sha256:
            needed[path] = sha256
    refuse_errors(problems)
    return needed


def copy_uploads(copies: Mapping[Path, str], *, force: bool = True) -> None:
    """Writes each upload to its path. Unless forced, refuses if somebody has just put a picture of their own there."""
    for path, sha256 in copies.items():
        write_atomically(path, _content(sha256), last_check=None if force else partial(_refuse_if_foreign, path))


def zip_of(uploads: Mapping[str, str], files: Mapping[str, bytes]) -> bytes:
    """The same bytes for the same content on any machine: nothing is compressed, and every date is 1980."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name in sorted({*uploads, *files}):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, files[name] if name in files else _content(uploads[name]))
    return out.getvalue()
