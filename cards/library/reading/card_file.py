"""A file's cards as they were read, and the search for every problem with them."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic

from .. import advice, limits
from ..battle import BASE_ONLY
from ..definitions import CardDefinition, Format
from ..fields import Record
from ..problems import CardLoadError, Problem, refuse_errors, show
from ..progress import Track, untracked
from ..repairs import Fields
from ..rulebook import Rulebook, Rules, rulebook_for
from ..shapes import SHAPES, D, Shape
from ..validation import detect_format, place_in_list, repeated_ids

#: The code of a note on a value that could not be read at all, which makes its other problems noise.
UNREADABLE = "unreadable"
NO_CARDS = Problem("the list is empty, and the game needs at least one card", ("cards",), code="empty")
TOO_MANY_ERRORS = Problem(f"the file has over {limits.ERRORS:,} errors, so only its start was checked", code="too many")


@dataclass
class CardFile(Generic[D]):
    """A file's cards, not yet validated: the format that they must meet can depend on where they go."""

    shape: Shape[D]
    #: None stands for an entry that is no card at all.
    entries: list[D | None] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    notes_by_entry: dict[int, list[Problem]] = field(default_factory=dict)
    #: Whether the cards' order in the file means anything.
    ordered: bool = True
    #: The ids of the cards that stay drafts, which may be unfinished.
    drafts: Collection[str] = field(default=(), kw_only=True)
    #: What says which keys a card may have. None for those of either released format.
    rulebook: Rules = field(default=None, kw_only=True)
    _errors_noted: int = field(default=0, init=False, repr=False, compare=False)

    @cached_property
    def cards(self) -> tuple[D, ...]:
        return tuple(filter(None, self.entries))

    @cached_property
    def format(self) -> Format:
        return detect_format(card for card in self.cards if isinstance(card, CardDefinition))

    @cached_property
    def record(self) -> Record[D]:
        return self.shape.record(self.rulebook)

    @property
    def has_empty_extended_keys(self) -> bool:
        return any(note.code == BASE_ONLY for notes in self.notes_by_entry.values() for note in notes)

    def add(self, raw: object, notes: list[Problem]) -> None:
        """Reads one more card from its JSON. `notes` has what is already known about it, and gains the rest."""
        card = None
        if isinstance(raw, dict):
            card = self.record.read(Fields(raw, self.record.keys, notes))
        else:
            notes.append(Problem(f"a card must be an object, got {show(raw)}"))
        if notes:
            self.notes_by_entry[len(self.entries)] = notes
        self.entries.append(card)
        self._errors_noted += sum(note.is_error for note in notes)
        if self._errors_noted > limits.ERRORS:
            refuse_errors(self.problems(self.rulebook))

    def mark_drafts(self, ids: Collection[str]) -> None:
        """Says that these cards are to be drafts, which need not say yet that they have no effects."""
        self.drafts = {*self.drafts, *ids}
        if not ids:
            return
        for index, card in enumerate(self.entries):
            if card and isinstance(card.id, str) and card.id in ids and getattr(card, "effects", ()) is None:
                self.entries[index] = replace(card, effects=())  # type: ignore[arg-type]
        vars(self).pop("cards", None)  # It is cached.

    def place(self, index: int) -> str:
        return place_in_list(index, getattr(self.entries[index], "id", None))

    def locate(self, index: int, problem: Problem) -> Problem:
        return problem.of(self.place(index))

    def problems(self, format: Rules, track: Track = untracked) -> list[Problem]:
        """Every problem under a rulebook, or a released format."""
        rulebook = rulebook_for(format)
        found = [*self.notes] if self.entries else [*self.notes, NO_CARDS]
        repeats = repeated_ids((card and card.id for card in self.entries), self.place)
        errors = 0
        for index, card in enumerate(track(self.entries, "Checking")):
            notes = [n for n in self.notes_by_entry.get(index, ()) if _applies(n, rulebook)]
            unreadable = {note.path for note in notes if note.code == UNREADABLE}
            draft = card is not None and isinstance(card.id, str) and card.id in self.drafts
            faults = self.shape.validate(card, rulebook, draft=draft) if card else ()
            broken_rules = (problem for problem in faults if problem.path not in unreadable)
            own = [self.locate(index, p) for p in (*notes, repeats.get(index), *broken_rules) if p]
            found += own
            errors += sum(problem.is_error for problem in own)
            if errors > limits.ERRORS:
                return [TOO_MANY_ERRORS, *found]
        return found


def _applies(note: Problem, rulebook: Rulebook) -> bool:
    """Whether the note holds under this rulebook: an empty key troubles only a game that lacks that key."""
    return note.code != BASE_ONLY or not rulebook.has(str(note.path[0]))


def refuse_other_ruleset(keys: Iterable[str], expected: Shape[Any], rulebook: Rules = None) -> None:
    """Refuses keys that fit another ruleset better, where one message helps more than an error on each card."""
    seen = Counter(key.casefold() for key in keys)

    def fit(shape: Shape[Any]) -> int:
        return sum(seen[key.casefold()] for key in shape.record(rulebook).keys)

    best = max(SHAPES.values(), key=fit)
    if fit(best) > fit(expected):
        hint = advice.IMPORT_AS_RULESET(ruleset=best.ruleset, label=best.label)
        raise CardLoadError(f"this looks like a file of {best.label} cards, not {expected.label} cards: {hint}")
