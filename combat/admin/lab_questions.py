"""The questions that the lab answers with a report: where each is asked, and how its answer is shown."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from django.urls import reverse

from cards.library.shapes import SHAPES
from combat.engine import Json
from combat.models import BalanceReport, Campaign, Encounter
from combat.models.reports import Question
from combat.reports import campaign_chart, chart
from combat.reports.combos import pages as combos
from combat.reports.grids import pages as grids
from combat.reports.tuning import chart as tuning

#: A text and an address.
Link = tuple[str, str]
MOST_LINKS = 5


class QuestionPages(NamedTuple):
    title: str
    about: str
    #: Where it is asked.
    links: Callable[[], list[Link]]
    #: Under admin/combat/balancereport/. It sees what `present` makes of the result as `chart`.
    template: str
    present: Callable[[Json, BalanceReport], Json]
    #: Replays the fight of a row, given the result, the name of its list and an index.
    watch: Callable[[Json, str, int], Json] | None = None


def _for_each_ruleset(route: str, things: str) -> list[Link]:
    playable = set(Encounter.objects.values_list("ruleset", flat=True)) or {"battle"}
    return [
        (f"{shape.label} {things}", f"{reverse(route)}?ruleset={ruleset}")
        for ruleset, shape in SHAPES.items()
        if ruleset in playable
    ]


def _for_each_campaign() -> list[Link]:
    campaigns = Campaign.objects.values_list("name", "pk")[:MOST_LINKS]
    links = [(name, reverse("admin:combat_campaign_report", args=[pk])) for name, pk in campaigns]
    return [*links, ("All campaigns", reverse("admin:combat_campaign_changelist"))]


QUESTIONS: dict[str, QuestionPages] = {
    Question.BALANCE: QuestionPages(
        "What is each card worth?",
        "Flags the strong and the weak.",
        partial(_for_each_ruleset, "admin:combat_balancereport_add", "cards"),
        "report",
        lambda result, report: chart.present(result, report.created_at),
    ),
    Question.TUNE: QuestionPages(
        "What number is fair?",
        "A card's nearest fair cost or value, or an enemy's health or attack for a win rate.",
        lambda: [("Tune a card or an enemy", reverse("admin:combat_tuning"))],
        "tuning",
        lambda result, report: tuning.present(result),
    ),
    Question.COMBOS: QuestionPages(
        "Which cards combine?",
        "Pairs that are worth more together, and turns without end.",
        lambda: [("Find combos and loops", reverse("admin:combat_combos"))],
        "combos",
        lambda result, report: combos.present(result),
        combos.watch,
    ),
    Question.GRID: QuestionPages(
        "Which deck beats what?",
        "Every deck against every encounter.",
        partial(_for_each_ruleset, "admin:combat_grid", "decks"),
        "deck_grid",
        lambda result, report: grids.present(result),
        grids.watch,
    ),
    Question.CAMPAIGN: QuestionPages(
        "How does a whole run go?",
        "Where runs end, and what taking each card does.",
        _for_each_campaign,
        "runs",
        lambda result, report: campaign_chart.present(result),
    ),
}
