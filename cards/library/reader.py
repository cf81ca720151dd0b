"""Loads the cards of a file, and refuses one that has errors."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from .containers import read_file
from .decoding import UNSURE_ENCODING, read_path
from .definitions import CardDefinition, Format
from .problems import CardLoadError, Problem, refuse_errors
from .reading.card_file import NO_CARDS, TOO_MANY_ERRORS, UNREADABLE, CardFile, refuse_other_ruleset
from .reading.json_cards import read_entries, read_json
from .rulebook import Rulebook
from .rulebook.files import as_rulebook
from .shapes import BATTLE, D

__all__ = [
    "DEFAULT_PATH",
    "NO_CARDS",
    "TOO_MANY_ERRORS",
    "UNREADABLE",
    "CardFile",
    "load_cards",
    "read_entries",
    "read_json",
    "refuse_other_ruleset",
    "valid_cards",
    "valid_file",
]

DEFAULT_PATH = "configs/cards.json"


def load_cards(
    path: str | os.PathLike[str] = DEFAULT_PATH,
    format: Format | str | None = None,
    *,
    rulebook: Rulebook | Mapping[str, Any] | str | os.PathLike[str] | None = None,
) -> tuple[CardDefinition, ...]:
    """The battle cards of a file, read as `cards import` would.

    `rulebook` is a Rulebook, its JSON, the path of its file, or the name of a built-in one. Without it, the file must
    be in a released format, which is detected unless it is given.
    """
    if format and rulebook is not None:
        raise ValueError("give a format or a rulebook, not both")
    rules = None if rulebook is None else as_rulebook(rulebook)
    name = os.fspath(path) if rules and rules.layout else DEFAULT_PATH
    file = read_file(name, read_path(path), BATTLE, rulebook=rules)
    if rules:
        refuse_errors(file.problems(rules))
    else:
        refuse_errors(file.problems(Format(format) if format else file.format))
    return file.cards


def valid_cards(name: str, read: Callable[[], CardFile[D]], warnings: list[Problem] | None = None) -> tuple[D, ...]:
    return valid_file(name, read, warnings).cards


def valid_file(name: str, read: Callable[[], CardFile[D]], warnings: list[Problem] | None = None) -> CardFile[D]:
    """A file that its rulebook accepts. Each problem names the file, for where more than one is read.

    If the file's encoding is in doubt, that is added to `warnings`.
    """
    try:
        file = read()
        refuse_errors(file.problems(file.rulebook))
    except CardLoadError as error:
        raise CardLoadError(problem.in_file(name) for problem in error.problems) from error
    if warnings is not None:
        warnings += (note.of(name) for note in file.notes if note.code == UNSURE_ENCODING)
    return file
