from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards.library.problems import Problem, Refused
from cards.management import paths
from cards.management.base import SiteCommand
from cards.models import MODELS, Stored
from cards.store.releases import find_release, notes_between, version_of


class Diff(SiteCommand):
    help = "Print patch notes in Markdown between two releases or files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("old", metavar="OLD", help="a release or, failing that name, a file")
        parser.add_argument("new", metavar="NEW", nargs="?", help="likewise (default: the library)")
        paths.add_ruleset(parser)
        paths.add_encoding(parser)

    def run(self, *, old: str, new: str | None, ruleset: str, **options: Any) -> None:
        warnings: list[Problem] = []
        before, after = ({ruleset: _cards(name, ruleset, options.get("encoding"), warnings)} for name in (old, new))
        self.warn_of(warnings)
        self.say(*notes_between(before, after).splitlines())


def _cards(name: str | None, ruleset: str, encoding: str | None, warnings: list[Problem]) -> list[Stored]:
    if name is None:
        return list(MODELS[ruleset].objects.published().stored())
    if release := find_release(name):
        return list(version_of(release).get(ruleset, ()))
    if name != paths.STANDARD and not Path(name).exists():
        raise Refused(f"{name} is neither a release nor a file")
    return list(map(Stored, paths.read_valid_cards(name, ruleset, encoding, warnings)))
