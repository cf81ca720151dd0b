"""Between cards and rows of cells."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any, cast

from .. import advice, limits
from ..definitions import CardDefinition, Format
from ..fields import Column, Number, Text
from ..layouts.effects import with_implied_target
from ..problems import CardLoadError, Level, Problem, refuse_errors, show
from ..reading.card_file import UNREADABLE, CardFile, refuse_other_ruleset
from ..rulebook import Rulebook, Rules
from ..shapes import SHAPES, D, Definition, Shape, to_json
from ..values import id_fault, is_blank
from .cells import Row as Row
from .cells import Unreadable as Unreadable
from .cells import as_text, cell_place, filled, letters, shown
from .team import HEADINGS as TEAM_HEADINGS
from .team import TeamColumns, plain

HEADER_WITHIN = 50
_ABSENT: Any = object()

#: A partial upgrade that changes nothing has only blank cells, as if it were none, so this cell says that it exists.
_UPGRADE_EFFECTS, _SAME = "upgrade.effects", "same"

_QUIET = ("spelling", "number", "empty key")  # Ordinary in a spreadsheet, and the game never sees one.
#: A cell may spell a list or JSON in more characters than a text may have.
_LONGEST_CELL = 10 * limits.TEXT


def columns(shape: Shape[Any], format: Rules = Format.EXTENDED) -> list[str]:
    """The headings of an export."""
    return [column.name for column in shape.record(format).columns()]


def number_columns(shape: Shape[Any], format: Rules = None) -> list[str]:
    return [column.name for column in shape.record(format).columns() if isinstance(column.field, Number)]


NUMBERS = tuple(name for shape in SHAPES.values() for name in number_columns(shape))


def to_rows(cards: Iterable[Definition], shape: Shape[Any], format: Rules) -> Iterator[Row]:
    written = shape.record(format).columns()
    headings = [column.name for column in written]
    yield headings
    for data in map(to_json, cards):
        row = [column.cell(data) for column in written]
        if data.get("upgrade") == {}:
            row[headings.index(_UPGRADE_EFFECTS)] = _SAME
        yield row


class _Headings:
    """Tells which column a heading means: the one of that very name, or else the first whose letters it has."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = set(names)
        self.by_letters = {plain(name): name for name in reversed(list(names)) if plain(name)}

    def find(self, heading: object) -> str | None:
        return str(heading) if heading in self.names else self.by_letters.get(plain(heading))


@lru_cache(maxsize=8)
def _any_headings(own: tuple[str, ...]) -> _Headings:
    return _Headings([*own, *(name for shape in SHAPES.values() for name in columns(shape)), *TEAM_HEADINGS])


def known_headings(row: Row, own: Collection[str] = ()) -> dict[str, int]:
    """The index of each cell that names one of the `own` columns or one of any ruleset, by that column's name."""
    headings = _any_headings(tuple(own))
    return {name: index for index, cell in filled(row).items() if (name := headings.find(cell))}


def heading_count(row: Row, own: Collection[str] = ()) -> int:
    return len(known_headings(row, own))


@dataclass
class SheetFile(CardFile[D]):
    ordered: bool = False
    row_numbers: list[int] = field(default_factory=list)
    #: Each card's cells, by their column's name.
    rows: list[Mapping[str, object]] = field(default_factory=list, kw_only=True)
    #: The index of each column that is read, by its name.
    header: dict[str, int] = field(default_factory=dict)
    team: TeamColumns = field(default_factory=TeamColumns, kw_only=True)

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Those that are read, by name. What the game lacks is among them, in order to say so."""
        return {column.name: column for column in self.record.columns(lacking_too=True)}

    @property
    def required_columns(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.field.required and len(column.path) == 1]

    def place(self, index: int) -> str:
        card_id = getattr(self.entries[index], "id", None)
        return f"row {self.row_numbers[index]}" + ("" if id_fault(card_id) else f" ({card_id})")

    def locate(self, index: int, problem: Problem) -> Problem:
        if not problem.path:
            return super().locate(index, problem)
        steps = 2 if problem.path[:1] == ("upgrade",) else 1
        name = ".".join(map(str, problem.path[:steps]))
        within = problem.path[steps:]
        if name == "upgrade":
            name = "upgrade.name"
        column = f"{letters(self.header[name])} ({name})" if name in self.header else name
        place = f"{self.place(index)}, column {column}"
        if within and isinstance(within[0], int):
            place += f", item {within[0] + 1}"
        return replace(problem, owner=place, path=within[1:])

    @property
    def missing_columns(self) -> list[str]:
        return [name for name in self.columns if name not in self.header]

    def add_row(self, number: int, cells: Mapping[str, object], onto: Definition | None = None) -> None:
        """Adds the card that these cells make, by themselves or laid over the card `onto`."""
        notes: list[Problem] = []
        self.rows.append(cells)
        self.row_numbers.append(number)
        self.add(self.json_of(cells, notes, onto), notes)
        notes[:] = [note for note in notes if note.code not in _QUIET]
        if isinstance(card := self.entries[-1], CardDefinition) and isinstance(self.rulebook, Rulebook):
            aimed = with_implied_target(card, self.rulebook)
            if aimed.target != card.target and "target" in cells:
                message = (
                    f"is {aimed.target}, and not {card.target}: the game's file has no target, so the effects decide"
                )
                note = Problem(message, ("target",), Level.WARNING, "implied target")
                self.notes_by_entry[len(self.entries) - 1] = [*notes, note]
            self.entries[-1] = cast(D, aimed)

    def json_of(
        self, cells: Mapping[str, object], notes: list[Problem], onto: Definition | None = None
    ) -> dict[str, Any]:
        """The card that these cells spell. Each that cannot be read gets a note."""
        card = to_json(onto) if onto else {}
        inherits_effects = str(cells.get(_UPGRADE_EFFECTS)).strip().lower() == _SAME
        if inherits_effects:
            cells = {**cells, _UPGRADE_EFFECTS: None}
        for name, cell in cells.items():
            column, value = self.columns[name], _ABSENT
            try:
                value = _value(column, cell)
            except Unreadable as error:
                notes.append(Problem(str(error), column.path, code=UNREADABLE))
            _put(card, column.path, value)
        if inherits_effects:
            card.setdefault("upgrade", {})
        return card

    def completed(self, known: Mapping[str, Definition]) -> "SheetFile[D]":
        """This sheet, with each missing column taken from the known card that has the row's id."""
        whole = SheetFile(self.shape, notes=[*self.notes], header=self.header, rulebook=self.rulebook)
        whole.team = self.team
        lacking = [name for name in self.required_columns if name not in self.header]
        for number, cells, card in zip(self.row_numbers, self.rows, self.cards, strict=True):
            if lacking and card.id not in known:
                message = f"no card has the id {show(card.id)}, and a new card needs the columns {', '.join(lacking)}"
                fault = str(cells["id"]) if isinstance(cells["id"], Unreadable) else id_fault(card.id)
                whole.notes.append(Problem(fault or message, owner=f"{cell_place(number, self.header['id'])} (id)"))
            else:
                whole.add_row(number, cells, onto=known.get(card.id))
        if not whole.entries:
            refuse_errors(whole.notes)
        whole.mark_drafts(self.drafts)
        return whole


