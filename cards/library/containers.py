"""Picks JSON, CSV or XLSX by a file's name."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath
from types import ModuleType

from .definitions import Format
from .progress import Track, untracked
from .reader import CardFile, read_json
from .shapes import D, Shape
from .sheets.table import read_rows, to_rows
from .writer import dump_cards


def is_sheet(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".csv", ".xlsx")


def _container(name: str) -> ModuleType:
    # Imported when needed: openpyxl is slow to load.
    return import_module(".sheets.xlsx" if name.lower().endswith(".xlsx") else ".sheets.csv", __package__)


def read_file(name: str, data: bytes, shape: Shape[D], track: Track = untracked) -> CardFile[D]:
    return read_rows(_container(name).read(data), shape) if is_sheet(name) else read_json(data, shape, track)


def write_file(name: str, cards: Sequence[D], shape: Shape[D], format: Format) -> bytes:
    return bytes(_container(name).write(to_rows(cards, shape, format))) if is_sheet(name) else dump_cards(cards)
