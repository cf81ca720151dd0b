"""Reading and writing a whole file under a layout."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from ..decoding import ENCODING, UNSURE_ENCODING, decode, encoding_of
from ..definitions import CardDefinition
from ..jsonfile import RepeatedKeys, parse_json
from ..problems import CardLoadError, Level, Problem, Refused, listing, show
from ..progress import Track, untracked
from ..reading.card_file import CardFile
from ..rulebook import Rulebook, Rules
from ..rulebook.layout import AS_WRITTEN, Layout
from ..shapes import BATTLE
from ..validation import size_fault
from . import csv_files, json_files
from .documents import Document, Entry, encoded
from .exact import Json, one_line
from .quirks import find_quirks
from .translation import Translator, translator_for


@dataclass
class GameFile(CardFile[CardDefinition]):
    """A file that was read by a layout. Its problems name the game's own keys."""

    #: The layout's `around`, as this file has it.
    around: str = ""
    #: The number of each card's row in a CSV.
    rows: Sequence[int] = ()

    def with_surroundings(self, rulebook: Rulebook) -> Rulebook:
        """The rulebook, whose layout has what is around the cards in this file."""
        return rulebook.changed(layout=replace(translator_for(rulebook).layout, around=self.around))

    def place(self, index: int) -> str:
        place = super().place(index)
        return place.replace(f"cards[{index}]", f"row {self.rows[index]}", 1) if index < len(self.rows) else place

    def locate(self, index: int, problem: Problem) -> Problem:
        if not (layout := layout_of(self.rulebook)):
            return super().locate(index, problem)
        path = []
        keys = layout.keys
        for step in problem.path:
            path.append(keys.get(step, layout.spelling["field"].theirs(step)) if isinstance(step, str) else step)
            if step == "effects":
                keys = layout.effect_keys
        return super().locate(index, replace(problem, path=tuple(path)))


def layout_of(rules: Rules) -> Layout | None:
    return rules.layout if isinstance(rules, Rulebook) else None


def is_game_file(name: str, rules: Rules, data: bytes = b"") -> bool:
    """Whether a file of battle cards goes by the layout. A spreadsheet of ours does not, and has our own column."""
    layout, suffix = layout_of(rules), PurePath(name).suffix.lower()
    if suffix == ".csv":
        headings, _, _ = data.partition(b"\n")
        return bool(layout and layout.is_csv) and AS_WRITTEN.encode() not in headings
    return layout is not None and suffix != ".xlsx"


def read_document(data: bytes, layout: Layout, encoding: str | None = None) -> Document:
    encoding = encoding or _named_encoding(layout)
    if layout.is_csv:
        text, notes = decode(data, encoding)
        document = csv_files.Table(text, layout).document()
    else:
        value, notes = parse_json(data, encoding)
        document = json_files.read_document(value, layout)
    # Only the Java game insists on plain UTF-8.
    kept = (note for note in notes if note.code != ENCODING)
    document.notes[:0] = (replace(note, level=Level.WARNING) if note.code == UNSURE_ENCODING else note for note in kept)
    if fault := size_fault(len(document.cards)):
        raise CardLoadError(f"the file {fault}")
    return document


def _named_encoding(layout: Layout) -> str | None:
    return None if layout.encoding.startswith("utf") else layout.encoding


def translated(entry: Entry, translator: Translator, notes: list[Problem]) -> Json:
    """The entry's card in our keys and names."""
    assert entry.card is not None
    card_id = entry.key if translator.layout.container == "map" else translator.id_of(entry.card)
    return translator.read(entry.card, card_id, notes)


def read_game_file(data: bytes, rulebook: Rulebook, track: Track = untracked, encoding: str | None = None) -> GameFile:
    assert rulebook.layout
    document = read_document(data, rulebook.layout, encoding)
    _refuse_other_layout(document, rulebook.layout)
    return read_cards(document, rulebook, track)


