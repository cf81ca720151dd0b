"""`combat tune`."""

from typing import Any

from django.core.management.base import CommandParser

from cards.library.problems import Refused
from cards.management.arguments import number
from combat.balance.benches import BENCHES
from combat.balance.tuning.numbers import FIRST_VALUE
from combat.engine import RULESETS, Json
from combat.reports import wording as lab_wording
from combat.reports.tuning import wording
from combat.reports.tuning.study import ENEMY_GAMES, MAIN, WIN_RATE, TuningStudy

from .lab import MOST_GAMES, LabCommand


class Tune(LabCommand):
    help = "Find the nearest fair value of a number on a battle card, or an enemy's health or attack for a win rate."

    def add_arguments(self, parser: CommandParser) -> None:
        whose = parser.add_mutually_exclusive_group(required=True)
        whose.add_argument("--card", action="append", metavar="ID", help="repeatable; an upgrade is ID+")
        whose.add_argument("--enemy", metavar="ID")
        numbers = f"a card's: cost, {FIRST_VALUE} (default), effects[0].duration, a parameter or {MAIN}"
        parser.add_argument("--number", help=f"{numbers}. An enemy's: health (default) or attack")
        rate = f"for an enemy: the deck's win rate to aim for; default: {WIN_RATE}"
        parser.add_argument("--win-rate", type=number(1, 99), metavar="PERCENT", help=rate)
        encounters = "repeatable; default: all, or all that the enemy is in"
        parser.add_argument("--encounter", action="append", metavar="ID", help=encounters)
        parser.add_argument("--bot", choices=tuple(RULESETS["battle"].bots), default="greedy", help="default: greedy")
        games = f"fights for each value in each encounter; default: {BENCHES['battle'].games}, or {ENEMY_GAMES}"
        parser.add_argument("--games", type=number(2, MOST_GAMES), metavar="N", help=f"{games} for an enemy")
        self.add_verdict_arguments(parser)
        self.add_run_arguments(parser)
        self.add_report_argument(parser)

    def run(self, *args: Any, **options: Any) -> None:
        if options["card"] and options["win_rate"]:
            raise Refused("--win-rate is for an enemy. A card is tuned to its fair range")
        if not options["card"] and (options["scale"] or options["settle"]):
            raise Refused("--scale and --settle are for a card. An enemy is tuned in its encounters as they are")
        study = TuningStudy(
            "battle",
            options["games"] or (BENCHES["battle"].games if options["card"] else ENEMY_GAMES),
            encounters=options["encounter"] or (),
            cards=options["card"] or (),
            win_rate=options["win_rate"] or WIN_RATE,
            **{name: options[name] for name in ("bot", "seed", "number", "enemy")},
            **(self.verdict_options(options) if options["card"] else {}),
        )
        self.run_study(study, options, summary=wording.summary, say=self.say_result)

    def say_result(self, result: Json) -> None:
        for tuning in result["tunings"]:
            self.say_grid(wording.grid(tuning), text_columns=1 if result["kind"] == "enemy_tuning" else 2)
            self.say(wording.answer(tuning), "")
        effort = f"In brackets: 95% intervals. {lab_wording.effort(result)}"
        self.say(*lab_wording.scaling_note(result), effort, lab_wording.NOT_PLAYERS)
