"""Rolling back to all of a release at once."""

from cards.library.rulebook.files import FILENAME
from cards.models import Release

from ..importing import plan_rollback
from ..plan import Plan
from .contents import ATTACHMENTS


def plan_whole_rollback(release: Release) -> Plan:
    """The plan that brings back each of the release's files. Content that it has no file for stays as it is."""
    alone = not release.attachments.exclude(name=FILENAME).exists()
    cards = (plan_rollback(file, alone=alone).plan for file in release.files.all())
    attached = (ATTACHMENTS[file.name].plan_rollback(file, with_cards=True) for file in release.attachments.all())
    return Plan.together(*cards, *attached).linked()
