"""The game's assets folder: finding a card's picture there, and never outside it."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from .library import advice
from .library.design import warning
from .library.problems import Problem

PICTURE_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}


def picture_type(texture_path: str) -> str | None:
    return PICTURE_TYPES.get(os.path.splitext(texture_path)[1].lower())  # noqa: PTH122 - far quicker than a Path


class AssetsFolder:
    """Lists each folder once, so make a new one for each request or run."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self._listings: dict[str, dict[str, str]] = {}

    def spelling(self, texture_path: str) -> str | None:
        """The path as the folder spells it, which may differ in letter case, or None if it is not there."""
        found = ""
        for part in texture_path.split("/"):
            if part not in ("", "."):
                names = self._listing(found)
                if not (name := names.get(part) or names.get(part.casefold())):
                    return None
                found = f"{found}/{name}".lstrip("/")
        return found

    def inside(self, texture_path: str) -> Path | None:
        """Where that path leads, unless it or a link on the way leaves the folder."""
        path = Path(os.path.realpath(self.root / texture_path))
        return path if path.is_relative_to(self.root) else None

    def picture(self, texture_path: str) -> Path | None:
        spelled = self.spelling(texture_path) if picture_type(texture_path) else None
        path = self.inside(spelled) if spelled else None
        return path if path and path.is_file() else None

    def _listing(self, folder: str) -> dict[str, str]:
        if folder not in self._listings:
            try:
                names = [entry.name for entry in (self.root / folder).iterdir()]
            except OSError:
                names = []
            self._listings[folder] = {name.casefold(): name for name in names} | {name: name for name in names}
        return self._listings[folder]


def configured_folder() -> AssetsFolder | None:
    """The folder that `CARDSITE_ASSETS_DIR` names, to be listed afresh. None if that is not set."""
    return AssetsFolder(settings.CARDSITE_ASSETS_DIR) if settings.CARDSITE_ASSETS_DIR else None


def artwork_warnings(folder: AssetsFolder, texture_path: str | None, *, uploaded: bool = False) -> Iterator[Problem]:
    if not texture_path:
        return
    spelled = folder.spelling(texture_path)
    if spelled is None:
        hint = f"; {advice.COPY_UPLOAD()}" if uploaded else ""
        yield warning("artwork", f"{texture_path} is not in the assets folder{hint}", ("texturePath",))
    elif spelled != posixpath.normpath(texture_path):
        message = f"the assets folder spells it {spelled}, and a packaged game minds letter case"
        yield warning("artwork", message, ("texturePath",))
