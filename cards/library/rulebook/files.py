"""The file `rulebook.json`, both ways."""

import json
import os
from collections.abc import Mapping
from typing import Any

from ..decoding import read_path
from ..jsonfile import parse_json
from ..problems import CardLoadError, Problem, refuse_errors, show
from ..readable import readable_json
from ..repairs import Fields
from .declarations import BUILT_IN, RULEBOOK
from .rulebook import Rulebook, rulebook_for

FILENAME = "rulebook.json"


def read_rulebook(document: object, notes: list[Problem] | None = None) -> Rulebook:
    """The rulebook in anyone's parsed JSON. Raises CardLoadError with every error, and adds warnings to `notes`."""
    if not isinstance(document, dict):
        raise CardLoadError(f'a rulebook must be an object with "extends", got {show(document)}')
    if "cards" in document and "extends" not in document:
        raise CardLoadError("this is a file of cards, not a rulebook")
    problems: list[Problem] = []
    rulebook = Rulebook(RULEBOOK.read(Fields(document, RULEBOOK.keys, problems)))
    problems += rulebook.problems()
    refuse_errors(problems)
    if notes is not None:
        notes += problems
    return rulebook


def parse_rulebook(data: bytes, name: str = FILENAME, notes: list[Problem] | None = None) -> Rulebook:
    """The rulebook in a file's bytes. Each error names the file."""
    try:
        document, _ = parse_json(data)
        return read_rulebook(document, notes)
    except CardLoadError as error:
        raise CardLoadError(problem.in_file(name) for problem in error.problems) from error


def load_rulebook(path: str | os.PathLike[str]) -> Rulebook:
    return parse_rulebook(read_path(path), os.fspath(path))


def as_rulebook(given: Rulebook | Mapping[str, Any] | str | os.PathLike[str]) -> Rulebook:
    """The rulebook that a program means: itself, its JSON, a built-in one's name, or the path of its file."""
    if isinstance(given, Rulebook):
        return given
    if isinstance(given, Mapping):
        document, _ = parse_json(json.dumps(dict(given)).encode())
        return read_rulebook(document)
    return rulebook_for(given) if isinstance(given, str) and given in BUILT_IN else load_rulebook(given)


def dump_rulebook(rulebook: Rulebook) -> bytes:
    return readable_json(rulebook.to_json())
