"""A spreadsheet's columns for the team: each card's set and notes, and whether it is a draft."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .. import advice
from ..fields import Flag
from ..problems import Level, Problem, Refused, show
from ..team import DEFAULTS, TeamValues
from ..values import id_fault, is_blank, text_fault, unix_lines
from .cells import Row, Unreadable, as_text, cell_place, letters, shown

#: A game's own field keeps its name, and the team's column then takes the next of these that is free.
_HEADINGS = {
    "set": ("set", "team set", "cardsite set"),
    "draft": ("draft", "team draft", "cardsite draft"),
    "notes": ("team notes", "cardsite notes"),
}
#: People's own sheets have such a column, so it is read only when they ask.
_THEIR_NOTES = ("notes", "note")
_DRAFT = Flag("draft")
HEADINGS = tuple(heading for headings in _HEADINGS.values() for heading in headings)


def plain(heading: object) -> str:
    """The heading's letters and digits in lower case, by which headings are compared."""
    return re.sub(r"[\W_]", "", str(heading or "")[:200]).casefold()


def with_team_columns(rows: Iterable[Row], team: TeamValues) -> Iterator[Row]:
    """The rows of an export, whose first column is the id, with a column for each thing that `team` holds."""
    headings, *cards = rows
    taken, keys = set(map(plain, headings)), _used_keys(team)
    yield [*headings, *(_free_heading(key, taken) for key in keys)]
    for row in cards:
        values = team[str(row[0])]
        yield [*row, *(_cell(key, values[key]) for key in keys)]


def _cell(key: str, value: object) -> object:
    if key == "draft":
        return _DRAFT.to_cell(value)
    return value or None


def _used_keys(team: TeamValues) -> list[str]:
    return [key for key in DEFAULTS if any(key in values for values in team.values())]


def _free_heading(key: str, taken: Collection[str]) -> str:
    for heading in _HEADINGS[key]:
        if plain(heading) not in taken:
            return heading
    raise Refused(f"the rulebook's fields have every name that the column for the team's {key} could take")


@dataclass
class TeamColumns:
    """The team's columns of one sheet, and the values that were read from them."""

    #: The index of each that the sheet has, by its key in `DEFAULTS`.
    header: dict[str, int] = field(default_factory=dict)
    values: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: The index of a column that `adopt_notes` would read, and its cells: the row's number and the cell, by card.
    their_notes: int | None = None
    _their_cells: dict[str, tuple[int, object]] = field(default_factory=dict)
    _ignored: Problem | None = None

    def claims(self, heading: object, index: int, place: str, problems: list[Problem]) -> bool:
        """Takes the column if it is one of these. Ask only about a heading that is none of the card's own."""
        if key := next((key for key, names in _HEADINGS.items() if plain(heading) in map(plain, names)), None):
            if self.header.setdefault(key, index) != index:
                problems.append(Problem(f"{key} is already column {letters(self.header[key])}", owner=place))
        elif plain(heading) in _THEIR_NOTES and self.their_notes is None:
            self.their_notes = index
            message = f"the column {show(heading)} is ignored. {advice.ADOPT_NOTES()}"
            self._ignored = Problem(message, (), Level.WARNING, "other column", place)
            problems.append(self._ignored)
        else:
            return False
        return True

    def read(self, number: int, card_id: object, row: Row, problems: list[Problem]) -> None:
        if not isinstance(card_id, str):
            return
        if self.header:
            cells = ((key, index, shown(row, index)) for key, index in self.header.items())
            self.values[card_id] = {key: _read(key, cell, number, index, problems) for key, index, cell in cells}
        if self.their_notes is not None and not is_blank(cell := shown(row, self.their_notes)):
            self._their_cells[card_id] = number, cell

    def adopt_notes(self, problems: list[Problem]) -> None:
        """Takes the sheet's own Notes for the cards' notes. A blank cell there erases nothing."""
        if self.their_notes is None:
            return
        if "notes" in self.header:
            both = f"columns {letters(self.header['notes'])} and {letters(self.their_notes)}"
            raise Refused(f"the sheet has notes in {both}: move them into one")
        problems[:] = [problem for problem in problems if problem is not self._ignored]
        for card_id, (number, cell) in self._their_cells.items():
            self.values.setdefault(card_id, {})["notes"] = _read("notes", cell, number, self.their_notes, problems)

    @property
    def drafts(self) -> set[str]:
        return {card_id for card_id, values in self.values.items() if values.get("draft")}


def _read(key: str, cell: object, number: int, index: int, problems: list[Problem]) -> Any:
    try:
        return _value(key, cell)
    except Unreadable as error:
        problems.append(Problem(str(error), owner=f"{cell_place(number, index)} ({key})"))
        return DEFAULTS[key]


def _value(key: str, cell: object) -> Any:
    if isinstance(cell, Unreadable):
        raise cell
    if is_blank(cell):
        return DEFAULTS[key]
    text = as_text(cell)
    if key == "draft":
        return _DRAFT.from_cell(text)
    text = text.strip() if key == "set" else unix_lines(text)
    fault = id_fault(text) if key == "set" else text_fault(text)
    if fault:
        raise Unreadable(fault)
    return text
