from typing import Any

from django.core.management.base import CommandParser

from cards.database import ensure_database
from cards.library import CardService
from cards.library.problems import Refused, count, listing
from cards.management.base import SiteCommand
from cards.management.paths import read_input
from cards.store import DatabaseCards
from combat.engine.scenarios import read_scenarios
from combat.models.decks import playing_rules


class Run(SiteCommand):
    help = "Run scenario files, and exit 1 if any scenario fails."
    needs_database = False  # Unless a file brings no cards of its own.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", help="a scenario file, or - for standard input")

    def run(self, *args: Any, **options: Any) -> None:
        passed = failed = unreadable = 0
        for path in options["files"]:
            try:
                scenarios, warnings = read_scenarios(read_input(path), self.library, playing_rules)
            except Refused as refusal:
                self.warn(*(f"error: {path}: {line}" for line in listing(refusal.problems)))
                unreadable += 1
                continue
            self.warn(*(f"warning: {path}: {line}" for line in listing(warnings)))
            for scenario in self.track(scenarios, "Running"):
                if failures := scenario.run():
                    self.say(f"FAILED {path}: {scenario.name}", *(f"  {line}" for line in listing(failures)))
                    failed += 1
                else:
                    passed += 1
        skipped = f", {count(unreadable, 'file')} could not be run" if unreadable else ""
        self.say(f"{passed:,} passed, {failed:,} failed{skipped}.")
        if failed or unreadable:
            raise SystemExit(1)

    def library(self, ruleset: str) -> CardService[Any]:
        ensure_database(self.warn)
        return DatabaseCards(ruleset, drafts=True)
