"""A game's cards in a CSV with its own headings. Each row keeps its text, so that an edit changes only one cell."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from .. import limits
from ..problems import CardLoadError, Level, Problem, show
from ..rulebook.layout import Layout
from ..sheets.cells import letters
from .documents import Document, Entry, new_places, read_around, with_others
from .exact import Json

_MOST_COLUMNS = 1_000
_TOTALS = re.compile(r"(?:grand |sub)?totals?:?|sum:?|average:?|avg\.?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    #: As the file spells them, with their quotation marks.
    spelt: list[str]
    ending: str
    delimiter: str

    @cached_property
    def cells(self) -> list[str]:
        return [cell.strip()[1:-1].replace('""', '"') if _is_quoted(cell) else cell for cell in self.spelt]

    @cached_property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def is_remark(self) -> bool:
        return self.cells[0].lstrip().startswith(("#", "//")) and not re.fullmatch(r"#\d+", self.cells[0])

    @property
    def looks_like_totals(self) -> bool:
        """Whether it starts with a word such as "Total". A card may be called that too, so this is only a hint."""
        return bool(_TOTALS.fullmatch(next((cell.strip() for cell in self.cells if cell.strip()), "")))

    @property
    def text(self) -> str:
        return self.delimiter.join(self.spelt)


def _is_quoted(cell: str) -> bool:
    return cell.lstrip(" ").startswith('"')


def rows_of(text: str, delimiter: str) -> Iterator[Row]:
    """The text's rows. The csv module would give a cell's value but not its spelling, which an export must keep."""
    mark = re.escape(delimiter)
    cell = re.compile(rf'( *"(?:[^"]++|"")*+" *|(?! *")[^{mark}\r\n]*+)({mark}|\r\n?|\n|\Z)')
    at, number = 0, 1
    spelt: list[str] = []
    while at < len(text) or spelt:
        if not (found := cell.match(text, at)):
            raise CardLoadError([Problem("a quotation mark is misplaced or never closed", owner=f"row {number}")])
        if len(spelt) > _MOST_COLUMNS or number > limits.ROWS:
            raise CardLoadError(f"the limit is {_MOST_COLUMNS:,} columns and {limits.ROWS:,} rows")
        at = found.end()
        spelling, follower = found.groups()
        spelt.append(spelling)
        if follower != delimiter:
            yield Row(spelt, follower, delimiter)
            number, spelt = number + 1, []


def _headings(row: Row, width: int) -> list[str]:
    """A key for each column. One whose heading is blank or repeated is called by its letter."""
    keys: list[str] = []
    for index in range(max(width, len(row.cells))):
        heading = row.cells[index].strip() if index < len(row.cells) else ""
        keys.append(heading if heading and heading not in keys else f"{heading} column {letters(index)}".strip())
    return keys


class Table:
    """A CSV's rows, parted into its head and its body as the layout says."""

    def __init__(self, text: str, layout: Layout) -> None:
        self.layout = layout
        rows = list(rows_of(text, layout.delimiter))
        if len(rows) < layout.heading_row:
            raise CardLoadError(f"the file has no row {layout.heading_row}, where the headings should be")
        start = layout.heading_row + layout.rows_under_heading
        self.head, self.body = rows[:start], rows[start:]
        width = max(len(row.cells) for row in rows[start - 1 :] or rows)
        self.headings = _headings(rows[layout.heading_row - 1], width)
        self.ending = rows[0].ending or "\n"
        self.last_ending = rows[-1].ending

    def document(self) -> Document:
        id_key = self.layout.keys.get("id")
        if id_key and id_key not in self.headings:
            found = ", ".join(map(show, self.headings[:12]))
            message = f"the rulebook's layout expects the column {show(id_key)}, and the headings are {found}"
            raise CardLoadError([Problem(message, owner=f"row {self.layout.heading_row}")])
        document = Document([], frame={"head": "".join(row.text + self.ending for row in self.head)})
        document.headings = self.headings
        for number, row in enumerate(self.body, len(self.head) + 1):
            is_title = row.filled == 1 and len(self.headings) > 3
            if is_title and not row.is_remark:
                message = "has just one cell, so it is kept as it is and not read as a card"
                document.notes.append(Problem(message, level=Level.WARNING, code="no card", owner=f"row {number}"))
            is_card = row.filled and not row.is_remark and not is_title
            if is_card and row.looks_like_totals:
                message = (
                    "looks like a row of totals, but is read as a card. To leave it out, start the row with #, "
                    "and delete that card in Cardsite if it has been imported"
                )
                document.notes.append(Problem(message, level=Level.WARNING, code="totals", owner=f"row {number}"))
            document.entries.append(Entry(self._card(row) if is_card else None, number, row.text))
        if self._quotes_all:
            document.frame["quoted"] = True
        if not self.last_ending:
            document.frame["unended"] = True
        return document

    @cached_property
    def _quotes_all(self) -> bool:
        return all(_is_quoted(cell) for row in self.body if row.filled > 1 for cell in row.spelt) and bool(self.body)

    def _card(self, row: Row) -> Json:
        return {key: cell for key, cell in zip(self.headings, row.cells, strict=False) if cell}

    def text_with(
        self, rows: Sequence[tuple[Json, Row | None]], others: Sequence[tuple[int, Row]], quoted: bool
    ) -> str:
        """The file with these cards, each with the row whose spelling it keeps. A new key gets a new column."""
        added = list({key: None for card, _ in rows for key in card if key not in self.headings})
        lines, columns = list(self.head), [*self.headings, *added]
        if added:
            heading = lines[self.layout.heading_row - 1]
            padding = [""] * (len(self.headings) - len(heading.spelt))
            spelt = [*heading.spelt, *padding, *map(self._spell, added)]
            lines[self.layout.heading_row - 1] = replace(heading, spelt=spelt)
        lines += with_others([self._row(card, old, columns, quoted, bool(added)) for card, old in rows], others)
        ended = "".join(line.text + (line.ending or self.ending) for line in lines)
        return ended if self.last_ending else ended.removesuffix(lines[-1].ending or self.ending)

    def _row(self, card: Json, old: Row | None, columns: list[str], quoted: bool, is_wider: bool) -> Row:
        spelt = []
        for index, key in enumerate(columns):
            cell = str(card.get(key, ""))
            if old and index < len(old.cells):
                was = old.spelt[index]
                spelt.append(was if old.cells[index] == cell else self._spell(cell, quoted=_is_quoted(was)))
            else:
                spelt.append(self._spell(cell, quoted=quoted))
        # A row that ended early stays as short, unless it now has something for a later column.
        while old and not is_wider and len(spelt) > len(old.spelt) and not card.get(columns[len(spelt) - 1]):
            spelt.pop()
        return Row(spelt, old.ending if old else "", self.layout.delimiter)

    def _spell(self, cell: str, *, quoted: bool = False) -> str:
        if quoted or any(sign in cell for sign in (self.layout.delimiter, '"', "\r", "\n")):
            return '"' + cell.replace('"', '""') + '"'
        return cell


