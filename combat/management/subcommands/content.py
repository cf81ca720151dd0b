from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards import store
from cards.files import Seen, write_atomically
from cards.library.problems import Refused, listing
from cards.management.arguments import add_reason
from cards.management.base import SiteCommand, WrongUsage
from cards.management.paths import STANDARD, read_input
from cards.models import Source
from cards.models.rows import sentence
from cards.store.releases import release_attachment
from cards.store.releases.rollback import plan_whole_rollback
from combat.content import export_content, import_content, is_content_file
from combat.content.transfer import reasons_not_to_import
from combat.engine.battle.setup import HAND_RULES
from combat.releases.file import FILENAME
from combat.releases.rollback import plan_rollback


class Import(SiteCommand):
    help = (
        "Add and update enemies, decks, encounters and campaigns by id, all or nothing. "
        "Also reads the game's enemies.json, encounters.json and cardAcquisitionPool.json."
    )
    reason = ""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", nargs="?", metavar="PATH", help="the file, or - for standard input")
        parser.add_argument("--hand-rule", choices=HAND_RULES, help="the hand rule of the file's battle encounters")
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
        parser.add_argument("--release", metavar="NAME", help="roll back to a release, in place of a file")
        parser.add_argument("--with-cards", action="store_true", help="for --release: roll its cards back too")
        add_reason(parser)

    def run(self, *args: Any, **options: Any) -> None:
        self.reason = options.get("reason", "")
        if options["release"] is not None:
            if options["path"] is not None or options["hand_rule"]:
                raise WrongUsage("--release takes only --with-cards and --dry-run")
            self.roll_back(options["release"], with_cards=options["with_cards"], dry_run=options["dry_run"])
        elif options["path"] is None or options["with_cards"]:
            raise WrongUsage("name a file or, with --release, a release; --with-cards goes with --release")
        else:
            self.import_file(options)

    def roll_back(self, name: str, *, with_cards: bool, dry_run: bool) -> None:
        file = release_attachment(name, FILENAME)
        with store.change(source=Source.IMPORT, note=f"release {file.release}", reason=self.reason) as change:
            plan = plan_whole_rollback(file.release) if with_cards else plan_rollback(file, with_cards=False)
            if dry_run:
                plan.check()
            else:
                change.apply(plan)
        for part in plan.parts:
            for verb, edits in (("added", part.added), ("changed", part.changed), ("removed", part.removed)):
                self.say(*listing([f"{verb} {part.kind.owner(edit.latest)}" for edit in edits]))
        if dry_run:
            self.say(f"Dry run, nothing was saved: {plan.summary}.")
        else:
            self.say(sentence(plan.summary), *(["`cards undo` takes it back."] if plan else []))

    def import_file(self, options: dict[str, Any]) -> None:
        path = options["path"]
        note = "standard input" if path == STANDARD else path
        done = import_content(
            read_input(path), hand_rule=options["hand_rule"], dry_run=options["dry_run"], note=note, reason=self.reason
        )
        self.warn_of(done.warnings)
        for kind, outcomes in done.outcomes.items():
            parts = (
                f"{len(ids):,} {outcome}" + ("" if outcome == "unchanged" else f" ({', '.join(listing(ids, 20))})")
                for outcome, ids in sorted(outcomes.items())
            )
            self.say(f"{kind.capitalize()}: {', '.join(parts)}.")
        if done.declared:
            self.say(f"The rulebook gains the statuses that the game's boss needs: {', '.join(done.declared)}.")
        if done.approximate:
            ids = ", ".join(listing(done.approximate))
            self.say(f"Approximate, since part of what they do is a guess (each one's page says which): {ids}.")
        if options["dry_run"]:
            self.say("This was a dry run: nothing was changed.")


class Export(SiteCommand):
    help = "Write every enemy, deck, encounter and campaign to one file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH", help="the file, or - for standard output")
        parser.add_argument("--force", action="store_true", help="overwrite a file of another kind")
        parser.add_argument("--release", metavar="NAME", help="export a release's exact bytes")

    def run(self, *args: Any, **options: Any) -> None:
        release, path = options["release"], Path(options["path"])
        data = export_content() if release is None else bytes(release_attachment(release, FILENAME).content)
        if release is None:
            reasons = listing(reasons_not_to_import(data), 10)
            self.warn(*(f"warning: `combat import` will refuse this file: {reason}" for reason in reasons))
        if options["path"] == "-":
            self.send(data)
            return
        seen = None if options["force"] else Seen(path)
        if seen and not is_content_file(seen.data):
            raise Refused(f"{path} holds something other than a combat export; --force overwrites it")
        write_atomically(path, data, last_check=seen.refuse_if_changed if seen else None)
        self.say(f"Wrote {path}.")
