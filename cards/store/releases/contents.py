"""What a release holds: each ruleset's cards, and the files that apps attach to them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from cards.library.notes.markdown import bullets, code, headed, text
from cards.library.notes.phrases import changes, differing
from cards.library.notes.sections import renames
from cards.library.shapes import BATTLE
from cards.models import MODELS, Library, Release, ReleaseAttachment, ReleaseFile, Stored

from ..plan import Plan
from ..privacy import public_cards

#: Each ruleset's cards.
Version = Mapping[str, Sequence[Stored]]


def version_of(release: Release | None) -> Version:
    return {file.ruleset: file.stored() for file in release.files.all()} if release else {}


@dataclass(frozen=True)
class Contents:
    """One side of a comparison: a release, the library or a card file."""

    cards: Version
    #: The battle cards' format, if that is known.
    format: str | None = None
    #: By file name.
    attachments: Mapping[str, ReleaseAttachment] = field(default_factory=dict)
    #: The SHA-256 of each ruleset's file, where it is frozen.
    checksums: Mapping[str, str] = field(default_factory=dict)
    #: The SHA-256 of the picture at each texture path, where that is frozen.
    assets: Mapping[str, str] | None = None
    #: False for a card file, which says nothing of uploaded pictures or attachments.
    from_site: bool = True
    #: The order of a spreadsheet's rows means nothing.
    ordered: bool = True

    @classmethod
    def of_files(
        cls,
        cards: Version,
        files: Sequence[ReleaseFile],
        attachments: Sequence[ReleaseAttachment],
        assets: Mapping[str, str],
    ) -> Self:
        return cls(
            cards,
            format=next((file.format for file in files if file.ruleset == BATTLE.ruleset), None),
            attachments={file.name: file for file in attachments},
            checksums={file.ruleset: file.sha256 for file in files},
            assets=assets,
        )

    @classmethod
    def of_release(cls, release: Release | None) -> Self:
        if release is None:
            return cls({})
        files = list(release.files.all())
        cards = {file.ruleset: file.stored() for file in files}
        return cls.of_files(cards, files, list(release.attachments.all()), release.assets)

    @classmethod
    def of_library(cls) -> Self:
        """What a release made now would hold, unchecked."""
        rulebook = Library.current().rulebook
        cards = {name: public_cards(model.objects.published().stored(), rulebook) for name, model in MODELS.items()}
        return cls(cards, Library.current().format, {file.name: file for file in freeze_attachments(cards)})

    def renamed_since(self, old: "Contents", ruleset: str) -> dict[str, str]:
        """The old id of each card that has another here, by its new id."""
        return renames(old._ids_by_pk(ruleset), self._ids_by_pk(ruleset))

    def _ids_by_pk(self, ruleset: str) -> dict[int, str]:
        return {stored.pk: stored.card.id for stored in self.cards.get(ruleset, ()) if stored.pk}


class Attachment(ABC):
    """A JSON file that an app adds to every release. Registering it gives it a route, notes and a rollback."""

    #: Its name under the release's address, such as `combat.json`.
    filename: str
    #: What it holds, as a heading.
    title: str

    @abstractmethod
    def freeze(self, cards: Version) -> ReleaseAttachment | None:
        """The unsaved file that goes with these cards, from `ReleaseAttachment.holding`. None if there is nothing."""

    @abstractmethod
    def plan_rollback(self, file: ReleaseAttachment, *, with_cards: bool) -> Plan:
        """The plan that brings this file back. `with_cards` says that the same change brings back the cards too."""

    def stand_in(self, release: Release) -> bytes | None:
        """What the route serves for a release that lacks this file. None makes that a 404."""
        return None

    def section(self, old: Contents, new: Contents, ruleset: str | None) -> str:
        """Its part of the patch notes. A `ruleset` asks only for what is that ruleset's."""
        before, after = old.attachments.get(self.filename), new.attachments.get(self.filename)
        if before and after:
            section = self.notes(old, new, ruleset)
            if not section and not ruleset and before.sha256 != after.sha256:
                return written_differently(self.title, self.filename)
            return section
        if only := before or after:
            # What it holds is not called new: the site may have had it all before releases froze it.
            line = f"{'Added' if after else 'Removed'} {code(self.filename)}, with {text(only.summary)}"
            return headed(2, self.title, bullets([line]))
        return ""

    def notes(self, old: Contents, new: Contents, ruleset: str | None) -> str:
        """Its sections of the patch notes, for two sides that both have it. A `ruleset` asks only for what is its."""
        before, after = (side.attachments[self.filename].data for side in (old, new))
        phrases = (phrase for difference in differing(before, after) for phrase in changes(*difference))
        return headed(2, self.title, bullets(map(text, phrases)))


def written_differently(title: str, filename: str) -> str:
    return headed(2, title, bullets([f"{code(filename)} holds the same, but is written differently"]))


#: By file name.
ATTACHMENTS: dict[str, Attachment] = {}


def register(attachment: Attachment) -> None:
    """Call this from an app's `ready()`, which runs before the routes are made."""
    ATTACHMENTS[attachment.filename] = attachment


def freeze_attachments(cards: Version) -> list[ReleaseAttachment]:
    files = (attachment.freeze(cards) for attachment in ATTACHMENTS.values())
    return [file for file in files if file]
