"""Between cards and rows of cells."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import chain, islice
from typing import Any

from .. import advice, limits
from ..battle import UPGRADE_KEYS
from ..definitions import Format
from ..diff import flatten
from ..jsonfile import exact_number
from ..problems import CardLoadError, Level, Problem, refuse_errors, shorten, show
from ..reader import UNREADABLE, CardFile, refuse_other_ruleset
from ..shapes import BATTLE, SHAPES, D, Definition, Shape, to_json
from ..values import id_fault
from .cells import Row as Row
from .cells import Unreadable as Unreadable
from .cells import filled, is_blank, letters, shown

HEADER_WITHIN = 50

NUMBERS = ("cost", "upgrade.cost", "strength", "level")
_VERBATIM = ("id", "name", "description", "lore", "texturePath", "upgrade.name", "upgrade.description")
_NUMERAL = r"[+-]?[0-9]+(?:[.,][0-9]+)?"
_EFFECT = re.compile(rf"([^\W\d]+(?: [^\W\d]+)?) ?({_NUMERAL})(?: for ({_NUMERAL})(?: turns?)?)?", re.IGNORECASE)
_QUIET = ("spelling", "number", "empty key")  # Ordinary in a spreadsheet, and the game never sees one.


def columns(shape: Shape[Any], format: Format = Format.EXTENDED) -> list[str]:
    names = [key for key in shape.keys if key != "upgrade"]
    if shape is not BATTLE:
        return names
    if format == Format.BASE:
        return [name for name in names if name != "lore"]
    return [*names, *(f"upgrade.{key}" for key in UPGRADE_KEYS)]


def to_rows(cards: Iterable[Definition], shape: Shape[Any], format: Format) -> Iterator[Row]:
    header = columns(shape, format)
    yield header
    for card in cards:
        yield list(map(flatten(to_json(card)).get, header))


def _plain(heading: object) -> str:
    return re.sub(r"[\W_]", "", str(heading or "")[:100]).casefold()


_HEADINGS = {_plain(name): name for shape in SHAPES.values() for name in columns(shape)}


def known_headings(row: Row) -> dict[str, int]:
    """The index of each cell that names a column of any ruleset, by that column's name."""
    return {name: index for index, cell in filled(row).items() if (name := _HEADINGS.get(_plain(cell)))}


def heading_count(row: Row) -> int:
    return len(known_headings(row))


@dataclass
class SheetFile(CardFile[D]):
    ordered: bool = False
    row_numbers: list[int] = field(default_factory=list)
    #: Each card's cells, by their column's name.
    rows: list[Mapping[str, object]] = field(default_factory=list)
    #: The index of each column that is read, by its name.
    header: dict[str, int] = field(default_factory=dict)

    def place(self, index: int) -> str:
        card_id = getattr(self.entries[index], "id", None)
        return f"row {self.row_numbers[index]}" + ("" if id_fault(card_id) else f" ({card_id})")

    def locate(self, index: int, problem: Problem) -> Problem:
        if not problem.path:
            return super().locate(index, problem)
        steps = 2 if problem.path[:1] == ("upgrade",) else 1
        name, within = ".".join(map(str, problem.path[:steps])), problem.path[steps:]
        name = "upgrade.name" if name == "upgrade" else name
        place = f"{self.place(index)}, column " + (
            f"{letters(self.header[name])} ({name})" if name in self.header else name
        )
        if within and isinstance(within[0], int):
            place += f", item {within[0] + 1}"
        return replace(problem, owner=place, path=within[1:])

    @property
    def missing_columns(self) -> list[str]:
        return [name for name in columns(self.shape) if name not in self.header]

    def add_row(self, number: int, cells: Mapping[str, object], onto: Definition | None = None) -> None:
        """Adds the card that these cells make, by themselves or laid over the card `onto`."""
        card = to_json(onto) if onto else {}
        notes: list[Problem] = []
        for name, cell in cells.items():
            path, value = tuple(name.split(".")), None
            try:
                if not is_blank(cell) or name == "description":
                    value = _value(name, cell)
            except Unreadable as error:
                notes.append(Problem(str(error), path, code=UNREADABLE))
            _put(card, path, value)
        self.rows.append(cells)
        self.row_numbers.append(number)
        self.add(card, notes)
        notes[:] = [note for note in notes if note.code not in _QUIET]

    def completed(self, known: Mapping[str, Definition]) -> "SheetFile[D]":
        """This sheet, with each missing column taken from the known card that has the row's id."""
        whole = SheetFile(self.shape, notes=[*self.notes], header=self.header)
        lacking = [name for name in _required_columns(self.shape) if name not in self.header]
        for number, cells, card in zip(self.row_numbers, self.rows, self.cards, strict=True):
            if lacking and card.id not in known:
                message = f"no card has the id {show(card.id)}, and a new card needs the columns {', '.join(lacking)}"
                fault = str(cells["id"]) if isinstance(cells["id"], Unreadable) else id_fault(card.id)
                whole.notes.append(
                    Problem(fault or message, owner=f"row {number}, column {letters(self.header['id'])} (id)")
                )
            else:
                whole.add_row(number, cells, onto=known.get(card.id))
        if not whole.entries:
            refuse_errors(whole.notes)
        return whole


