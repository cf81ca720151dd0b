"""What `combat` adds to every release."""

from cards.models import ReleaseAttachment
from cards.store import Plan
from cards.store.releases import Attachment, Contents, Version

from .file import FILENAME
from .freezing import freeze
from .notes import CombatNotes
from .rollback import plan_rollback


class CombatAttachment(Attachment):
    filename = FILENAME
    title = "Enemies, decks and encounters"

    def freeze(self, cards: Version) -> ReleaseAttachment | None:
        return freeze(cards)

    def plan_rollback(self, file: ReleaseAttachment, *, with_cards: bool) -> Plan:
        return plan_rollback(file, with_cards=with_cards)

    def notes(self, old: Contents, new: Contents, ruleset: str | None) -> str:
        return CombatNotes(old, new).markdown(ruleset)
