"""The design warnings of the whole library."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings

from cards.assets import AssetsFolder, artwork_warnings
from cards.library.design import Review
from cards.library.problems import Problem
from cards.library.shapes import SHAPES
from cards.models import Library

from .reading import all_cards, prepared


@dataclass(frozen=True)
class Reviewed:
    review: Review
    #: By primary key. Errors too, which only the ORM can leave.
    problems: dict[int, list[Problem]]


@prepared
def reviewed(ruleset: str) -> Reviewed:
    cards, format, validate = all_cards(ruleset), Library.current().card_format, SHAPES[ruleset].validate
    problems = {stored.pk: list(validate(stored.card, format, draft=stored.draft)) for stored in cards}
    valid = [stored for stored in cards if not any(problem.is_error for problem in problems[stored.pk])]
    review = Review(stored.card for stored in valid if not stored.draft)  # An unfinished card is no yardstick.
    for stored in valid:
        problems[stored.pk] += review.warnings(stored.card)
    return Reviewed(review, {pk: found for pk, found in problems.items() if found})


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