def _refuse_other_layout(document: Document, layout: Layout) -> None:
    """Refuses a list in which no card has the id's key, with one error in place of several for each card."""
    cards, id_key = [entry.card for entry in document.entries if entry.card], layout.keys.get("id")
    if layout.container == "list" and cards and not any(id_key in card for card in cards):
        found = ", ".join(listing([show(key) for key in cards[0]], 12))
        raise CardLoadError(
            f"the rulebook's layout expects the key {show(id_key)}, which no card has, so the two may be of "
            f"different games. The first card has {found}"
        )


def read_cards(document: Document, rulebook: Rulebook, track: Track = untracked) -> GameFile:
    """The document's cards. Each valid one keeps, as its quirks, where it differs from how it would be written."""
    translator, entries = translator_for(rulebook), document.cards
    file = GameFile(BATTLE, notes=list(document.notes), rulebook=rulebook, around=around_text(document))
    is_csv = translator.layout.is_csv
    if is_csv:
        file.rows = [entry.key for entry in entries]
    for entry in track(entries, "Reading"):
        notes = list(_repeated_keys(entry.card))
        file.add(translated(entry, translator, notes), notes)
        card = file.entries[-1]
        assert card and entry.card is not None
        is_valid = not any(problem.is_error for problem in (*notes, *BATTLE.validate(card, rulebook)))
        if is_valid and (quirks := find_quirks(translator.write(card), entry.card, ordered=not is_csv)):
            file.entries[-1] = replace(card, fields=card.fields.updated({AS_WRITTEN: quirks}))
    return file


def around_text(document: Document) -> str:
    around = document.around()
    return one_line(around) if around else ""


def _repeated_keys(value: object) -> Iterable[Problem]:
    if isinstance(value, RepeatedKeys):
        yield from (Problem("the key appears twice in this object", (key,)) for key in value.repeated)
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, dict | list):
                yield from (problem.under(step) for problem in _repeated_keys(item))


def _entries(cards: Iterable[CardDefinition], rulebook: Rulebook) -> dict[str, Json]:
    translator = translator_for(rulebook)
    return {card.id: translator.write(card) for card in cards}


def write_game_file(cards: Iterable[CardDefinition], rulebook: Rulebook) -> bytes:
    layout = translator_for(rulebook).layout
    fresh_text = csv_files.fresh_text if layout.is_csv else json_files.fresh_text
    return encoded(fresh_text(_entries(cards, rulebook), layout), layout.encoding)


def as_read_back(cards: Sequence[CardDefinition], rulebook: Rulebook) -> tuple[CardDefinition, ...]:
    """Valid cards as their file will read: with what the layout fills in, and flat effects in the file's order."""
    entries = [Entry(card, card_id) for card_id, card in _entries(cards, rulebook).items()]
    return read_cards(Document(entries), rulebook).cards


def edit_game_file(
    data: bytes,
    file: GameFile,
    cards: Sequence[CardDefinition],
    rulebook: Rulebook,
    renamed: Mapping[str, str],
    encoding: str | None = None,
) -> bytes:
    """The bytes of `file` with these cards in place of its own. `renamed` has new ids by old ones."""
    layout = translator_for(rulebook).layout
    encoding = encoding or _named_encoding(layout)
    text, _ = decode(data, encoding)
    old_ids = [card.id for card in file.cards]
    entries = _entries(cards, rulebook)
    if layout.is_csv:
        text = csv_files.edited_text(text, old_ids, entries, layout, renamed)
    else:
        value, _ = parse_json(data, encoding)
        text = json_files.edited_text(text, value, old_ids, entries, layout, renamed)
    edited = encoded(text, encoding_of(data, encoding), like=data)
    if [entry.card for entry in read_document(edited, layout, encoding).cards] != list(entries.values()):
        raise Refused("the edited file would not read back as these cards. Write it afresh with --force")
    return edited
