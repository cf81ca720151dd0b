"""The content other than cards that goes by the rulebook, such as enemies."""

from collections.abc import Iterator

from cards.library.rulebook.refitting import Refit
from cards.models import KINDS, Edit, Kind, Stored

from .plan import Plan


def followers_beside(plan: Plan) -> Iterator[tuple[Kind, Stored]]:
    """Each such item that the plan leaves alone."""
    edited = {(part.ruleset, edit.latest.pk) for part in plan.parts for edit in part.edits}
    for kind in (kind for kind in KINDS.values() if kind.follows_rulebook):
        yield from ((kind, stored) for stored in kind.stored() if (kind.name, stored.pk) not in edited)


def with_followers(plan: Plan, refit: Refit) -> Plan:
    """The plan that also gives those items the new names. It is the same plan if none uses any."""
    edits = ((kind, Edit(stored, kind.refitted(stored, refit))) for kind, stored in followers_beside(plan))
    plans = [Plan(kind.name, [edit]) for kind, edit in edits if edit.old != edit.new]
    return Plan.together(plan, *plans) if plans else plan
