import re
from typing import Any

from django.core.management.base import CommandParser

from cards.library.search import find
from cards.library.shapes import SHAPES
from cards.management.base import SiteCommand
from cards.store.searching import catalogue


class Find(SiteCommand):
    help = "Print the id of each card that matches a query, drafts included."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", nargs="+", help="such as 'cost=1 damage>6' or -type:attack")
        parser.add_argument("--ruleset", choices=SHAPES, default="battle")

    @staticmethod
    def before_parsing(argument: str) -> str:
        """A space before the minus of `-has:upgrade` keeps argparse from reading it as `-h`."""
        return f" {argument}" if re.match(r"-(?!-|h$)", argument) else argument

    def run(self, *, query: list[str], ruleset: str, **options: Any) -> None:
        cards = catalogue(ruleset)
        found = find(" ".join(part.lstrip() for part in query), cards)
        self.say(*(entry.card.id for entry in cards.entries if entry.pk in found))
