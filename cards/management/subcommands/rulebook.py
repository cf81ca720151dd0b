"""`cards rulebook export` and `cards rulebook import`."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards import store
from cards.files import Seen, write_atomically
from cards.library import Rulebook
from cards.library.problems import HINT, CardLoadError, Problem, Refused
from cards.library.rulebook import dump_rulebook, parse_rulebook
from cards.library.rulebook.outline import rulebook_differences
from cards.management import paths
from cards.management.arguments import add_reason
from cards.management.base import SiteCommand
from cards.models import Library, Source
from cards.store.privacy import as_imported
from cards.store.refitting import Proposal, propose
from cards.store.rulebook import has_had


class RulebookCommand(SiteCommand):
    help = "Write the rulebook to a file, or take it from one."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        export = actions.add_parser("export", help="write the rulebook, for git and for `cards check`")
        export.add_argument("--force", action="store_true", help="write even over somebody else's edits")
        take = actions.add_parser("import", help="make a file's rulebook the library's")
        take.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
        add_reason(take)
        for action in (export, take):
            where = "a file, or - for the standard stream (default: rulebook.json beside the game's file)"
            action.add_argument("path", nargs="?", metavar="PATH", help=where)

    def run(self, *, action: str, path: str | None, **options: Any) -> None:
        path = path or str(paths.rulebook_beside(paths.game_file("battle")))
        if action == "export":
            self.export(path, force=options["force"])
        else:
            self.take(path, dry_run=options["dry_run"], reason=options.get("reason", ""))

    def export(self, path: str, *, force: bool) -> None:
        rulebook = Library.current().rulebook
        if path == paths.STANDARD:
            self.send(dump_rulebook(rulebook))
            return
        seen = None if force else Seen(Path(path))
        if seen and seen.data.strip():
            theirs = _rulebook_in(seen.data, path)
            if theirs == rulebook:
                self.say(f"{path} already holds this rulebook.")
                return
            if not has_had(theirs):
                edits = [Problem(str(found)) for found in rulebook_differences(rulebook.to_json(), theirs.to_json())]
                hint = f"{path} has edits that this library never had. Bring them in with `cards rulebook import`"
                raise Refused([*edits, Problem(f"{hint}, or overwrite it with --force")])
        write_atomically(Path(path), dump_rulebook(rulebook), last_check=seen.refuse_if_changed if seen else None)
        self.say(f"Wrote the rulebook to {path}.")

    def take(self, path: str, *, dry_run: bool, reason: str = "") -> None:
        notes: list[Problem] = []
        name = "standard input" if path == paths.STANDARD else path
        rulebook = parse_rulebook(paths.read_input(path), name, notes)
        with store.change(source=Source.IMPORT, note=name, reason=reason) as change:
            before = change.library.rulebook
            rulebook = as_imported(rulebook, before)
            plan = _checked(propose(rulebook))
            if not dry_run:
                change.apply(plan)
        self.warn_of(notes)
        self.say(*rulebook_differences(before.to_json(), rulebook.to_json()))
        self.say(f"Dry run, nothing was saved: {plan.summary}." if dry_run else f"{plan.summary.capitalize()}.")


def _checked(proposal: Proposal) -> store.Plan:
    try:
        proposal.plan.check()
    except CardLoadError as error:
        if not proposal.loose_ends:
            raise
        hint = "To rename or drop such things on the cards in the same change, use Import on the admin's Rulebook page"
        raise Refused([*error.problems, Problem(hint, code=HINT)]) from error
    return proposal.plan


def _rulebook_in(data: bytes, path: str) -> Rulebook:
    try:
        return parse_rulebook(data, path)
    except CardLoadError as error:
        hint = f"{path} holds something other than a valid rulebook. Mend it, or replace it with --force"
        raise Refused([*error.problems[:20], Problem(hint)]) from error
