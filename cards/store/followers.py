"""The content other than cards that goes by the rulebook, such as enemies."""

from collections.abc import Iterable, Iterator

from cards.library import Rulebook
from cards.library.rulebook.refitting import Refit
from cards.models import KINDS, Edit, Kind, Stored

from .plan import Plan


def followers_beside(plan: Plan) -> Iterator[tuple[Kind, Stored]]:
    """Each such item that the plan leaves alone."""
    edited = {(part.ruleset, edit.latest.pk) for part in plan.parts for edit in part.edits}
    for kind in (kind for kind in KINDS.values() if kind.follows_rulebook):
        yield from ((kind, stored) for stored in kind.stored() if (kind.name, stored.pk) not in edited)


def with_statuses_in_use(rulebook: Rulebook, source: Rulebook, items: Iterable[tuple[Kind, Stored]]) -> Rulebook:
    """The rulebook with those statuses of `source` that it lacks and that these items use."""
    had = {status.id for status in rulebook.whole.statuses}
    lacking = [status for status in source.declared.statuses if status.id not in had]
    if not lacking:
        return rulebook
    used = {name for kind, stored in items for name in kind.statuses_named(stored, source)}
    return rulebook.changed(statuses=(*rulebook.declared.statuses, *(each for each in lacking if each.id in used)))


def with_followers(plan: Plan, refit: Refit) -> Plan:
    """The plan that also gives those items the new names. It is the same plan if none uses any."""
    edits = ((kind, Edit(stored, kind.refitted(stored, refit))) for kind, stored in followers_beside(plan))
    plans = [Plan(kind.name, [edit]) for kind, edit in edits if edit.old != edit.new]
    return Plan.together(plan, *plans) if plans else plan
