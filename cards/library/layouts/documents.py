"""What a game's file is made of, in JSON or CSV: its cards' entries, and what stands among them."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..problems import CardLoadError, Problem, Refused, show
from .exact import Json, loads

T = TypeVar("T")
#: The place of something that follows the last card, however many there are.
AT_THE_END = -1
_RESOURCES = {
    "Unity": re.compile(rb"(?:\xef\xbb\xbf)?%YAML [^\n]*\n%TAG !u!"),
    "Godot": re.compile(rb"(?:\xef\xbb\xbf)?\s*\[gd_(?:resource|scene)\b|RSRC|RSCC"),
}
ONE_FILE = "Cardsite reads one JSON or CSV file that holds all the cards"


@dataclass
class Entry:
    #: None for what is no card: a comment, a blank row, or a null in a list.
    card: Json | None
    #: Its key in a map, or its row's number in a CSV.
    key: Any = None
    #: A JSON value, or the text of a row.
    raw: Any = None


@dataclass
class Document:
    entries: list[Entry]
    notes: list[Problem] = field(default_factory=list)
    #: What a fresh file needs beside the entries.
    frame: Json = field(default_factory=dict)
    #: A CSV's columns, some of which may be blank throughout.
    headings: Sequence[str] = ()

    @property
    def cards(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.card is not None]

    def others(self, places: Sequence[int | None] | None = None) -> Iterator[tuple[int, Entry]]:
        """Each entry that is no card, with how many cards come before it.

        `places` has each card's index in a new list, or None if it is gone. The counts are then for that list.
        """
        total = len(self.cards)
        cards_seen = 0
        cards_before = 0
        for entry in self.entries:
            if entry.card is None:
                is_last = total > 0 and cards_seen == total
                yield (AT_THE_END if is_last else cards_before), entry
                continue
            place = cards_seen if places is None else places[cards_seen]
            if place is not None:
                cards_before = place + 1
            cards_seen += 1

    def around(self) -> Json:
        """All that the file holds beside its cards, as a layout's `around` keeps it."""
        others = [
            [place, entry.key if isinstance(entry.key, str) else None, entry.raw] for place, entry in self.others()
        ]
        return {**self.frame, "among": others} if others else dict(self.frame)


def read_around(around: str) -> tuple[Json, list[tuple[int, Entry]]]:
    """The frame and the other entries in a layout's `around`."""
    try:
        frame = dict(loads(around or "{}"))
        return frame, [(int(place), Entry(None, key, raw)) for place, key, raw in frame.pop("among", ())]
    except (ValueError, TypeError) as error:
        raise Refused("the layout's `around` is damaged: import the game's file to mend it") from error


def with_others(cards: Sequence[T], others: Sequence[tuple[int, T]]) -> list[T]:
    """The cards, with each other entry after as many of them as its place says."""
    by_place = defaultdict(list)
    for place, other in others:
        by_place[place if 0 <= place < len(cards) else len(cards)].append(other)
    entries: list[T] = []
    for place, card in enumerate(cards):
        entries += by_place.get(place, ())
        entries.append(card)
    return entries + by_place[len(cards)]


def new_places(old_ids: Sequence[str], new_ids: Sequence[str], renamed: Mapping[str, str]) -> list[int | None]:
    """Where each of a file's cards is among the new ones."""
    places = {card_id: index for index, card_id in enumerate(new_ids)}
    return [places.get(renamed.get(card_id, card_id)) for card_id in old_ids]


def encoded(text: str, encoding: str, like: bytes = b"") -> bytes:
    """The text's bytes, in the byte order of the file that they replace."""
    if like.startswith(codecs.BOM_UTF16_BE):
        text, encoding = f"\ufeff{text}", "utf-16-be"
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        near = text[max(0, error.start - 20) : error.end + 20]
        raise Refused(
            f"the game's file is in {encoding}, which has no {show(text[error.start])}: see {show(near)}"
        ) from error


def refuse_resource_file(data: bytes) -> None:
    for engine, start in _RESOURCES.items():
        if start.match(data):
            raise CardLoadError(f"this is one of {engine}'s own resource files, which cannot be read. {ONE_FILE}")
