"""The design warnings of the whole library."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.conf import settings

from cards.assets import AssetsFolder, artwork_warnings
from cards.library.design import Review, warning
from cards.library.problems import Problem
from cards.library.shapes import SHAPES
from cards.models import Library, Stored

from .reading import all_cards, prepared


class TexturePaths:
    """Finds the cards that share a path but not an upload: the game would show one of them the other's picture."""

    def __init__(self, cards: Iterable[Stored]) -> None:
        self._users: dict[str, dict[str | None, list[Stored]]] = {}
        for stored in cards:
            if path := stored.card.texture_path:
                self._users.setdefault(posixpath.normpath(path), {}).setdefault(stored.artwork, []).append(stored)

    def warnings(self, stored: Stored, own_pk: int | None) -> Iterator[Problem]:
        groups = self._users.get(posixpath.normpath(stored.card.texture_path or ""), {})
        others = (other for art, group in groups.items() if art != stored.artwork for other in group)
        if other := next((other.card for other in others if other.pk != own_pk), None):
            message = f"{other.name} ({other.id}) has this path too, with another picture: give each its own"
            yield warning("artwork", message, ("texturePath",))


@dataclass(frozen=True)
class Reviewed:
    review: Review
    paths: TexturePaths
    #: By primary key. Errors too, which only the ORM can leave.
    problems: dict[int, list[Problem]]


@prepared
def reviewed(ruleset: str) -> Reviewed:
    cards, format, validate = all_cards(ruleset), Library.current().card_format, SHAPES[ruleset].validate
    problems = {stored.pk: list(validate(stored.card, format, draft=stored.draft)) for stored in cards}
    valid = [stored for stored in cards if not any(problem.is_error for problem in problems[stored.pk])]
    review = Review(stored.card for stored in valid if not stored.draft)  # An unfinished card is no yardstick.
    paths = TexturePaths(valid)
    for stored in valid:
        problems[stored.pk] += (*review.warnings(stored.card), *paths.warnings(stored, stored.pk))
    return Reviewed(review, paths, {pk: found for pk, found in problems.items() if found})


def open_warnings(ruleset: str) -> dict[int, list[Problem]]:
    """Each card's warnings by its primary key. Artwork is looked for anew, as the folder changes without us."""
    found = dict(reviewed(ruleset).problems)
    for pk, problem in _missing_artwork(ruleset):
        found[pk] = [*found.get(pk, ()), problem]
    return found


def _missing_artwork(ruleset: str) -> Iterator[tuple[int, Problem]]:
    if settings.CARDSITE_ASSETS_DIR:
        folder = AssetsFolder(settings.CARDSITE_ASSETS_DIR)
        for stored in all_cards(ruleset):
            for problem in artwork_warnings(folder, stored.card.texture_path, uploaded=bool(stored.artwork)):
                yield stored.pk, problem
