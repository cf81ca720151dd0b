"""`combat grid`."""

from typing import Any

from django.core.management.base import CommandParser

from combat.balance.grid import GAMES
from combat.engine import Json
from combat.models import Deck
from combat.reports import wording
from combat.reports.grids import pages
from combat.reports.grids.study import GridStudy

from .lab import LabCommand


class DeckGrid(LabCommand):
    help = "Have bots play every deck against every encounter, for a grid of win rate and health lost."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--deck", action="append", metavar="ID", help="repeatable; default: all of the ruleset's")
        games = f"fights for each deck in each encounter; default: {GAMES}"
        self.add_lab_arguments(parser, encounters="all of the ruleset's", games=games, least_games=1)
        self.add_report_argument(parser)

    def run(self, *args: Any, **options: Any) -> None:
        decks = options["deck"] or ()
        if decks and not (options["ruleset"] or options["encounter"]):
            rulesets = dict(Deck.objects.values_list("key", "ruleset"))
            options["ruleset"] = rulesets.get(decks[0])
        study = GridStudy(
            self.ruleset(options),
            decks,
            options["encounter"] or (),
            options["games"] or GAMES,
            options["bot"],
            options["seed"],
            options["opponent"],
        )
        self.run_study(study, options, summary=pages.summary, say=self.say_result)

    def say_result(self, result: Json) -> None:
        self.say_grid(pages.table(result, "win_rate"))
        if result["ruleset"] == "battle":
            self.say_grid(pages.table(result, "health_lost"))
        self.say(*pages.notes(result), f"In brackets: 95% intervals. {wording.effort(result)}")
