"""A release's combat.json, with the primary keys that its entries had."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from cards.models import Release, ReleaseAttachment
from combat.content.transfer import OPTIONAL
from combat.engine import Json

FILENAME = "combat.json"


@dataclass(frozen=True)
class CombatFile:
    """Each mapping is by the file's keys: "enemies", "decks", "encounters" and "campaigns"."""

    entries: Mapping[str, list[Json]]
    #: In the order of the entries.
    pks: Mapping[str, list[int]]
    #: The rows that the site had and the release left out.
    omitted: Mapping[str, list[int]]

    @classmethod
    def of(cls, attachment: ReleaseAttachment) -> Self:
        none: Json = {key: [] for key in OPTIONAL}
        return cls(none | attachment.data, none | attachment.rows["pks"], none | attachment.rows["omitted"])

    @classmethod
    def find(cls, release: Release) -> Self | None:
        attachment = release.attachments.filter(name=FILENAME).first()
        return cls.of(attachment) if attachment else None

    @property
    def rows(self) -> Json:
        """What the attachment keeps beside the file."""
        return {"pks": self.pks, "omitted": self.omitted}

    def by_pk(self, key: str) -> dict[int, Json]:
        return dict(zip(self.pks[key], self.entries[key], strict=True))

    def by_id(self, key: str) -> dict[str, Json]:
        return {entry["id"]: entry for entry in self.entries[key]}
