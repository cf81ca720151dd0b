"""Picks JSON, CSV or XLSX by a file's name."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, cast

from .definitions import CardDefinition
from .layouts.documents import refuse_resource_file
from .layouts.files import is_game_file, layout_of, read_game_file, write_game_file
from .problems import CardLoadError, Level, Problem
from .progress import Track, untracked
from .reading.card_file import CardFile
from .reading.json_cards import read_json
from .rulebook import Rules, rulebook_for
from .shapes import BATTLE, D, Shape
from .sheets import csv
from .sheets.table import columns, number_columns, read_rows, to_rows
from .sheets.team import with_team_columns
from .team import TeamValues
from .writer import dump_cards


def refuse_unsupported_suffix(name: str) -> None:
    """Raises CardLoadError if the name promises a kind of file that is not read, such as .ods."""
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".tsv", ".zip"):
        raise CardLoadError(f"cards are read and written as .json, .csv or .xlsx, not as {suffix}")


def is_sheet(name: str) -> bool:
    """Whether the name ends in .csv or .xlsx. Any other is taken for JSON, unless its suffix is refused."""
    refuse_unsupported_suffix(name)
    return PurePath(name).suffix.lower() in (".csv", ".xlsx")


def is_our_sheet(name: str, shape: Shape[Any], rules: Rules, data: bytes = b"") -> bool:
    """Whether it is a spreadsheet for the team, as against the file of a game that keeps its cards in a CSV."""
    return is_sheet(name) and not (shape is BATTLE and is_game_file(name, rules, data))


def is_workbook(name: str) -> bool:
    return name.lower().endswith(".xlsx")


def suffix_warnings(name: str) -> list[Problem]:
    """A warning if an export by that name would be JSON although the name does not say so."""
    suffix = PurePath(name).suffix
    if is_sheet(name) or suffix.lower() in ("", ".json"):
        return []
    message = f"holds JSON in spite of its name: cards are written as .json, .csv or .xlsx, and not as {suffix}"
    return [Problem(message, (), Level.WARNING, "suffix", name)]


def read_file(
    name: str,
    data: bytes,
    shape: Shape[D],
    track: Track = untracked,
    *,
    encoding: str | None = None,
    partial: bool = False,
    rulebook: Rules = None,
) -> CardFile[D]:
    """The file's cards, still to be validated.

    `encoding` is that of a text file that is not in Unicode. A `partial` sheet may lack any column but the id.
    """
    refuse_resource_file(data)
    goes_by_layout = shape is BATTLE and layout_of(rulebook) and not partial
    if goes_by_layout and not is_our_sheet(name, shape, rulebook, data):
        return cast(CardFile[D], read_game_file(data, rulebook_for(rulebook), track, encoding))
    if not is_sheet(name):
        return read_json(data, shape, track, encoding, rulebook=rulebook)
    notes: list[Problem] = []
    own = columns(shape, rulebook)
    if is_workbook(name):
        from .sheets import xlsx  # openpyxl is slow to load.

        rows = xlsx.read(data, notes, own)
    else:
        rows = csv.read(data, notes, encoding, own)
    file = read_rows(rows, shape, partial=partial, rulebook=rulebook)
    file.notes[:0] = notes
    return file


def write_file(
    name: str, cards: Sequence[D], shape: Shape[D], format: Rules, *, base: str = "", team: TeamValues | None = None
) -> bytes:
    """The bytes of a file by that name with these cards.

    A workbook carries the name of its `base`, for `named_base` to find when it comes back. Only a spreadsheet of ours
    gets the `team`'s values.
    """
    if not is_our_sheet(name, shape, format):
        if shape is BATTLE and layout_of(format):
            return write_game_file(cast(Sequence[CardDefinition], cards), rulebook_for(format))
        return dump_cards(cards)
    rows = to_rows(cards, shape, format)
    if team:
        rows = with_team_columns(rows, team)
    if is_workbook(name):
        from .sheets import xlsx

        return xlsx.write(rows, number_columns(shape, format), base=base)
    return csv.write(rows)


def named_base(name: str, data: bytes) -> str:
    """The name of the export that a workbook started from. Other files have none."""
    if not is_workbook(name):
        return ""
    from .sheets import properties

    return properties.named_base(data)
