"""From a file to its text, in whichever encoding people saved it."""

import codecs
import os
import re
from itertools import islice
from pathlib import Path
from typing import IO

from . import advice, limits
from .problems import CardLoadError, Level, Problem, show

#: The code of the note that a file is not plain UTF-8, and of the warning that its text may have been misread.
ENCODING = "encoding"
UNSURE_ENCODING = "unsure encoding"

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32", "is UTF-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16", "is UTF-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig", "starts with a byte-order mark"),
)
_UNMARKED = ((re.compile(rb"(?:[^\0]\0){2}"), "utf-16-le"), (re.compile(rb"(?:\0[^\0]){2}"), "utf-16-be"))
_FALLBACK = "windows-1252"  # Detectors are unsure on files as short as ours, so we guess no further.
_FOREIGN_WORD = re.compile(r"[A-Za-z]{0,12}+[^\x00-\x7f](?:[A-Za-z]|[^\x00-\x7f]){0,24}")


def read_stream(stream: IO[bytes]) -> bytes:
    data = stream.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise CardLoadError(f"the file is larger than the limit of {limits.FILE_BYTES >> 20} MB")
    return data


def read_path(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream)
    except IsADirectoryError as error:
        message = (
            "it is a folder, and a file for each card cannot be read. Name one JSON or CSV file with all the cards"
        )
        raise CardLoadError(f"cannot read {os.fspath(path)}: {message}") from error
    except OSError as error:
        raise CardLoadError(f"cannot read {os.fspath(path)}: {error.strerror}") from error


def is_encoding(name: str) -> bool:
    """Whether Python knows an encoding of text files by that name."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return codecs.lookup(name).name not in ("idna", "punycode", "unicode-escape", "raw-unicode-escape")


def decode(data: bytes, encoding: str | None = None) -> tuple[str, list[Problem]]:
    """The text, and notes if it was anything but plain UTF-8.

    `encoding` is for a file that does not show its own, so that naming one cannot garble a file in Unicode.
    """
    chosen, quirk = _choose(data, encoding)
    try:
        text = data.decode(chosen).lstrip("\ufeff")
    except UnicodeError as error:
        raise CardLoadError([_undecodable(data, chosen, error)]) from error
    notes = []
    if quirk:
        notes.append(Problem(f"the file {quirk}; the game reads only plain UTF-8", (), Level.REPAIRED, ENCODING))
    if encoding is None and chosen == _FALLBACK:
        message = f"the file is not UTF-8, so it was read as Windows-1252, which gives {_sample(text)}"
        notes.append(
            Problem(f"{message}. If that is wrong, {advice.NAME_ENCODING()}", (), Level.REPAIRED, UNSURE_ENCODING)
        )
    elif encoding and chosen != encoding and not codecs.lookup(encoding).name.startswith("utf") and not text.isascii():
        message = f"the file is in Unicode, so it was not read as {encoding}. It gives {_sample(text)}"
        notes.append(Problem(message, (), Level.WARNING, UNSURE_ENCODING))
    return text, notes


def encoding_of(data: bytes, encoding: str | None = None) -> str:
    """The encoding that `decode` reads the file in."""
    chosen, _ = _choose(data, encoding)
    return chosen


def _choose(data: bytes, named: str | None) -> tuple[str, str]:
    """The encoding to read the file in, and how that differs from plain UTF-8."""
    for marks, encoding, quirk in _MARKS:
        if data.startswith(marks):
            return encoding, quirk
    for start, encoding in _UNMARKED:
        if start.match(data):
            return encoding, "is UTF-16"
    if named and codecs.lookup(named).name not in ("utf-8", "utf-8-sig") and not _is_utf8_too(data, named):
        return named, f"is {named}"
    # A file that mixes UTF-8 with other bytes is damaged UTF-8: as Windows-1252 its accents would be garbled.
    if named or data.isascii() or not data.decode("utf-8", "ignore").isascii():
        return "utf-8", ""
    return _FALLBACK, "is Windows-1252"


def _is_utf8_too(data: bytes, named: str) -> bool:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return False
    return not (text.isascii() and "2022" in codecs.lookup(named).name)  # ISO 2022 spells all its text in ASCII.


def _undecodable(data: bytes, encoding: str, error: UnicodeError) -> Problem:
    name = encoding.removesuffix("-sig").upper()
    hint = f"save the file as UTF-8, or {advice.NAME_ENCODING()}"
    if not isinstance(error, UnicodeDecodeError):
        return Problem(f"the file is not valid {name}; {hint}")
    line = data.count(b"\n", 0, error.start) + 1
    return Problem(f"byte 0x{error.object[error.start]:02X} is not valid {name}; {hint}", owner=f"line {line}")


def _sample(text: str) -> str:
    """The first few words that are not ASCII, by which a reader can tell whether the encoding is right."""
    return ", ".join(show(found[0]) for found in islice(_FOREIGN_WORD.finditer(text), 3))
