"""Rows as an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from .. import limits
from ..problems import CardLoadError, Level, Problem, show
from .table import HEADER_WITHIN, NUMBERS, Row, Unreadable, heading_count

_EXCEL_ROWS = 1_048_576
_TEXT = "@"
_WIDTHS = {"description": 60, "lore": 60, "effects": 36, "texturePath": 36, "id": 22, "name": 24}
# A workbook spells the characters that XML cannot hold as _x001B_, and the underscore of such text as _x005F_.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write(rows: Iterable[Row]) -> bytes:
    book, rows = Workbook(write_only=True), iter(rows)
    sheet, header = book.create_sheet("Cards"), next(rows)
    for index, name in enumerate(header, 1):
        column = sheet.column_dimensions[get_column_letter(index)]
        column.width = _WIDTHS.get(str(name).removeprefix("upgrade."), 16)
        if name not in NUMBERS:
            column.number_format = _TEXT  # So that 0042, typed into a new row, stays 0042.
    sheet.freeze_panes = "B2"
    sheet.append([_cell(sheet, name, font=Font(bold=True)) for name in header])
    wrapped = Alignment(vertical="top", wrap_text=True)
    for row in rows:
        sheet.append([_cell(sheet, value, alignment=wrapped) for value in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _cell(sheet: Any, value: Any, **style: object) -> Any:
    if value is None:
        return None
    text = isinstance(value, str)
    cell = WriteOnlyCell(sheet, _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value) if text else value)
    if text:
        cell.data_type, cell.number_format = "s", _TEXT  # Never a formula, whatever it starts with.
    for name, setting in style.items():
        setattr(cell, name, setting)
    return cell


def read(data: bytes, notes: list[Problem]) -> Iterator[Row]:
    """The rows of the sheet that has the cards' header. Each other sheet that holds anything gets a note."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
                raise CardLoadError(f"the workbook unpacks to more than the limit of {limits.FILE_BYTES >> 20} MB")
        with warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        scores = [max(map(heading_count, islice(_rows(sheet), HEADER_WITHIN)), default=0) for sheet in sheets]
        best = [sheet for sheet, score in zip(sheets, scores, strict=True) if score == max(scores)]
        if len(best) > 1 and max(scores) > 1:
            raise CardLoadError(f"the sheets {' and '.join(sheet.title for sheet in best)} all hold cards: keep one")
        notes += (
            Problem(f"the sheet {show(sheet.title)} is ignored", (), Level.WARNING, "other sheet")
            for sheet in sheets
            if sheet is not best[0] and any(map(any, _rows(sheet)))
        )
        yield from _rows(best[0])
    except CardLoadError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file, and raises nearly any.
        raise CardLoadError("this is not an Excel workbook (.xlsx), or it is damaged or has a password") from error


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write wrong ones, which would cut rows off.
    for row in islice(sheet.iter_rows(), _EXCEL_ROWS):
        yield [_value(cell) for cell in row]


def _value(cell: Any) -> object:
    value = cell.value
    if cell.data_type == "e":
        return Unreadable(f"holds the error {value}")
    if isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if value is None or isinstance(value, int | float):
        zeros = value is not None and re.fullmatch("00+", cell.number_format or "")
        return str(value).zfill(len(zeros[0])) if zeros else value
    return Unreadable(f"Excel has turned this cell into a date ({value}): format it as text and type it again")
