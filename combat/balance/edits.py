"""Old against new: what an edit does, for one card in a moment or for all the changed cards of a release."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, NamedTuple

from cards.library import CardDefinition, CardService
from cards.library.problems import Refused
from cards.library.rulebook import Rulebook
from combat.engine import Json

from . import battles
from .benches import TRIAL, Bench
from .estimates import Estimate
from .lab import Comparison, Lab, Trial
from .settling import Sample, Samples
from .simulation import encounters
from .verdicts import INCONCLUSIVE
from .worth import Entry, forms_of, report, row

STRONGER, WEAKER = "stronger", "weaker"
#: A quick answer plays about this many decisions. Work is counted, and not time, so that asking twice gives one answer.
QUICK_DECISIONS = 120_000
#: On a slow or busy machine it settles for less.
QUICK_SECONDS = 2.5
#: The first few pairs may take longer, since there is no answer without them.
FIRST_SECONDS = 5.0
#: Without the compiled kernel.
_SLOW_DECISIONS, _SLOW_FIRST_SECONDS = 18_000, 30.0
_FIRST_GAMES, _STEPS = 2, 6


class Revision(NamedTuple):
    #: None for a card, or an upgrade, that is new.
    old: Any
    new: Entry

    def trial(self, bench: Bench) -> Trial:
        """The new version against the old one or, for a new card, against the reference card."""
        return Trial(self.old, [self.new.card], self.old.id) if self.old else Trial(bench.reference, [self.new.card])


def changes_between(
    bench: Bench, old: Any, new: Any, library: CardService[Any], rulebook: Rulebook | None = None
) -> Iterator[Revision]:
    """The forms of a card that play differently now. A new name, text or picture is no change to a bot."""
    before = [entry.card for entry in forms_of(old, library)] if old else []
    for index, entry in enumerate(forms_of(new, library)):
        former = before[index] if index < len(before) else None
        if (
            former is None
            or bench.gameplay_key(former) != bench.gameplay_key(entry.card)
            or _scripts_can_tell(former, entry.card, rulebook)
        ):
            yield Revision(former, entry)


def _scripts_can_tell(old: Any, new: Any, rulebook: Rulebook | None) -> bool:
    """Whether two battle cards differ in a type, a rarity or a field that some script reads."""
    if rulebook is None or not isinstance(new, CardDefinition):
        return False
    read = {key for script in rulebook.mechanics.scripts for key in script.attributes}
    fields = (key for key in read if old.fields.given.get(key) != new.fields.given.get(key))
    return any(fields) or any(getattr(old, key) != getattr(new, key) for key in read & {"type", "rarity"})


def direction(delta: Estimate) -> str:
    if delta.low > 0:
        return STRONGER
    return WEAKER if delta.high < 0 else INCONCLUSIVE


def ever_played(change: Revision, comparison: Comparison) -> bool:
    """Whether the bot played the card at all, in either version."""
    if comparison.played:
        return True
    return bool(change.old) and any(record.played[TRIAL] for record in comparison.controls)


def weigh_changes(lab: Lab, changes: Sequence[Revision]) -> Json:
    """Each change on paired seeds. A direction stands only if fresh seeds show it again."""
    reasons = [lab.withheld(change.old, change.new.card) for change in changes]
    unjudged = [(change.new, reason) for change, reason in zip(changes, reasons, strict=True) if reason]
    changes = [change for change, reason in zip(changes, reasons, strict=True) if not reason]
    in_doubt = {str(place): change for place, change in enumerate(changes)}
    samples = Samples(lab, {key: change.trial(lab.bench) for key, change in in_doubt.items()})
    rows: dict[str, Json] = {}
    for look in range(lab.looks):
        samples.play(in_doubt, look)
        measured = {key: samples[Sample(key, look)] for key in in_doubt}
        fresh = samples.afresh((key for key in measured if direction(measured[key].delta) != INCONCLUSIVE), look)
        rows |= {key: _judged(lab, change, measured[key], fresh.get(key)) for key, change in in_doubt.items()}
        in_doubt = {
            key: change
            for key, change in in_doubt.items()
            if rows[key]["verdict"] == INCONCLUSIVE and not measured[key].alike
        }
    described = encounters(lab, lab.simulate())
    return report(lab, "changes", list(rows.values()), unjudged) | {"encounters": described}


def _judged(lab: Lab, change: Revision, comparison: Comparison, again: Comparison | None) -> Json:
    unjudged = row(lab, change.new, comparison)
    verdict = direction(comparison.delta)
    if not ever_played(change, comparison):
        return unjudged
    if again and direction(again.delta) != verdict:
        verdict = INCONCLUSIVE
    return unjudged | {"verdict": verdict, "confirmation": again.delta.to_json() if again else None}


@dataclass(frozen=True)
class QuickComparison(Comparison):
    #: Whether the deadline came before all its pairs were played.
    is_cut_short: bool = False


class OutOfTime(Refused):
    pass


def with_deadline(lab: Lab, seconds: float) -> Lab:
    """A lab that raises OutOfTime from that long after now, even in the middle of a fight."""
    deadline = monotonic() + seconds

    def progress(doing: str, done: int, total: int) -> None:
        lab.progress(doing, done, total)
        if monotonic() > deadline:
            raise OutOfTime(
                "no answer within the time limit: the fights are very long, or the server is busy. "
                "Try a single encounter, or run a balance report"
            )

    return replace(lab, progress=progress)


def compare_quickly(lab: Lab, change: Revision, share: float = 1) -> QuickComparison:
    """As many pairs as fit in a moment. `share` is the part of that moment which this change may take.

    Raises OutOfTime if not even the first few do.
    """
    compiled = lab.matchup.in_kernel and battles.get_ready(lab.progress)
    budget = share * (QUICK_DECISIONS if compiled else _SLOW_DECISIONS)
    trial, lab = change.trial(lab.bench), replace(lab, games=_FIRST_GAMES)
    first = with_deadline(lab, share * (FIRST_SECONDS if compiled else _SLOW_FIRST_SECONDS))
    later = with_deadline(lab, share * QUICK_SECONDS)
    (total,) = first.compare("Step 0", [trial])
    steps, is_cut_short = max(1, round(budget / first.decisions)), False
    later.games = max(_FIRST_GAMES, _FIRST_GAMES * steps // _STEPS)
    for step in range(1, min(steps, _STEPS + 1)):
        try:
            (more,) = later.compare(f"Step {step}", [trial])
        except OutOfTime:
            is_cut_short = True
            break
        total = total.joined(more)
    return QuickComparison(total.bench, total.records, total.controls, total.alike, is_cut_short=is_cut_short)


def turned_fight(comparison: Comparison) -> tuple[int, int] | None:
    """The encounter's index and the seed of the pair that differs most, in the direction of the whole."""
    best = max((record.best, index) for index, record in enumerate(comparison.records))
    worst = min((record.worst, index) for index, record in enumerate(comparison.records))
    candidates = (best, worst) if comparison.delta.value >= 0 else (worst, best)
    for (points, saved, seed), index in candidates:
        if points or saved:
            return index, seed
    return None
