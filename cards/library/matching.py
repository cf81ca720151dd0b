"""Which cards of a base, the library and a file are versions of one card, although its id may have changed."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from .shapes import Definition


@dataclass(frozen=True, slots=True)
class Versions:
    """One card on each side. None stands for a side that lacks it."""

    base: Definition | None
    library: Definition | None
    file: Definition | None

    @property
    def id(self) -> str:
        """The id that the library knows it by, or else the file."""
        return next(card.id for card in (self.library, self.file, self.base) if card)


def match(
    base: Sequence[Definition], library: Sequence[Definition], file: Sequence[Definition], renamed: Mapping[str, str]
) -> list[Versions]:
    """Each card that the file has, in its order, and then those that only the base has.

    `renamed` gives the library's id of each card of the base that it has renamed.
    """
    ours = {card.id: card for card in library}
    theirs = {card.id: card for card in file}
    old_ids = {card.id for card in base}
    taken = set(renamed.values())  # Ids that the library has given to a card that had another.
    renamed_in_file = _renamed_in_file(base, file, ours.keys())
    by_file_id = {}
    removed = []
    for old in base:
        our_id = renamed.get(old.id) or ("" if old.id in taken else old.id)
        if old.id in theirs:
            their_id = old.id
        elif our_id in theirs and our_id not in old_ids:  # Both sides gave it the same new id.
            their_id = our_id
        else:
            their_id = renamed_in_file.get(old.id, "")
        versions = Versions(old, ours.get(our_id), theirs.get(their_id))
        if versions.file:
            by_file_id[their_id] = versions
        else:
            removed.append(versions)
    for card in file:
        if card.id not in by_file_id:
            by_file_id[card.id] = Versions(None, None if card.id in taken else ours.get(card.id), card)
    return [*(by_file_id[card.id] for card in file), *removed]


def _renamed_in_file(base: Sequence[Definition], file: Sequence[Definition], our_ids: Iterable[str]) -> dict[str, str]:
    """The file's id for each card of the base that it clearly has under a new one.

    A file has no history, so this goes by likeness: all but the id, or failing that the name and the picture's path.
    No other card of either side may be as like.
    """
    old_ids = {card.id for card in base}
    file_ids = {card.id for card in file}
    gone = old_ids - file_ids
    new = file_ids - old_ids - set(our_ids)
    found: dict[str, str] = {}
    for likeness in (_all_but_id, _name_and_picture):
        if gone and new:
            before, after = _ids_of_unique(base, likeness), _ids_of_unique(file, likeness)
            found |= {old: after[key] for key, old in before.items() if old in gone and after.get(key) in new}
            gone, new = gone - found.keys(), new - set(found.values())
    return found


def _all_but_id(card: Definition) -> Hashable:
    return replace(card, id="")


def _name_and_picture(card: Definition) -> Hashable:
    return card.name, card.texture_path


def _ids_of_unique(cards: Sequence[Definition], likeness: Callable[[Definition], Hashable]) -> dict[Hashable, str]:
    keys = list(map(likeness, cards))
    times = Counter(keys)
    return {key: card.id for key, card in zip(keys, cards, strict=True) if times[key] == 1}


def reordered(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the ids that both lists have stand in another order."""
    common = set(old) & set(new)
    return [card_id for card_id in old if card_id in common] != [card_id for card_id in new if card_id in common]


def reordered_in_file(base: Sequence[Definition], matched: Sequence[Versions]) -> bool:
    return reordered([card.id for card in base], [found.base.id for found in matched if found.base and found.file])


def reordered_in_library(
    base: Sequence[Definition], library: Sequence[Definition], matched: Sequence[Versions]
) -> bool:
    our_ids = {found.base.id: found.library.id for found in matched if found.base and found.library}
    return reordered([our_ids[card.id] for card in base if card.id in our_ids], [card.id for card in library])
