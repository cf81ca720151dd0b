"""The content other than cards that goes by the rulebook, such as enemies."""

from collections.abc import Iterable

from cards.library import Rulebook
from cards.library.rulebook.refitting import Refit
from cards.models import Edit, Kind, Stored

from .plan import Plan


def with_statuses_in_use(rulebook: Rulebook, source: Rulebook, items: Iterable[tuple[Kind, Stored]]) -> Rulebook:
    """The rulebook with those statuses of `source` that it lacks and that these items use."""
    had = {status.id for status in rulebook.whole.statuses}
    lacking = [status for status in source.declared.statuses if status.id not in had]
    if not lacking:
        return rulebook
    used = {name for kind, stored in items for name in kind.statuses_named(stored, source)}
    return rulebook.changed(statuses=(*rulebook.declared.statuses, *(each for each in lacking if each.id in used)))


def with_followers(plan: Plan, refit: Refit) -> Plan:
    """The plan that also gives the new names to enemies and the like. It is the same plan if none uses any."""
    plans = []
    for kind, stored in plan.untouched_followers():
        refitted = kind.refitted(stored, refit)
        if refitted != stored:
            plans.append(Plan(kind.name, [Edit(stored, refitted)]))
    return Plan.together(plan, *plans) if plans else plan
