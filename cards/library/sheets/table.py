"""Between cards and rows of cells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import chain, islice
from typing import Any

from .. import limits
from ..battle import UPGRADE_KEYS
from ..definitions import Format
from ..diff import flatten
from ..jsonfile import exact_number
from ..problems import CardLoadError, Level, Problem, refuse_errors, shorten, show
from ..reader import UNREADABLE, CardFile, refuse_other_ruleset
from ..shapes import BATTLE, SHAPES, D, Definition, Shape, to_json
from ..values import id_fault

Row = Sequence[object]
HEADER_WITHIN = 50

NUMBERS = ("cost", "upgrade.cost", "strength", "level")
_VERBATIM = ("id", "name", "description", "lore", "texturePath", "upgrade.name", "upgrade.description")
_NUMERAL = r"[+-]?[0-9]+(?:[.,][0-9]+)?"
_EFFECT = re.compile(rf"([^\W\d]+(?: [^\W\d]+)?) ?({_NUMERAL})(?: for ({_NUMERAL})(?: turns?)?)?", re.IGNORECASE)
_QUIET = ("spelling", "number", "empty key")  # Ordinary in a spreadsheet, and the game never sees one.


class Unreadable(ValueError):
    """A cell that holds no usable value. Containers put one in the cell's place."""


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


def heading_count(row: Row) -> int:
    return len({_plain(cell) for cell in row} & _HEADINGS.keys())


def _blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@dataclass
class SheetFile(CardFile[D]):
    ordered: bool = False
    row_numbers: list[int] = field(default_factory=list)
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
            f"{_letters(self.header[name])} ({name})" if name in self.header else name
        )
        if within and isinstance(within[0], int):
            place += f", item {within[0] + 1}"
        return replace(problem, owner=place, path=within[1:])


def read_rows(rows: Iterable[Row], shape: Shape[D]) -> SheetFile[D]:
    numbered = enumerate(rows, 1)
    top = list(islice(numbered, HEADER_WITHIN))
    header_number, headings = max(top, key=lambda numbered_row: heading_count(numbered_row[1]), default=(0, ()))
    if heading_count(headings) < 2:
        raise CardLoadError(
            f"no header in the first {HEADER_WITHIN} rows: it must name {', '.join(columns(shape, Format.BASE))}"
        )
    file = SheetFile(shape)
    _read_header(file, header_number, headings)
    named = {index for index, heading in enumerate(headings) if not _blank(heading)}
    for number, row in chain(top[header_number:], numbered):
        if all(map(_blank, row)):
            continue
        if len(file.entries) == limits.CARDS:
            raise CardLoadError(f"the file has more than the limit of {limits.CARDS:,} cards")
        for index in [index for index, cell in enumerate(row) if index not in named and not _blank(cell)][:1]:
            place = f"row {number}, column {_letters(index)}"
            file.notes.append(Problem(f"{show(row[index])} stands in a column that has no heading", owner=place))
        _read_card(file, row)
        file.row_numbers.append(number)
    return file


def _read_header(file: SheetFile[Any], number: int, headings: Row) -> None:
    refuse_other_ruleset((_HEADINGS.get(_plain(heading), "") for heading in headings), file.shape)
    known = {_plain(name): name for name in columns(file.shape)}
    for index, heading in enumerate(headings):
        name, place = known.get(_plain(heading)), f"row {number}, column {_letters(index)}"
        if name in file.header:
            file.notes.append(Problem(f"{name} is already column {_letters(file.header[name])}", owner=place))
        elif name:
            file.header[name] = index
        elif nearest := get_close_matches(_plain(heading), known, n=1, cutoff=0.7):
            file.notes.append(
                Problem(f"unknown column {show(heading)}. Did you mean {known[nearest[0]]}?", owner=place)
            )
        elif not _blank(heading):
            file.notes.append(
                Problem(f"the column {show(heading)} is ignored", (), Level.WARNING, "other column", place)
            )
    optional = () if file.shape is BATTLE else ("ability", "description", "texturePath")
    for name in columns(file.shape, Format.BASE):
        if name not in file.header and name not in optional:
            file.notes.append(Problem(f"the column {name} is missing", owner=f"row {number}"))
    refuse_errors(file.notes)


def _read_card(file: SheetFile[Any], row: Row) -> None:
    card: dict[str, Any] = {}
    notes: list[Problem] = []
    for name, index in file.header.items():
        cell, path = row[index] if index < len(row) else None, tuple(name.split("."))
        if _blank(cell) and name != "description":
            continue
        try:
            value = _value(name, cell)
        except Unreadable as error:
            value = None
            notes.append(Problem(str(error), path, code=UNREADABLE))
        (card.setdefault("upgrade", {}) if path[1:] else card)[path[-1]] = value
    file.add(card, notes)
    notes[:] = [note for note in notes if note.code not in _QUIET]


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
