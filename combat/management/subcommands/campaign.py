"""`combat campaign`."""

from typing import Any

from django.core.management.base import CommandParser

from cards.management.arguments import number
from combat.engine import RULESETS, Json
from combat.reports import campaigns, wording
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
        self.add_report_argument(parser)

    def run(self, *args: Any, **options: Any) -> None:
        study = CampaignStudy(options["campaign"], options["games"], options["bot"], options["seed"])
        self.run_study(study, options, summary=campaigns.summary, say=self.say_result)

    def say_result(self, result: Json) -> None:
        self.say(campaigns.headline(result), *campaigns.baselines(result), "")
        self.say_grid(campaigns.floor_grid(result))
        self.say_grid(campaigns.killer_grid(result))
        if result["cards"]:
            self.say_grid(campaigns.card_grid(result), text_columns=2)
            self.say(*campaigns.one_sided(result), campaigns.CARD_METHOD)
        self.say(f"In brackets: 95% intervals. {campaigns.effort(result)}", wording.NOT_PLAYERS)
