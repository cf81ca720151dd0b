"""Reads a JSON file in our own format: an object with a `cards` list."""

from collections.abc import Sequence

from .. import advice
from ..jsonfile import parse_json
from ..problems import CardLoadError, Level, Problem, show
from ..progress import Track, untracked
from ..repairs import Fields
from ..rulebook import Rules
from ..shapes import D, Shape
from ..validation import size_fault
from .card_file import CardFile, refuse_other_ruleset

_COMBAT_KEYS = {"decks", "enemies", "encounters", "campaigns"}


def read_json(
    data: bytes, shape: Shape[D], track: Track = untracked, encoding: str | None = None, *, rulebook: Rules = None
) -> CardFile[D]:
    entries, notes = json_entries(data, encoding)
    file = read_entries(entries, shape, track, rulebook=rulebook)
    file.notes += notes
    return file


def json_entries(data: bytes, encoding: str | None = None) -> tuple[list[object], list[Problem]]:
    """A JSON file's `cards` list as it was parsed, and notes on what was forgiven."""
    document, notes = parse_json(data, encoding)
    if not isinstance(document, dict):
        raise CardLoadError(f'the file must be an object with a "cards" list, got {show(document)}')
    entries = Fields(document, ("cards",), notes, others=Level.WARNING).get("cards")
    if not isinstance(entries, list):
        found = "is missing" if entries is None else f"must be a list, got {show(entries)}"
        hint = f". {advice.IMPORT_COMBAT_CONTENT()}" if _COMBAT_KEYS & document.keys() else ""
        raise CardLoadError(f'the "cards" list {found}{hint}')
    return entries, notes


def read_entries(
    entries: Sequence[object], shape: Shape[D], track: Track = untracked, *, rulebook: Rules = None
) -> CardFile[D]:
    """The cards of an already parsed `cards` list."""
    if fault := size_fault(len(entries)):
        raise CardLoadError(f"the file {fault}")
    refuse_other_ruleset((key for raw in entries[:100] if isinstance(raw, dict) for key in raw), shape, rulebook)
    file = CardFile(shape, rulebook=rulebook)
    for raw in track(entries, "Reading"):
        file.add(raw, [])
    return file
