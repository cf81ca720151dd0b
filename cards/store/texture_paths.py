"""Cards that share a texture path."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy

from cards.library.design import warning
from cards.library.groups import Groups, Rank
from cards.library.problems import Problem
from cards.models import Stored

from .reading import rank_of


class TexturePaths:
    """Finds the cards that share a path but not an upload: the game would show one of them the other's picture."""

    def __init__(self, cards: Iterable[Stored] = ()) -> None:
        self._users = Groups[str, Stored]().changed((), _by_path(cards))
        self._by_upload: dict[str, list[list[Stored]]] = {}

    def changed(self, removed: Iterable[Stored], added: Iterable[Stored]) -> "TexturePaths":
        """The paths without some cards and with others. These stay as they are."""
        paths = copy(self)
        paths._users = self._users.changed(((path, rank) for path, rank, _ in _by_path(removed)), _by_path(added))
        paths._by_upload = {}
        return paths

    def affected(self, earlier: "TexturePaths", changed: Iterable[Stored]) -> Iterator[Stored]:
        """The cards whose path has come into dispute, or out of it, as these cards changed."""
        for path in {path for path, _, _ in _by_path(changed)}:
            if (len(self._uploads(path)) > 1) != (len(earlier._uploads(path)) > 1):
                yield from self._users.members(path).values()

    def warnings(self, stored: Stored, own_pk: int | None) -> Iterator[Problem]:
        if not stored.card.texture_path:
            return
        groups = self._uploads(posixpath.normpath(stored.card.texture_path))
        others = (other for group in groups if group[0].artwork != stored.artwork for other in group)
        if other := next((other.card for other in others if other.pk != own_pk), None):
            message = f"{other.name} ({other.id}) has this path too, with another picture: give each its own"
            yield warning("artwork", message, ("texturePath",))

    def _uploads(self, path: str) -> list[list[Stored]]:
        """The path's cards, in one list for each upload."""
        if not (users := self._users.members(path)):
            return []
        if path not in self._by_upload:
            groups = defaultdict(list)
            for stored in users.values():
                groups[stored.artwork].append(stored)
            self._by_upload[path] = list(groups.values())
        return self._by_upload[path]


def _by_path(cards: Iterable[Stored]) -> Iterator[tuple[str, Rank, Stored]]:
    for stored in cards:
        if path := stored.card.texture_path:
            yield posixpath.normpath(path), rank_of(stored), stored
