"""Rows as CSV that Excel opens cleanly, and CSV as people save it."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from .. import limits
from ..decoding import UNSURE_ENCODING, decode
from ..problems import CardLoadError, Level, Problem, show
from .cells import Row, Unreadable, cell_place
from .table import HEADER_WITHIN, NUMBERS, heading_count, known_headings

# What Excel, LibreOffice and Google Sheets save for a formula that failed, in English and in their common translations.
_ERROR = (
    r"(?:#(?:N/A|N/D|N/B|NV|Н/Д|N/D!|DIV/0!|¡DIV/0!|ДЕЛ/0!|DZIEL/0!|¿NOMBRE\?|(?:NAME|NOM|NOME|NAAM|NAZWA|ИМЯ)\?|#{5,}"
    r"|¡?(?:REF|VALUE|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR|BEZUG|WERT|ZAHL|VALEUR|NOMBRE|VALOR"
    r"|VALORE|RIF|VERW|WAARDE|ADR|ARG|ССЫЛКА|ЗНАЧ|ЧИСЛО)!)|Err:5\d\d)"
)
_IS_ERROR = re.compile(rf"\s*+{_ERROR}\s*+")
# Text that a spreadsheet would run as a formula, or turn into a number, date, truth value or error. It is written
# behind an apostrophe, and so is such text that already starts with apostrophes, which lets reading drop exactly one.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
_RISKY = re.compile(
    rf"'*+(?:[\t\r\n]|\s*+(?:[=+\-@＝＋－＠]|(?:true|false|{_ERROR})\s*+\Z"
    rf"|(?=\D*+\d)(?:{_MONTH}|[ap]m|[\de.,:/%$€£()+\-\s])++\Z))",
    re.IGNORECASE,
)
# Saving in a code page leaves a question mark for each letter that it lacks. Those that end a sentence are typed.
_QUESTION_MARKS = re.compile(r"(?<![\w?!.])\?{2,}+")
_UNICODE_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
#: Far more than a sheet's columns and the commas in a card's texts together.
_DELIMITERS_IN_A_ROW = 1_000_000


def write(rows: Iterable[Row]) -> bytes:
    out = io.StringIO()
    guarded = ([f"'{cell}" if isinstance(cell, str) and _RISKY.match(cell) else cell for cell in row] for row in rows)
    # Quoted, so that text stays in its cell in an Excel that splits on semicolons.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(guarded)
    return out.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads accents as Windows-1252.


def read(data: bytes, notes: list[Problem], encoding: str | None = None, own: Collection[str] = ()) -> Iterator[Row]:
    """`own` are the names of the library's columns, by which the header is found."""
    text, decoding_notes = decode(data, encoding)
    # The game never reads a spreadsheet, so all that matters is whether we read it right.
    notes += (replace(note, level=Level.WARNING) for note in decoding_notes if note.code == UNSURE_ENCODING)
    if not text.strip():
        raise CardLoadError("the file is empty")
    notes += _lost_letters(data, text)
    headers = {delimiter: _header(text, delimiter, own) for delimiter in ",;\t|"}
    delimiter = max(headers, key=lambda candidate: heading_count(headers[candidate], own))
    number_columns = [index for name, index in known_headings(headers[delimiter]).items() if name in NUMBERS]
    for number, (row, lines) in enumerate(_records(text, delimiter), 1):
        # A program that quotes all text, as `write` does, leaves no quotation mark astray.
        if len(lines) > 1 and not (lines[0].startswith('"') and "\n" not in row[0]):
            notes += _swallowed_rows(row, number, delimiter, number_columns)
        yield [_value(cell) for cell in row] if any(row) else ()


def _lost_letters(data: bytes, text: str) -> Iterator[Problem]:
    """A warning if the file may have been saved in a code page, and has question marks where a word should be."""
    shows_unicode = data.startswith(_UNICODE_MARKS) or (not data.isascii() and data == text.encode(errors="replace"))
    if not shows_unicode and (found := _QUESTION_MARKS.search(text)):
        line = text.count("\n", 0, found.start()) + 1
        yield Problem(
            f"{show(found[0])} may be letters that were lost when the file was saved. "
            "If so, save the sheet again as “CSV UTF-8” or as a workbook",
            level=Level.WARNING,
            code="lost letters",
            owner=f"line {line}",
        )


def _value(cell: str) -> object:
    if cell.startswith("'") and _RISKY.match(cell):
        return cell[1:]
    if _IS_ERROR.fullmatch(cell):
        return Unreadable(f"holds the error {cell.strip()[:20]}: mend its formula, or start it with ' if it is text")
    return cell


def _header(text: str, delimiter: str, own: Collection[str]) -> list[str]:
    start = io.StringIO(text[: csv.field_size_limit()], newline="")
    top = islice(csv.reader(start, delimiter=delimiter, skipinitialspace=True), HEADER_WITHIN)
    return max(top, key=lambda row: heading_count(row, own))


def _records(text: str, delimiter: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each row's cells, and the lines of text that they came from."""
    lines: list[str] = []
    number, delimiters = 1, 0

    def feed() -> Iterator[str]:
        nonlocal delimiters
        for found in _LINE.finditer(text):
            delimiters += text.count(delimiter, *found.span())
            if delimiters > _DELIMITERS_IN_A_ROW:
                raise CardLoadError([Problem("has far more columns than a spreadsheet can", owner=f"row {number}")])
            lines.append(found[0])
            yield lines[-1]

    try:
        for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
            if number > limits.ROWS:
                raise CardLoadError(f"the file has more than the limit of {limits.ROWS:,} rows")
            yield row, lines
            lines, number, delimiters = [], number + 1, 0
    except csv.Error as error:
        cause = "a quotation mark is misplaced or never closed"
        if sum(map(len, lines)) > csv.field_size_limit():
            cause = f"a cell is over the limit of {limits.TEXT:,} characters, or {cause}"
        raise CardLoadError([Problem(cause, owner=f"row {number}")]) from error


def _swallowed_rows(row: list[str], number: int, delimiter: str, number_columns: list[int]) -> Iterator[Problem]:
    """Notes each cell of several lines that would be whole rows without its quotation marks.

    Two stray marks, as in `"Hold still` and `a blade of 12"`, are valid CSV that makes one cell of all between them.
    Prose can have the right number of commas by chance, so only rows with a number in its column are an error.
    """
    width = max((index + 1 for index, cell in enumerate(row) if cell), default=0)

    def looks_like_a_row(cells: list[str]) -> bool:
        if len(cells) < max(width, 2):
            return False
        # A comma in the text moves the cells after it, so columns are counted from both ends.
        places = [*number_columns, *(column + len(cells) - len(row) for column in number_columns)]
        return not places or any(cell.strip().isdigit() for place, cell in enumerate(cells) if place in places)

    for index, cell in enumerate(row):
        if len(lines := cell.splitlines()) < 2:
            continue
        first = [*row[:index], *lines[0].split(delimiter)]
        later = [line.split(delimiter) for line in lines[1:]]
        later[-1] += row[index + 1 :]
        if not (looks_like_a_row(first) and any(map(looks_like_a_row, later))):
            continue
        yield Problem(
            f"the quotation mark before {show(lines[0].split(delimiter)[0])} makes one cell of {len(lines):,} lines "
            'that look like rows. A mark that is part of the text must be doubled, in a quoted cell: "a 12"" blade"',
            level=Level.ERROR if number_columns else Level.WARNING,
            code="stray quote",
            owner=cell_place(number, index),
        )
