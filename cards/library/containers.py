"""Picks JSON, CSV or XLSX by a file's name."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath
from types import ModuleType

from .definitions import Format
from .problems import CardLoadError, Problem
from .progress import Track, untracked
from .reader import CardFile, read_json
from .shapes import D, Shape
from .sheets.table import read_rows, to_rows
from .writer import dump_cards


def is_sheet(name: str) -> bool:
    """Refuses a name that promises some other kind of file: all the rest are taken for JSON."""
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".tsv", ".zip"):
        raise CardLoadError(f"cards are read and written as .json, .csv or .xlsx, not as {suffix}")
    return suffix in (".csv", ".xlsx")


def _container(name: str) -> ModuleType:
    # Imported when needed: openpyxl is slow to load.
    return import_module(".sheets.xlsx" if name.lower().endswith(".xlsx") else ".sheets.csv", __package__)


def read_file(name: str, data: bytes, shape: Shape[D], track: Track = untracked) -> CardFile[D]:
    if not is_sheet(name):
        return read_json(data, shape, track)
    notes: list[Problem] = []
    file = read_rows(_container(name).read(data, notes), shape)
    file.notes += notes
    return file


def write_file(name: str, cards: Sequence[D], shape: Shape[D], format: Format) -> bytes:
    return bytes(_container(name).write(to_rows(cards, shape, format))) if is_sheet(name) else dump_cards(cards)
