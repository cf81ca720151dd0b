from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards.files import write_atomically
from cards.library.problems import Refused, listing
from cards.management.base import SiteCommand
from cards.management.paths import STANDARD, read_input
from combat.content import export_content, import_content, is_content_file
from combat.engine.battle.setup import HAND_RULES


class Import(SiteCommand):
    help = "Add and update enemies, decks and encounters by id, all or nothing. Also reads the game's enemies.json."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH", help="the file, or - for standard input")
        parser.add_argument("--hand-rule", choices=HAND_RULES, help="the hand rule of the file's battle encounters")
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")

    def run(self, *args: Any, **options: Any) -> None:
        path = options["path"]
        note = "standard input" if path == STANDARD else path
        done = import_content(read_input(path), hand_rule=options["hand_rule"], dry_run=options["dry_run"], note=note)
        self.warn_of(done.warnings)
        for kind, outcomes in done.outcomes.items():
            parts = (
                f"{len(ids):,} {outcome}" + ("" if outcome == "unchanged" else f" ({', '.join(listing(ids, 20))})")
                for outcome, ids in sorted(outcomes.items())
            )
            self.say(f"{kind.capitalize()}: {', '.join(parts)}.")
        if done.approximate:
            ids = ", ".join(listing(done.approximate))
            self.say(f"Approximate, since a list of moves cannot express what they do in the game: {ids}.")
        if options["dry_run"]:
            self.say("This was a dry run: nothing was changed.")


class Export(SiteCommand):
    help = "Write every enemy, deck and encounter to one file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH", help="the file, or - for standard output")
        parser.add_argument("--force", action="store_true", help="overwrite a file of another kind")

    def run(self, *args: Any, **options: Any) -> None:
        data, path = export_content(), Path(options["path"])
        if options["path"] == "-":
            self.send(data)
            return
        if not options["force"] and path.is_file() and not is_content_file(read_input(options["path"])):
            raise Refused(f"{path} holds something other than a combat export; --force overwrites it")
        write_atomically(path, data)
        self.say(f"Wrote {path}.")
