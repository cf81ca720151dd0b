"""Rows as CSV that Excel opens cleanly, and CSV as people save it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from .. import limits
from ..decoding import decode
from ..problems import CardLoadError, Problem
from .table import HEADER_WITHIN, Row, heading_count

# Text that a spreadsheet would run as a formula, or turn into a number, date or truth value. It is written behind an
# apostrophe, and so is such text that already starts with apostrophes, which lets reading drop exactly one.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
_RISKY = re.compile(
    rf"'*+(?:[\t\r\n]|\s*+(?:[=+\-@＝＋－＠]|(?:true|false)\s*+\Z|(?=\D*+\d)(?:{_MONTH}|[ap]m|[\de.,:/%$€£()+\-\s])++\Z))",
    re.IGNORECASE,
)


def write(rows: Iterable[Row]) -> bytes:
    out = io.StringIO()
    guarded = ([f"'{cell}" if isinstance(cell, str) and _RISKY.match(cell) else cell for cell in row] for row in rows)
    # Quoted, so that text stays in its cell in an Excel that splits on semicolons.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(guarded)
    return out.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads accents as Windows-1252.


def read(data: bytes, notes: list[Problem]) -> Iterator[Row]:
    text, _ = decode(data)
    if not text.strip():
        raise CardLoadError("the file is empty")
    delimiter = max(",;\t|", key=lambda candidate: _headings_with(candidate, text))
    number = 0
    try:
        for row in _reader(text, delimiter, strict=True):
            number += 1
            yield [cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell for cell in row]
    except csv.Error as error:
        too_long = f"a cell is over the limit of {limits.TEXT:,} characters, or " * ("field limit" in str(error))
        cause = f"{too_long}a quotation mark is misplaced or never closed"
        raise CardLoadError([Problem(cause, owner=f"row {number + 1}")]) from error


def _reader(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _headings_with(delimiter: str, text: str) -> int:
    start = text[: csv.field_size_limit()]
    return max(map(heading_count, islice(_reader(start, delimiter, strict=False), HEADER_WITHIN)))
