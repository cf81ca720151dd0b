"""The rulebook in a release."""

from cards.library.notes.markdown import bullets, headed, text
from cards.library.problems import count
from cards.library.rulebook import Rulebook, dump_rulebook, rulebook_for
from cards.library.rulebook.files import FILENAME
from cards.library.rulebook.outline import rulebook_differences
from cards.library.shapes import BATTLE
from cards.models import Library, Release, ReleaseAttachment

from ..plan import Plan
from ..privacy import with_private_fields
from ..rulebook import plan_rulebook
from .contents import Attachment, Contents, Version


def frozen_rulebook(rulebook: Rulebook) -> ReleaseAttachment | None:
    public = rulebook.public
    if public.is_format:
        return None
    summary = f"{count(len(public.fields), 'field')} and {count(len(public.effects), 'effect type')}"
    return ReleaseAttachment.holding(FILENAME, dump_rulebook(public), summary)


class RulebookAttachment(Attachment):
    """A library that is just `base` or `extended` attaches nothing: its battle cards' format says it all."""

    filename, title = FILENAME, "Rulebook"

    def freeze(self, cards: Version) -> ReleaseAttachment | None:
        return frozen_rulebook(Library.current().rulebook)

    def stand_in(self, release: Release) -> bytes | None:
        return dump_rulebook(release.rulebook)

    def plan_rollback(self, file: ReleaseAttachment, *, with_cards: bool) -> Plan:
        if with_cards and file.release.files.filter(ruleset=BATTLE.ruleset).exists():
            return Plan(BATTLE.ruleset)  # The battle cards bring their rulebook back themselves.
        return plan_rulebook(with_private_fields(file.release.rulebook, Library.current().rulebook))

    def section(self, old: Contents, new: Contents, ruleset: str | None) -> str:
        if ruleset not in (None, BATTLE.ruleset) or not (old.from_site and new.from_site):
            return ""
        before, after = (self._rulebook(side).to_json() for side in (old, new))
        # The battle cards' section tells of a switch between the two formats.
        if {before["extends"], after["extends"]} <= {"base", "extended"}:
            before["extends"] = after["extends"]
        lines = []
        for found in rulebook_differences(before, after):
            if found.before is None:
                lines.append(f"Added {found.field}: {found.after}")
            elif found.after is None:
                lines.append(f"Removed {found.field}: {found.before}")
            else:
                lines.append(f"Changed {found.field}: {found.before} → {found.after}")
        return headed(2, self.title, bullets(map(text, lines)))

    def _rulebook(self, side: Contents) -> Rulebook:
        file = side.attachments.get(self.filename)
        return Rulebook.from_json(file.data) if file else rulebook_for(side.format or "extended")
