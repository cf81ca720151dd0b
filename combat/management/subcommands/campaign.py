"""`combat campaign`."""

from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandParser

from cards.management.arguments import number
from combat.balance.crews import process_pool
from combat.engine import RULESETS
from combat.reports import campaigns, running, wording
from combat.reports.campaigns import GAMES, CampaignStudy

from .lab import MOST_GAMES, LabCommand


class RunCampaign(LabCommand):
    help = "Have bots play whole runs of a campaign: how often they win, where they die, and what each card does."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--campaign", metavar="ID", help="default: the first")
        bots = tuple(RULESETS["battle"].bots)
        parser.add_argument("--bot", choices=bots, default="greedy", help="who plays the fights; default: greedy")
        runs = f"runs; default: {GAMES}"
        parser.add_argument("--games", type=number(1, MOST_GAMES), default=GAMES, metavar="N", help=runs)
        self.add_run_arguments(parser)
        parser.add_argument("--report", type=int, help=SUPPRESS)  # The admin's report that this process is to fill.

    def run(self, *args: Any, **options: Any) -> None:
        study = CampaignStudy(**{name: options[name] for name in ("campaign", "games", "bot", "seed")})
        if options["report"]:
            return running.fill_with(options["report"], study, process_pool, campaigns.summary)
        study.check()
        with self.crew(options) as crew, self.progress_bar() as progress:
            result = study.weigh(crew, progress)
        if options["json"]:
            return self.say_json(result)
        self.say(campaigns.headline(result), *campaigns.baselines(result), "")
        self.say_grid(campaigns.floor_grid(result))
        self.say_grid(campaigns.killer_grid(result))
        if result["cards"]:
            self.say_grid(campaigns.card_grid(result), text_columns=2)
            self.say(*campaigns.one_sided(result), campaigns.CARD_METHOD)
        return self.say(f"In brackets: 95% intervals. {campaigns.effort(result)}", wording.NOT_PLAYERS)
