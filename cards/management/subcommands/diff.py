from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards.library.containers import is_our_sheet
from cards.library.problems import Problem, Refused
from cards.library.rulebook.files import FILENAME as RULEBOOK_FILE
from cards.library.shapes import SHAPES
from cards.management import paths
from cards.management.base import SiteCommand
from cards.models import Library, Stored
from cards.store.privacy import public_card
from cards.store.releases import Contents, find_release, release_notes


class Diff(SiteCommand):
    help = "Print patch notes in Markdown between two releases or files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("old", metavar="OLD", help="a release or, failing that name, a file")
        parser.add_argument("new", metavar="NEW", nargs="?", help="likewise (default: the library)")
        paths.add_ruleset(parser)
        paths.add_encoding(parser)

    def run(self, *, old: str, new: str | None, ruleset: str, **options: Any) -> None:
        warnings: list[Problem] = []
        before, after = (_contents(name, ruleset, options.get("encoding"), warnings) for name in (old, new))
        if new is None or not (before.from_site and after.from_site):
            # A card file holds nothing else, and the library is compared only with what the release froze.
            shared = (before.attachments.keys() & after.attachments.keys()) | {RULEBOOK_FILE}
            before, after = (
                replace(side, attachments={name: file for name, file in side.attachments.items() if name in shared})
                for side in (before, after)
            )
        self.warn_of(warnings)
        self.say(*release_notes(before, after, ruleset).splitlines())


def _contents(name: str | None, ruleset: str, encoding: str | None, warnings: list[Problem]) -> Contents:
    if name is None:
        return Contents.of_library()
    if release := find_release(name):
        return Contents.of_release(release)
    if name != paths.STANDARD and not Path(name).exists():
        raise Refused(f"{name} is neither a release nor a file")
    rulebook = Library.current().rulebook
    cards = [
        Stored(public_card(card, rulebook))
        for card in paths.read_valid_cards(name, ruleset, encoding, warnings, rulebook)
    ]
    return Contents({ruleset: cards}, from_site=False, ordered=not is_our_sheet(name, SHAPES[ruleset], rulebook))