def read_rows(rows: Iterable[Row], shape: Shape[D], *, partial: bool = False) -> SheetFile[D]:
    """A `partial` sheet needs no column but the id, and its cards are whole only once it is `completed`."""
    numbered = enumerate(rows, 1)
    top = list(islice(numbered, HEADER_WITHIN))
    header_number, headings = max(top, key=lambda numbered_row: heading_count(numbered_row[1]), default=(0, ()))
    if heading_count(headings) < 2:
        needed = "id and a column to change" if partial else ", ".join(columns(shape, Format.BASE))
        raise CardLoadError(f"no header in the first {HEADER_WITHIN} rows: it must name {needed}")
    file, named = SheetFile(shape), filled(headings)
    _read_header(file, header_number, named, partial=partial)
    for number, row in chain(top[header_number:], numbered):
        if not (row and (cells := filled(row))):
            continue
        if len(file.rows) == limits.CARDS:
            raise CardLoadError(f"the file has more than the limit of {limits.CARDS:,} cards")
        if strays := cells.keys() - named.keys():
            place = f"row {number}, column {letters(min(strays))}"
            file.notes.append(
                Problem(f"{show(cells[min(strays)])} stands in a column that has no heading", owner=place)
            )
        file.add_row(number, {name: shown(row, index) for name, index in file.header.items()})
    return file


def _required_columns(shape: Shape[Any]) -> list[str]:
    optional = () if shape is BATTLE else ("ability", "description", "texturePath")
    return [name for name in columns(shape, Format.BASE) if name not in optional]


def _read_header(file: SheetFile[Any], number: int, headings: Mapping[int, object], *, partial: bool) -> None:
    refuse_other_ruleset((_HEADINGS.get(_plain(heading), "") for heading in headings.values()), file.shape)
    known = {_plain(name): name for name in columns(file.shape)}
    for index, heading in headings.items():
        name, place = known.get(_plain(heading)), f"row {number}, column {letters(index)}"
        if name in file.header:
            file.notes.append(Problem(f"{name} is already column {letters(file.header[name])}", owner=place))
        elif name:
            file.header[name] = index
        elif isinstance(heading, Unreadable):
            file.notes.append(Problem(str(heading), owner=place))
        elif nearest := get_close_matches(_plain(heading), known, n=1, cutoff=0.7):
            file.notes.append(
                Problem(f"unknown column {show(heading)}. Did you mean {known[nearest[0]]}?", owner=place)
            )
        else:
            file.notes.append(
                Problem(f"the column {show(heading)} is ignored", (), Level.WARNING, "other column", place)
            )
    missing = [name for name in (["id"] if partial else _required_columns(file.shape)) if name not in file.header]
    for name in missing:
        hint = f". {advice.UPDATE_COLUMNS()}" if name == missing[-1] and "id" in file.header else ""
        file.notes.append(Problem(f"the column {name} is missing{hint}", owner=f"row {number}"))
    refuse_errors(file.notes)


def _put(card: dict[str, Any], path: Sequence[str], value: object) -> None:
    """Sets a value in a card's JSON. None removes it, and with it an object that has nothing else."""
    key, *rest = path
    if rest:
        inner = card.get(key) or {}
        _put(inner, rest, value)
        value = inner or None
    if value is None:
        card.pop(key, None)
    else:
        card[key] = value


def _value(name: str, cell: object) -> object:
    if isinstance(cell, Unreadable):
        raise cell
    text = "" if cell is None else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    if name in _VERBATIM:
        return text
    if len(text) > limits.TEXT:
        raise Unreadable(f"has {len(text):,} characters, and the limit is {limits.TEXT:,}")
    if name in NUMBERS:
        return _number(text.strip())
    if name == "elements":
        return re.findall(r"[^\s;,/+|]+", text)
    if name.endswith("effects"):
        return [_effect(" ".join(part.split())) for part in re.split(r"[;\n]|,(?![0-9])", text) if part.strip()]
    return text


def _number(text: str) -> object:
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        raise Unreadable(f"{text} could be a decimal or have a thousands separator: write the number without one")
    return exact_number(text.replace(",", ".")) if re.fullmatch(_NUMERAL, text) else text


def _effect(text: str) -> dict[str, object]:
    if not (found := _EFFECT.fullmatch(text)):
        raise Unreadable(f'cannot read "{shorten(text)}": write effects like DAMAGE 4; POISON 3 for 3')
    return {"type": found[1], "value": _number(found[2]), "duration": _number(found[3] or "0")}
