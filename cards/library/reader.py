"""Reads a card file into definitions, and finds every problem on the way."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic

from . import advice, limits
from .battle import BASE_ONLY
from .decoding import UNSURE_ENCODING, read_path
from .definitions import CardDefinition, Format
from .fields import Record
from .jsonfile import parse_json
from .problems import CardLoadError, Level, Problem, refuse_errors, show
from .progress import Track, untracked
from .repairs import Fields
from .rulebook import Rulebook, Rules, rulebook_for
from .rulebook.files import as_rulebook
from .shapes import BATTLE, SHAPES, D, Shape
from .validation import detect_format, place_in_list, repeated_ids, size_fault

DEFAULT_PATH = "configs/cards.json"
#: The code of a note on a value that could not be read at all, which makes its other problems noise.
UNREADABLE = "unreadable"
_COMBAT_KEYS = {"decks", "enemies", "encounters", "campaigns"}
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
        for index, card in enumerate(self.entries if ids else ()):
            if getattr(card, "effects", ()) is None and card and isinstance(card.id, str) and card.id in ids:
                self.entries[index] = replace(card, effects=())  # type: ignore[arg-type]
        vars(self).pop("cards", None)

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
            notes = [n for n in self.notes_by_entry.get(index, ()) if _matters(n, rulebook)]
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


def _matters(note: Problem, rulebook: Rulebook) -> bool:
    return note.code != BASE_ONLY or not rulebook.has(str(note.path[0]))


def load_cards(
    path: str | os.PathLike[str] = DEFAULT_PATH,
    format: Format | str | None = None,
    *,
    rulebook: Rulebook | Mapping[str, Any] | str | os.PathLike[str] | None = None,
) -> tuple[CardDefinition, ...]:
    """The battle cards of a file, read as `cards import` would.

    `rulebook` is a Rulebook, its JSON, the path of its file, or the name of a built-in one. Without it, the file must
    be in a released format, which is detected unless it is given.
    """
    if format and rulebook is not None:
        raise ValueError("give a format or a rulebook, not both")
    rules = None if rulebook is None else as_rulebook(rulebook)
    from .containers import read_file  # It builds on this module.

    name = os.fspath(path) if rules and rules.layout else DEFAULT_PATH
    file = read_file(name, read_path(path), BATTLE, rulebook=rules)
    refuse_errors(file.problems(rules or (Format(format) if format else file.format)))
    return file.cards


def valid_cards(name: str, read: Callable[[], CardFile[D]], warnings: list[Problem] | None = None) -> tuple[D, ...]:
    return valid_file(name, read, warnings).cards


def valid_file(name: str, read: Callable[[], CardFile[D]], warnings: list[Problem] | None = None) -> CardFile[D]:
    """A file that its rulebook accepts. Each problem names the file, for where more than one is read.

    If the file's encoding is in doubt, that is added to `warnings`.
    """
    try:
        file = read()
        refuse_errors(file.problems(file.rulebook))
    except CardLoadError as error:
        raise CardLoadError(problem.of(f"{name} {problem.owner}".strip()) for problem in error.problems) from error
    if warnings is not None:
        warnings += (note.of(name) for note in file.notes if note.code == UNSURE_ENCODING)
    return file


def read_json(
    data: bytes, shape: Shape[D], track: Track = untracked, encoding: str | None = None, *, rulebook: Rules = None
) -> CardFile[D]:
    entries, notes = json_entries(data, encoding)
    file = read_entries(entries, shape, track, rulebook=rulebook)
    file.notes += notes
    return file


def json_entries(data: bytes, encoding: str | None = None) -> tuple[list[object], list[Problem]]:
    """A JSON file's `cards` list as it was parsed, and notes on what was forgiven."""
    document, notes = parse_json(data, encoding)
    if not isinstance(document, dict):
        raise CardLoadError(f'the file must be an object with a "cards" list, got {show(document)}')
    entries = Fields(document, ("cards",), notes, others=Level.WARNING).get("cards")
    if not isinstance(entries, list):
        found = "is missing" if entries is None else f"must be a list, got {show(entries)}"
        hint = f". {advice.IMPORT_COMBAT_CONTENT()}" if _COMBAT_KEYS & document.keys() else ""
        raise CardLoadError(f'the "cards" list {found}{hint}')
    return entries, notes


def read_entries(
    entries: Sequence[object], shape: Shape[D], track: Track = untracked, *, rulebook: Rules = None
) -> CardFile[D]:
    """The cards of an already parsed `cards` list."""
    if fault := size_fault(len(entries)):
        raise CardLoadError(f"the file {fault}")
    refuse_other_ruleset((key for raw in entries[:100] if isinstance(raw, dict) for key in raw), shape, rulebook)
    file = CardFile(shape, rulebook=rulebook)
    for raw in track(entries, "Reading"):
        file.add(raw, [])
    return file


def refuse_other_ruleset(keys: Iterable[str], expected: Shape[Any], rulebook: Rules = None) -> None:
    """Refuses keys that fit another ruleset better, where one message helps more than an error on each card."""
    seen = Counter(key.casefold() for key in keys)

    def fit(shape: Shape[Any]) -> int:
        return sum(seen[key.casefold()] for key in shape.record(rulebook).keys)

    best = max(SHAPES.values(), key=fit)
    if fit(best) > fit(expected):
        hint = advice.IMPORT_AS_RULESET(ruleset=best.ruleset, label=best.label)
        raise CardLoadError(f"this looks like a file of {best.label} cards, not {expected.label} cards: {hint}")
