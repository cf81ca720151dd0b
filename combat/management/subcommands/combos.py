"""`combat combos`."""

from typing import Any

from django.core.management.base import CommandParser

from cards.management.arguments import number
from combat.balance.combos.search import GAMES
from combat.engine import Json
from combat.engine.kernel.codes import BOTS
from combat.reports import wording
from combat.reports.combos import words
from combat.reports.combos.study import ComboStudy

from .lab import LabCommand

#: The health lost in every fight is kept until its stage ends.
MOST_GAMES = 100_000


class Combos(LabCommand):
    help = "Find the pairs of battle cards that are worth much more together than apart, and the sets that loop."

    def add_arguments(self, parser: CommandParser) -> None:
        cards = "repeatable: among these if several, with all others if one; default: among all"
        parser.add_argument("--card", action="append", metavar="ID", help=cards)
        encounters = "repeatable, and played as it is; default: the first, scaled until it tells cards apart"
        parser.add_argument("--encounter", action="append", metavar="ID", help=encounters)
        parser.add_argument("--bot", choices=BOTS, default="greedy", help="default: greedy")
        games = f"fights for each deck that confirms a pair; default: {GAMES}"
        parser.add_argument("--games", type=number(2, MOST_GAMES), default=GAMES, metavar="N", help=games)
        self.add_run_arguments(parser)
        self.add_report_argument(parser)

    def run(self, *args: Any, **options: Any) -> None:
        cards, encounters = options["card"] or (), options["encounter"] or ()
        study = ComboStudy(cards, encounters, options["games"], options["bot"], options["seed"])
        self.run_study(study, options, summary=words.summary, say=self.say_result)

    def say_result(self, result: Json) -> None:
        self.say(words.SYNERGY, "")
        if result["pairs"]:
            self.say_grid(words.pair_grid(result, "pairs"), text_columns=2)
        else:
            self.say(words.NO_PAIRS, "")
        if len(result["named"]) > 1 and result["unconfirmed"]:
            self.say("Not confirmed:")
            self.say_grid(words.pair_grid(result, "unconfirmed"), text_columns=2)
        self.say(words.LOOPS if result["loops"] else words.no_loops(result))
        self.say(*(f"  {' + '.join(row['cards'])}" for row in result["loops"]))
        if result["more_loops"]:
            self.say(words.MORE_LOOPS)
        self.say("", *words.notes(result), words.method(result), wording.effort(result), wording.NOT_PLAYERS)
