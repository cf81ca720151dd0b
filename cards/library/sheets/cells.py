"""Rows and cells, as the containers hand them to `table`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..fields import Unreadable as Unreadable
from ..values import is_blank

Row = Sequence[object]


@dataclass(frozen=True, slots=True)
class Merged:
    """A cell that a merged range covers. It shows `value`, but does not by itself make its row a card."""

    value: object


@dataclass(frozen=True, slots=True)
class SparseRow(Sequence[object]):
    """A row that keeps only the cells that hold something, as a sheet is 16,384 columns wide."""

    cells: Mapping[int, object]

    def __len__(self) -> int:
        return max(self.cells, default=-1) + 1

    def __getitem__(self, index: Any) -> Any:
        columns = range(len(self))[index]
        return [self.cells.get(column) for column in columns] if isinstance(columns, range) else self.cells.get(columns)


def filled(row: Row) -> dict[int, object]:
    """The cells that hold something of their own, by their column's index."""
    if isinstance(row, SparseRow):
        return {index: cell for index, cell in row.cells.items() if not is_blank(cell) and not isinstance(cell, Merged)}
    return {index: cell for index, cell in enumerate(row) if cell != "" and not is_blank(cell)}


def shown(row: Row, index: int) -> object:
    """What a reader of the sheet sees in that column, or None."""
    if isinstance(row, SparseRow):
        cell = row.cells.get(index)
        return cell.value if isinstance(cell, Merged) else cell
    return row[index] if index < len(row) else None


def letters(index: int) -> str:
    """A column's name in a spreadsheet: A for 0, AA for 26."""
    last = chr(ord("A") + index % 26)
    return last if index < 26 else letters(index // 26 - 1) + last


def cell_place(row_number: int, index: int) -> str:
    """A cell as a message names it: `row 2, column D`."""
    return f"row {row_number}, column {letters(index)}"


def as_text(cell: object) -> str:
    """The cell's text. Excel keeps every number as a float, so 6.0 gives `6`."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)
