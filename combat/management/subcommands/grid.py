"""`combat grid`."""

from argparse import SUPPRESS
from functools import partial
from typing import Any

from django.core.management.base import CommandParser

from combat.balance.crews import local_crew
from combat.balance.grid import GAMES
from combat.models import Deck
from combat.reports import running, wording
from combat.reports.grids import pages
from combat.reports.grids.study import GridStudy

from .lab import LabCommand


class DeckGrid(LabCommand):
    help = "Have bots play every deck against every encounter, for a grid of win rate and health lost."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--deck", action="append", metavar="ID", help="repeatable; default: all of the ruleset's")
        games = f"fights for each deck in each encounter; default: {GAMES}"
        self.add_lab_arguments(parser, encounters="all of the ruleset's", games=games, least_games=1)
        parser.add_argument("--report", type=int, help=SUPPRESS)  # The admin's report that this process is to fill.

    def run(self, *args: Any, **options: Any) -> None:
        decks = options["deck"] or ()
        if decks and not (options["ruleset"] or options["encounter"]):
            options["ruleset"] = next((deck.ruleset for deck in Deck.objects.all() if deck.key == decks[0]), None)
        study = GridStudy(
            self.ruleset(options),
            decks,
            options["encounter"] or (),
            options["games"] or GAMES,
            **{name: options[name] for name in ("bot", "seed", "opponent")},
        )
        if options["report"]:
            return running.fill_with(options["report"], study, partial(local_crew, study.matchup), pages.summary)
        study.check()
        with self.crew(options, study.matchup) as crew, self.progress_bar() as progress:
            result = study.weigh(crew, progress)
        if options["json"]:
            return self.say_json(result)
        self.say_grid(pages.table(result, "win_rate"))
        if study.ruleset == "battle":
            self.say_grid(pages.table(result, "health_lost"))
        return self.say(*pages.notes(result), f"In brackets: 95% intervals. {wording.effort(result)}")
