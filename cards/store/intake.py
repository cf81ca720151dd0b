"""What an import does to unfinished work, when it is asked to."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cards.library import CardDefinition, Rulebook
from cards.library.problems import Level, Problem
from cards.library.reader import CardFile
from cards.library.sheets.table import SheetFile
from cards.library.text.blanks import with_blanks_written
from cards.models import Stored


@dataclass(frozen=True)
class Intake:
    #: New cards become drafts, and no draft is published.
    as_drafts: bool = False
    #: A sheet's own Notes column becomes the cards' notes.
    adopt_notes: bool = False
    write_descriptions: bool = False

    def prepared(self, file: CardFile[Any], current: Sequence[Stored], rulebook: Rulebook) -> CardFile[Any]:
        """The file as it is to be checked and imported."""
        if self.adopt_notes:
            _adopt_notes(file)
        if self.as_drafts:
            ids = {card.id for card in file.cards if isinstance(card.id, str)}
            file.mark_drafts(ids - {stored.card.id for stored in current if not stored.draft})
        if isinstance(file, SheetFile) and file.drafts and not rulebook.layout:
            file = _with_texture_paths(file, current)
        if not self.write_descriptions:
            return file
        return replace(file, entries=[with_blanks_written(entry, rulebook) for entry in file.entries])

    def described(self, cards: Sequence[Any], ids: Container[str], rulebook: Rulebook) -> Sequence[Any]:
        """The cards, of which those with these ids are treated as the file's were, so that a merge sees no edit."""
        if not self.write_descriptions:
            return cards
        return [with_blanks_written(card, rulebook) if card.id in ids else card for card in cards]

    def drafted(self, wanted: list[Stored], current: Sequence[Stored]) -> list[Stored]:
        if not self.as_drafts:
            return wanted
        published = {stored.pk for stored in current if not stored.draft}
        return [stored if stored.pk in published else replace(stored, draft=True) for stored in wanted]


def _with_texture_paths(file: CardFile[Any], current: Sequence[Stored]) -> CardFile[Any]:
    """The file with a texture path for each draft that has none: its present one, or one as the card form suggests."""
    ours = {stored.card.id: stored.card for stored in current}

    def filled(card: Any) -> Any:
        is_draft = isinstance(card, CardDefinition) and isinstance(card.id, str) and card.id in file.drafts
        if not is_draft or card.texture_path:
            return card
        path = ours[card.id].texture_path if card.id in ours else f"images/cards/{_file_name(card.id)}.png"
        return replace(card, texture_path=path)

    return replace(file, entries=[filled(entry) for entry in file.entries])


def _file_name(card_id: str) -> str:
    return re.sub(r"[^\w-]", "_", card_id)


def _adopt_notes(file: CardFile[Any]) -> None:
    if isinstance(file, SheetFile) and file.team.their_notes is not None:
        file.team.adopt_notes(file.notes)
    else:
        file.notes.append(Problem("the file has no Notes column to adopt", level=Level.WARNING))
