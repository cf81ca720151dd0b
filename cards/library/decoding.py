"""From a file to its text, in whichever encoding people saved it."""

import codecs
import os
import re
from pathlib import Path
from typing import IO

from . import limits
from .problems import CardLoadError, Level, Problem

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32", "is UTF-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16", "is UTF-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig", "starts with a byte-order mark"),
)
_UNMARKED = ((re.compile(rb"(?:[^\0]\0){2}"), "utf-16-le"), (re.compile(rb"(?:\0[^\0]){2}"), "utf-16-be"))


def read_stream(stream: IO[bytes]) -> bytes:
    data = stream.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise CardLoadError(f"the file is larger than the limit of {limits.FILE_BYTES >> 20} MB")
    return data


def read_path(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream)
    except OSError as error:
        raise CardLoadError(f"cannot read {os.fspath(path)}: {error.strerror}") from error


def decode(data: bytes) -> tuple[str, list[Problem]]:
    """The text, and a note if it was anything but plain UTF-8."""
    encoding, quirk = _guess(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"byte 0x{error.object[error.start]:02X} is not valid {encoding.removesuffix('-sig').upper()}"
        raise CardLoadError([Problem(f"{message}; save the file as UTF-8", owner=f"line {line}")]) from error
    note = Problem(f"the file {quirk}; the game reads only plain UTF-8", level=Level.REPAIRED, code="encoding")
    return text.lstrip("\ufeff"), [note] if quirk else []


def _guess(data: bytes) -> tuple[str, str]:
    for marks, encoding, quirk in _MARKS:
        if data.startswith(marks):
            return encoding, quirk
    for start, encoding in _UNMARKED:
        if start.match(data):
            return encoding, "is UTF-16"
    # A file that mixes UTF-8 with other bytes is damaged UTF-8: as Windows-1252 its accents would be garbled.
    if data.isascii() or not data.decode("utf-8", "ignore").isascii():
        return "utf-8", ""
    return "windows-1252", "is Windows-1252"
