"""The search keys `verdict` and `score`: what the balance lab last said of each card."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache, lru_cache
from typing import NamedTuple

from cards.library.search import Key, Kind
from cards.library.search.keys import labelled
from cards.models import Stored
from combat.balance import verdicts
from combat.balance.benches import BENCHES
from combat.models import BalanceReport
from combat.models.reports import Question, Status

from .wording import NO_VERDICT, signed

#: A report may weigh only some cards, so this many of the newest are looked at.
_REPORTS = 20
_VERDICTS = (verdicts.WEAK, verdicts.FAIR, verdicts.STRONG, verdicts.INCONCLUSIVE, verdicts.UNPLAYED, *NO_VERDICT)


class Judgement(NamedTuple):
    verdict: str | None = None
    score: float | None = None


_UNJUDGED = Judgement()


def lab_keys(ruleset: str) -> Iterator[Key]:
    if ruleset not in BENCHES:
        return
    latest = cache(lambda: _latest(ruleset))

    def of(stored: Stored) -> Judgement:
        return latest().get(stored.card.id, _UNJUDGED)

    yield Key("verdict", Kind.CHOICE, lambda stored: of(stored).verdict, choices=labelled(_VERDICTS), private=True)
    yield Key("score", Kind.NUMBER, lambda stored: of(stored).score, title="Lab score", private=True)


def _latest(ruleset: str) -> dict[str, Judgement]:
    reports = BalanceReport.objects.filter(question=Question.BALANCE, ruleset=ruleset, status=Status.DONE, release="")
    found: dict[str, Judgement] = {}
    for pk, created_at in reports.values_list("pk", "created_at")[:_REPORTS]:
        found = _judgements(pk, created_at) | found
    return found


@lru_cache(maxsize=3 * _REPORTS)
def _judgements(pk: int, created_at: datetime) -> dict[str, Judgement]:
    """A finished report's verdicts, by card id. `created_at` is in the cache's key, since a restore can reuse `pk`."""
    result = BalanceReport.objects.filter(pk=pk).values_list("result", flat=True).first() or {}
    found = {row["card"]: Judgement(row["reason"]) for row in result.get("unjudged", ()) if not row["upgrade"]}
    for row in result.get("cards", ()):
        if not row["upgrade"]:
            as_shown = signed(row["delta"], result["measure"]).replace(",", "")
            found[row["card"]] = Judgement(row["verdict"], float(as_shown))
    return found
