"""Which file a command means."""

import os
import sys
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from cards.files import write_atomically
from cards.library import Format
from cards.library.containers import read_file
from cards.library.decoding import is_encoding, read_path, read_stream
from cards.library.learning.files import read_any_version
from cards.library.problems import Problem
from cards.library.progress import Track, untracked
from cards.library.reader import DEFAULT_PATH, CardFile, valid_file
from cards.library.rulebook import Rules
from cards.library.rulebook.declarations import DECKBUILDER
from cards.library.rulebook.files import FILENAME as RULEBOOK_FILE
from cards.library.shapes import BATTLE, SHAPES

STANDARD = "-"
FORMATS = [format.value for format in Format]
#: The built-in rulebooks that a new site can start with, and a file can be checked against.
READY_RULEBOOKS = [*FORMATS, DECKBUILDER]


def add_ruleset(parser: CommandParser) -> None:
    parser.add_argument("--ruleset", choices=SHAPES, default=BATTLE.ruleset, help="whose cards (default: battle)")


def _encoding(name: str) -> str:
    if not is_encoding(name):
        raise ArgumentTypeError(
            f"{name!r} is no known encoding: try windows-1250, windows-1251, gbk, big5 or shift_jis"
        )
    return name


def add_encoding(parser: CommandParser, file: str = "a file") -> None:
    help = f"the encoding of {file} that is not in Unicode, such as windows-1251 (default: windows-1252)"
    parser.add_argument("--encoding", metavar="NAME", type=_encoding, help=help)


def add_path(parser: CommandParser) -> None:
    kinds = "a .json, .csv or .xlsx file, or - for JSON on the standard stream"
    parser.add_argument("path", nargs="?", metavar="PATH", help=f"{kinds} (default: the game's file)")
    add_ruleset(parser)


def _note() -> Path:
    # A file, not a row: `cards check` needs no database, and the path is this machine's alone.
    return Path(settings.CARDSITE_HOME / "game-file")


def remember_game_file(path: Path) -> None:
    write_atomically(_note(), os.fsencode(path.absolute()))


def game_file(ruleset: str, battle: Path | None = None) -> Path:
    """The path of the game's file for a ruleset. The other rulesets' files lie beside the battle cards'."""
    if not battle:
        battle = Path(os.fsdecode(_note().read_bytes()) if _note().is_file() else DEFAULT_PATH)
    return battle if ruleset == BATTLE.ruleset else battle.parent / SHAPES[ruleset].filename


def rulebook_beside(cards: Path) -> Path:
    return cards.parent / RULEBOOK_FILE


def chosen_path(path: str | None, ruleset: str) -> str:
    return str(game_file(ruleset)) if path is None else path


def read_input(path: str) -> bytes:
    return read_stream(sys.stdin.buffer) if path == STANDARD else read_path(path)


def read_cards(
    path: str,
    ruleset: str,
    track: Track = untracked,
    *,
    encoding: str | None = None,
    partial: bool = False,
    rulebook: Rules = None,
) -> CardFile[Any]:
    data = read_input(path)
    return read_file(path, data, SHAPES[ruleset], track, encoding=encoding, partial=partial, rulebook=rulebook)


def read_valid_cards(
    path: str, ruleset: str, encoding: str | None = None, warnings: list[Problem] | None = None, rulebook: Rules = None
) -> tuple[Any, ...]:
    return read_valid_file(path, ruleset, encoding, warnings, rulebook).cards


def read_valid_file(
    path: str, ruleset: str, encoding: str | None = None, warnings: list[Problem] | None = None, rulebook: Rules = None
) -> CardFile[Any]:
    """A file that is only compared with. It may be from before or after a change to the `rulebook`."""
    return valid_file(
        path, lambda: read_any_version(path, read_input(path), SHAPES[ruleset], rulebook, encoding), warnings
    )
