"""What a file started from, which tells its edits from the library's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from cards.library.reader import CardFile
from cards.library.shapes import Definition
from cards.library.team import TeamValues
from cards.models import ReleaseFile, Stored

from .renames import last_holders, renamed_since
from .team import team_in


@dataclass(frozen=True)
class Base:
    cards: Sequence[Definition]
    #: The primary key that each of these cards had in the library, or 0. A file that somebody brings has none.
    pks: Sequence[int] | None = None
    #: Without the keys: when the library's cards had these ids, if that is known.
    when: datetime | None = None
    team: TeamValues = field(default_factory=dict)

    @classmethod
    def of_file(cls, file: CardFile[Any]) -> Self:
        return cls(file.cards, team=team_in(file))

    @classmethod
    def of_release(cls, file: ReleaseFile) -> Self:
        stored = file.stored()
        return cls([each.card for each in stored], [each.pk for each in stored])

    def renamed(self, ruleset: str, library: Sequence[Stored]) -> Mapping[str, str]:
        """The id in `library` of each of these cards that has another one there, by its id here."""
        ids_now = {stored.pk: stored.card.id for stored in library}
        if self.pks is not None:
            renamed = {}
            for card, pk in zip(self.cards, self.pks, strict=True):
                if pk in ids_now and ids_now[pk] != card.id:
                    renamed[card.id] = ids_now[pk]
            return renamed
        ids = {card.id for card in self.cards}
        if self.when:
            return {old: new for old, new in renamed_since(ruleset, self.when).items() if old in ids}
        # With no date to go by, only a card whose old id is now unused and whose new one was unused then is followed.
        gone = ids - set(ids_now.values())
        if not gone:
            return {}
        holders = last_holders(ruleset).items()
        by_new_id = {ids_now[pk]: old for old, pk in holders if old in gone and pk in ids_now}
        return {old: new for new, old in by_new_id.items() if new not in ids}