def fresh_text(cards: Mapping[str, Json], layout: Layout) -> str:
    """A whole file with these entries, which are given by their ids."""
    frame, others = read_around(layout.around)
    head = frame.get("head") or "\n" * (layout.heading_row - 1) + f"{layout.keys['id']}\n"
    rows = [(card, None) for card in cards.values()]
    among = [(place, Row([str(entry.raw)], "", layout.delimiter)) for place, entry in others]
    table = Table(str(head), layout)
    text = table.text_with(rows, among, bool(frame.get("quoted")))
    return text.removesuffix(table.ending) if frame.get("unended") else text


def edited_text(
    text: str, old_ids: Sequence[str], cards: Mapping[str, Json], layout: Layout, renamed: Mapping[str, str]
) -> str:
    """The text with these entries in place of its own, in which unchanged cells keep their spelling."""
    table = Table(text, layout)
    document = table.document()
    places = new_places(old_ids, list(cards), renamed)
    by_number = dict(enumerate(table.body, len(table.head) + 1))
    old_rows = {at: by_number[entry.key] for at, entry in zip(places, document.cards, strict=True)}
    rows = [(card, old_rows.get(at)) for at, card in enumerate(cards.values())]
    among = [(place, by_number[entry.key]) for place, entry in document.others(places)]
    return table.text_with(rows, among, bool(document.frame.get("quoted")))
