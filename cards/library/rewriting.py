"""Puts cards into an existing JSON file, changing only the text of what changed."""

from collections.abc import Hashable, Mapping, Sequence

from .battle import BASE_ONLY
from .jsonedit import edit_json
from .problems import CardLoadError, Level, Problem, Refused
from .reading.card_file import CardFile
from .reading.json_cards import read_json
from .rulebook import Rules, rulebook_for
from .shapes import D
from .writer import dump_cards


def needs_mending(problem: Problem) -> bool:
    """Whether an export must not leave this in the file. A path with backslashes loads, but only on Windows."""
    return problem.level is not Level.WARNING or problem.code == "backslash"


def can_edit(file: CardFile[D]) -> bool:
    """Whether the game can load this JSON file, by the rulebook that it was read with."""
    return all(problem.level is Level.WARNING for problem in file.problems(file.rulebook))


def edit_cards(data: bytes, file: CardFile[D], cards: Sequence[D], format: Rules, renamed: Mapping[str, str]) -> bytes:
    """The bytes of `file` with these cards in place of its own. `renamed` has new ids by old ones."""
    if data == dump_cards(file.cards):  # Nobody has laid it out, and so it stays as a fresh export is.
        return dump_cards(cards)
    old = [file.shape.to_json(card) for card in file.cards]
    new = [file.shape.to_json(card) for card in cards]
    for index, notes in file.notes_by_entry.items():
        for note in notes:
            if note.code not in ("backslash", BASE_ONLY):
                continue
            key = str(note.path[0])
            if note.code == "backslash" or not rulebook_for(format).has(key):
                old[index][key] = None  # So that it differs, and is written again or removed.
    edited = edit_json(data.decode(), {"cards": old}, {"cards": new}, key=_card_id, renamed=renamed).encode()
    if not _reads_back(edited, file, cards, format):
        raise Refused("the edited file would not read back as these cards. Write it afresh with --force")
    return edited


def _card_id(item: object) -> Hashable | None:
    card_id = item.get("id") if isinstance(item, Mapping) else None
    return card_id if isinstance(card_id, str) else None


def _reads_back(data: bytes, original: CardFile[D], cards: Sequence[D], format: Rules) -> bool:
    try:
        file = read_json(data, original.shape, rulebook=format)
    except CardLoadError:
        return False
    return file.cards == tuple(cards) and not any(map(needs_mending, file.problems(format)))
