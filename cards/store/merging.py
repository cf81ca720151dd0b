"""What an import makes of each card: the file's version, or a merge of both sides' edits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cards.library.matching import match, reordered_in_file, reordered_in_library
from cards.library.merge import Merger
from cards.library.problems import Problem, refuse_errors
from cards.library.shapes import Definition, Shape, to_json


@dataclass
class Incoming:
    #: What becomes of each card of the library that the file speaks of, by its present id. None removes it.
    replacing: dict[str, Definition | None] = field(default_factory=dict)
    added: list[Definition] = field(default_factory=list)
    #: The id that each of the file's cards ends up with, by its id in the file and in the file's order.
    ids: dict[str, str] = field(default_factory=dict)
    #: Whether the library's order stands, because it has changed since the base and the file's has not.
    keeps_order: bool = False


def as_in_file(library: Sequence[Definition], file: Sequence[Definition]) -> Incoming:
    known = {card.id for card in library}
    return Incoming(
        replacing={card.id: card for card in file if card.id in known},
        added=[card for card in file if card.id not in known],
        ids={card.id: card.id for card in file},
    )


def merged(
    shape: Shape[Any],
    base: Sequence[Definition],
    library: Sequence[Definition],
    file: Sequence[Definition],
    renamed: Mapping[str, str],
    merger: Merger,
) -> Incoming:
    matched = match(base, library, file, renamed)
    incoming = Incoming(
        keeps_order=reordered_in_library(base, library, matched) and not reordered_in_file(base, matched)
    )
    for found in matched:
        old, ours, theirs = (to_json(card) if card else None for card in (found.base, found.library, found.file))
        data = merger.merge(found.id, old, ours, theirs)
        card = shape.from_json(data) if data else None
        if found.library:
            incoming.replacing[found.library.id] = card
        elif card:
            incoming.added.append(card)
        if card and found.file:
            incoming.ids[found.file.id] = card.id
    _refuse_shared_ids([*(incoming.replacing.get(card.id, card) for card in library), *incoming.added])
    return incoming


def _refuse_shared_ids(cards: Sequence[Definition | None]) -> None:
    message = "the library has given this id to one card and the file to another: change it on one side"
    ids = Counter(card.id for card in cards if card)
    refuse_errors(Problem(message, owner=f"card {card_id}") for card_id, times in ids.items() if times > 1)