def read_rows(rows: Iterable[Row], shape: Shape[D], *, partial: bool = False, rulebook: Rules = None) -> SheetFile[D]:
    """The cards under the sheet's header.

    A `partial` sheet needs no column but the id, and its cards are whole only once it is `completed`.
    """
    file = SheetFile(shape, rulebook=rulebook)
    numbered = enumerate(rows, 1)
    top = list(islice(numbered, HEADER_WITHIN))
    header_number, headings = max(top, key=lambda row: heading_count(row[1], file.columns), default=(0, ()))
    if heading_count(headings, file.columns) < 2:
        needed = "id and a column to change" if partial else ", ".join(file.required_columns)
        raise CardLoadError(f"no header in the first {HEADER_WITHIN} rows: it must name {needed}")
    named = filled(headings)
    _read_header(file, header_number, named, partial=partial)
    for number, row in chain(top[header_number:], numbered):
        cells = filled(row) if row else {}
        if not cells:
            continue
        if len(file.rows) == limits.CARDS:
            raise CardLoadError(f"the file has more than the limit of {limits.CARDS:,} cards")
        if strays := cells.keys() - named.keys():
            stray = min(strays)
            message = f"{show(cells[stray])} stands in a column that has no heading"
            file.notes.append(Problem(message, owner=cell_place(number, stray)))
        file.add_row(number, {name: shown(row, index) for name, index in file.header.items()})
        file.team.read(number, getattr(file.entries[-1], "id", None), row, file.notes)
    file.mark_drafts(file.team.drafts)
    return file


def _read_header(file: SheetFile[Any], number: int, headings: Mapping[int, object], *, partial: bool) -> None:
    any_ruleset, known = _any_headings(tuple(file.columns)), _Headings(file.columns)
    refuse_other_ruleset((any_ruleset.find(heading) or "" for heading in headings.values()), file.shape, file.rulebook)
    for index, heading in headings.items():
        name, place = known.find(heading), cell_place(number, index)
        if name in file.header:
            file.notes.append(Problem(f"{name} is already column {letters(file.header[name])}", owner=place))
        elif name:
            file.header[name] = index
        elif isinstance(heading, Unreadable):
            file.notes.append(Problem(str(heading), owner=place))
        elif file.team.claims(heading, index, place, file.notes):
            continue
        elif nearest := get_close_matches(plain(heading), known.by_letters, n=1, cutoff=0.7):
            file.notes.append(
                Problem(f"unknown column {show(heading)}. Did you mean {known.by_letters[nearest[0]]}?", owner=place)
            )
        else:
            file.notes.append(
                Problem(f"the column {show(heading)} is ignored", (), Level.WARNING, "other column", place)
            )
    missing = [name for name in (["id"] if partial else file.required_columns) if name not in file.header]
    for name in missing:
        hint = f". {advice.UPDATE_COLUMNS()}" if name == missing[-1] and "id" in file.header else ""
        file.notes.append(Problem(f"the column {name} is missing{hint}", owner=f"row {number}"))
    refuse_errors(file.notes)


def _put(card: dict[str, Any], path: Sequence[str], value: object) -> None:
    """Sets a value in a card's JSON. An absent one is removed, and with it an object that has nothing else."""
    key, *rest = path
    if rest:
        inner = card.get(key) or {}
        _put(inner, rest, value)
        value = inner or _ABSENT
    if value is _ABSENT:
        card.pop(key, None)
    else:
        card[key] = value


def _value(column: Column, cell: object) -> object:
    if isinstance(cell, Unreadable):
        raise cell
    text = as_text(cell)
    if is_blank(cell):
        stays_blank = isinstance(column.field, Text) and column.field.required and len(column.path) == 1
        return text if stays_blank else _ABSENT
    if len(text) > _LONGEST_CELL:
        raise Unreadable(f"has {len(text):,} characters, and the limit is {limits.TEXT:,}")
    return column.value(text)
