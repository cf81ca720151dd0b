"""The cells of an Excel workbook, as Excel shows them.

openpyxl's public reader cannot tell a formula without a result from an empty cell, hides merged ranges when it streams,
and pads each row up to its last styled cell. So this module drives openpyxl's parser itself.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import fromstring, iterparse

from .. import limits
from ..problems import CardLoadError
from .cells import Merged, Unreadable, letters

#: A row's cells that hold something, by their column's index.
Cells = dict[int, object]

# A workbook spells a UTF-16 unit that XML cannot hold as _x001B_, and the underscore of such text as _x005F_.
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_PERCENTAGE = re.compile(r"[#,]*0(?:\.(0+))?( ?%)")
_UNCALCULATED = "holds a formula that was never calculated: open the workbook in Excel or LibreOffice, and save it"


def escape(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _unescape(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """Keeps the escapes, of which openpyxl would undo just the underscore's."""
        strings = []
        package: Any = self.package
        if part := package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                for _, node in iterparse(source):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        text: Any = Text.from_tree(node)
                        strings.append(text.content)
                        node.clear()
        self.shared_strings = strings

    def awaits_calculation(self) -> bool:
        """Whether the workbook asks to be calculated when it is opened, as one that a program wrote does."""
        settings = fromstring(self.archive.read(self.parser.workbook_part_name)).find(f"{{{SHEET_MAIN_NS}}}calcPr")
        return settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")


class _Parser(WorkSheetParser):
    awaits_calculation = False

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if element.find(FORMULA_TAG) is not None:
            result = element.findtext(VALUE_TAG)
            is_text = element.get("t") == "str" and result is not None
            # In place of a result, programs write nothing, or a 0 and a request to calculate.
            if (cell["value"] is None and not is_text) or (self.awaits_calculation and result in ("", "0")):
                cell["value"] = Unreadable(_UNCALCULATED)
        return cell


class Sheet:
    def __init__(self, worksheet: Any, *, awaits_calculation: bool) -> None:
        self.title: str = worksheet.title
        self._worksheet, self._awaits_calculation = worksheet, awaits_calculation
        #: Known once `rows` has reached its end.
        self._merged_ranges: Iterable[Any] = ()

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """The number and the cells of each row that holds something."""
        sheet, book = self._worksheet, self._worksheet.parent
        with sheet._get_source() as source:
            parser = _Parser(
                source,
                sheet._shared_strings,
                data_only=True,
                epoch=book.epoch,
                date_formats=book._date_formats,
                timedelta_formats=book._timedelta_formats,
            )
            parser.awaits_calculation = self._awaits_calculation
            for number, parsed in parser.parse():
                used = (ReadOnlyCell(sheet, **cell) for cell in parsed if cell["value"] is not None)
                if cells := {cell.column - 1: _value(cell) for cell in used}:
                    yield number, cells
            self._merged_ranges = parser.merged_cells.mergeCell if parser.merged_cells else ()

    def whole(self, columns: Iterable[int]) -> dict[int, Cells]:
        """All rows by their number, with the merged ranges filled in for these columns."""
        rows, columns = dict(self.rows()), list(columns)
        last = min(max(rows, default=0), limits.ROWS)
        for area in self._merged_ranges:
            first = area.min_col - 1
            value = rows.get(area.min_row, {}).get(first)
            below = Merged(value)
            corner = f"{letters(first)}{area.min_row}"
            beside = Merged(Unreadable(f"is merged with {corner}, in another column: unmerge the cells"))
            covered = [column for column in columns if first <= column < area.max_col]
            for number in range(area.min_row, min(area.max_row, last) + 1):
                if number not in rows:
                    continue
                for column in covered:
                    if (number, column) != (area.min_row, first):
                        rows[number][column] = below if column == first or value is None else beside
        return rows


def open_sheets(data: bytes) -> list[Sheet]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
            raise CardLoadError(f"the workbook unpacks to more than the limit of {limits.FILE_BYTES >> 20} MB")
    reader = _Reader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    with warnings.catch_warnings(action="ignore"):
        reader.read()
    awaits_calculation = reader.awaits_calculation()
    return [Sheet(worksheet, awaits_calculation=awaits_calculation) for worksheet in reader.wb.worksheets]


def _value(cell: Any) -> object:
    value = cell.value
    if isinstance(value, Unreadable):
        return value
    if cell.data_type == "e":
        return Unreadable(f"holds the error {value}")
    if isinstance(value, str):
        return _unescape(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number_as_shown(value, cell.number_format or "")
    return Unreadable(f"Excel has turned this cell into a date ({value}): format it as text and type it again")


def _number_as_shown(value: float, number_format: str) -> object:
    """The text of 007 or 50%, which Excel stores as 7 and 0.5. Any other number stays a number."""
    if re.fullmatch("00+", number_format):
        return str(value).zfill(len(number_format))
    if percentage := _PERCENTAGE.fullmatch(number_format):
        decimals, sign = percentage.groups("")
        return f"{value * 100:.{len(decimals)}f}{sign}"
    return value
