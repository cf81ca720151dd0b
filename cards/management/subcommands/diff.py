import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from cards.library.containers import is_our_sheet
from cards.library.problems import Problem, Refused
from cards.library.rulebook.files import FILENAME as RULEBOOK_FILE
from cards.library.shapes import SHAPES
from cards.management import paths
from cards.management.base import SiteCommand
from cards.models import Library, Stored
from cards.store.past import contents_at
from cards.store.privacy import public_card
from cards.store.releases import Contents, find_release, release_notes


class Diff(SiteCommand):
    help = "Print patch notes in Markdown between two releases, files or dates."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "old", metavar="OLD", help="a release, a file, or a date such as 2026-03-01 or 2026-03-01T14:30"
        )
        parser.add_argument("new", metavar="NEW", nargs="?", help="likewise (default: the library)")
        paths.add_ruleset(parser)
        paths.add_encoding(parser)

    def run(self, *, old: str, new: str | None, ruleset: str, **options: Any) -> None:
        warnings: list[Problem] = []
        before, after = (_contents(name, ruleset, options.get("encoding"), warnings) for name in (old, new))
        if new is None or not (before.from_site and after.from_site) or None in (before.assets, after.assets):
            # Only two releases are compared whole: anything else, only in what both sides have.
            shared = (before.attachments.keys() & after.attachments.keys()) | {RULEBOOK_FILE}
            before, after = _with_attachments(before, shared), _with_attachments(after, shared)
        self.warn_of(warnings)
        self.say(*release_notes(before, after, ruleset).splitlines())


def _with_attachments(contents: Contents, names: set[str]) -> Contents:
    return replace(contents, attachments={name: file for name, file in contents.attachments.items() if name in names})


def _contents(name: str | None, ruleset: str, encoding: str | None, warnings: list[Problem]) -> Contents:
    if name is None:
        return Contents.of_library()
    if release := find_release(name):
        return Contents.of_release(release)
    if name != paths.STANDARD and not Path(name).exists():
        if re.match(r"[0-9]{4}-[0-9]", name):
            return contents_at(_moment(name))
        raise Refused(f"{name} is neither a release nor a file, nor a date such as 2026-03-01")
    rulebook = Library.current().rulebook
    file = paths.read_valid_file(name, ruleset, encoding, warnings, rulebook)
    cards = [Stored(public_card(card, rulebook)) for card in file.cards if card.id not in file.drafts]
    return Contents({ruleset: cards}, from_site=False, ordered=not is_our_sheet(name, SHAPES[ruleset], rulebook))


def _moment(text: str) -> datetime:
    """The past moment that the text names. A day stands for its start, in the site's time zone."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError as error:
        raise Refused(f"{text} is no date: write it as 2026-03-01 or 2026-03-01T14:30") from error
    moment = moment if moment.tzinfo else timezone.make_aware(moment)
    if moment > timezone.now():
        raise Refused(f"{text} is still to come")
    if moment.year < 1970:
        raise Refused(f"{text} is too long ago")
    return moment
