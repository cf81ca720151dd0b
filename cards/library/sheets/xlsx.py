"""Rows as an Excel workbook."""

from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font

from .. import limits
from ..problems import CardLoadError, Level, Problem, Refused, show
from . import in_memory
from .cells import Row, SparseRow, letters
from .properties import name_base
from .table import HEADER_WITHIN, NUMBERS, heading_count, known_headings
from .workbook import Sheet, escape, open_sheets

_TEXT = "@"
_CELL_CHARACTERS = 32_767
_WIDTHS = {"description": 60, "lore": 60, "team notes": 60, "effects": 36, "texturePath": 36, "id": 22, "name": 24}


def write(rows: Iterable[Row], numbers: Collection[str] = NUMBERS, *, base: str = "") -> bytes:
    header, *cards = ([escape(value) if isinstance(value, str) else value for value in row] for row in rows)
    _refuse_long_cells(header, cards)
    book = Workbook(write_only=True)
    if base:
        name_base(book, base)
    sheet = book.create_sheet("Cards")
    for index, name in enumerate(header):
        column = sheet.column_dimensions[letters(index)]
        column.width = _WIDTHS.get(str(name).removeprefix("upgrade."), 16)
        if name not in numbers:
            column.number_format = _TEXT  # So that 0042, typed into a new row, stays 0042.
    sheet.freeze_panes = "B2"
    in_memory.start_rows(sheet)
    sheet.append([_cell(sheet, name, font=Font(bold=True)) for name in header])
    wrapped = Alignment(vertical="top", wrap_text=True)
    for row in cards:
        sheet.append([_cell(sheet, value, alignment=wrapped) for value in row])
    return in_memory.content_of(book)


def _refuse_long_cells(header: Row, cards: Iterable[Row]) -> None:
    """openpyxl would cut them without a word."""
    problems = [
        Problem(
            f"takes {len(value):,} characters as a workbook spells it, and a cell holds {_CELL_CHARACTERS:,}: "
            "remove its control characters, or export as CSV",
            owner=f"row {number} ({row[0]}), column {letters(index)} ({header[index]})",
        )
        for number, row in enumerate(cards, 2)
        for index, value in enumerate(row)
        if isinstance(value, str) and len(value) > _CELL_CHARACTERS
    ]
    if problems:
        raise Refused(problems)


def _cell(sheet: Any, value: Any, **style: object) -> Any:
    if value is None:
        return None
    cell = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        cell.data_type, cell.number_format = "s", _TEXT  # Never a formula, whatever it starts with.
    for name, setting in style.items():
        setattr(cell, name, setting)
    return cell


def read(data: bytes, notes: list[Problem], own: Collection[str] = ()) -> Iterator[Row]:
    """The rows of the sheet that has the cards' header. Each other sheet that holds anything gets a note.

    `own` are the names of the library's columns, by which the header is found.
    """
    try:
        headers = {sheet: _header(sheet, own) for sheet in open_sheets(data)}
        most = max(heading_count(header, own) for header in headers.values())
        best = [sheet for sheet, header in headers.items() if heading_count(header, own) == most]
        if len(best) > 1 and most > 1:
            raise CardLoadError(f"the sheets {' and '.join(sheet.title for sheet in best)} all hold cards: keep one")
        chosen = best[0]
        notes += (
            Problem(f"the sheet {show(sheet.title)} is ignored", (), Level.WARNING, "other sheet")
            for sheet in headers
            if sheet is not chosen and any(sheet.rows())
        )
        rows = chosen.whole(known_headings(headers[chosen], own).values())
    except CardLoadError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file, and raises nearly any.
        raise CardLoadError("this is not an Excel workbook (.xlsx), or it is damaged or has a password") from error
    last = max(rows, default=0)
    if last > limits.ROWS:
        raise CardLoadError(f"the sheet has more than the limit of {limits.ROWS:,} rows")
    for number in range(1, last + 1):
        yield SparseRow(rows[number]) if number in rows else ()


def _header(sheet: Sheet, own: Collection[str]) -> Row:
    top = takewhile(lambda row: row[0] <= HEADER_WITHIN, sheet.rows())
    return max((SparseRow(cells) for _, cells in top), key=lambda row: heading_count(row, own), default=SparseRow({}))
