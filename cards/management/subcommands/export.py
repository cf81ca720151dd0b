from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards.library.containers import is_our_sheet, suffix_warnings
from cards.library.diff import differences
from cards.library.problems import Level, Problem, Refused, count, listing
from cards.library.rulebook import parse_rulebook
from cards.library.shapes import BATTLE, to_json
from cards.management import paths
from cards.management.base import SiteCommand, WrongUsage
from cards.store import artwork, exporting
from cards.store.releases import release_file


class Export(SiteCommand):
    help = "Write the cards to a file that the game loads, or to a spreadsheet."

    def add_arguments(self, parser: CommandParser) -> None:
        paths.add_path(parser)
        paths.add_encoding(parser, "a file to be replaced")
        how = parser.add_mutually_exclusive_group()
        how.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the file differs")
        how.add_argument("--force", action="store_true", help="write even over somebody else's edits")
        parser.add_argument("--release", metavar="NAME", help="export a release, in place of the library")
        parser.add_argument("--assets", metavar="DIR", type=Path, help="also copy uploaded art into this assets folder")

    def run(self, *, ruleset: str, check: bool, force: bool, assets: Path | None, **options: Any) -> None:
        path = paths.chosen_path(options["path"], ruleset)
        if check and path == paths.STANDARD:
            raise WrongUsage("--check compares with a file, so PATH cannot be -")
        released = None if options["release"] is None else release_file(options["release"], ruleset)
        export = exporting.Export.of_release(released) if released else exporting.Export.of_library(ruleset, path)
        copies = {}
        if assets:
            uploads = artwork.released_uploads(released) if released else artwork.uploads_by_path(export.stored)
            copies = artwork.copies_needed(uploads, assets, force=force or check)
        if check:
            self.compare(exporting.Destination(Path(path), export, options.get("encoding")), copies)
            return
        if path == paths.STANDARD:
            self.send(export.content())
        else:
            self.write(exporting.Destination(Path(path), export, options.get("encoding")), force)
            if not released:
                self.warn_of([*_rulebook_warnings(Path(path), export)])
        if assets:
            artwork.copy_uploads(copies, force=force)
            tell = self.warn if path == paths.STANDARD else self.say  # The cards have standard output to themselves.
            tell(f"Copied {count(len(copies), 'picture')} to {assets}.")

    def write(self, destination: exporting.Destination, force: bool) -> None:
        cards = count(len(destination.export.stored), "card")
        name, usual = destination.path.name, Path(destination.export.filename).suffix
        if usual == ".json":
            self.warn_of(suffix_warnings(name))
        elif name.lower().endswith(".json"):
            raise Refused(f"the game's file is a CSV, so {name} would not hold JSON: end its name in {usual}")
        if destination.write(force=force):
            if force or not destination.can_be_edited:
                self.warn_of(destination.extras)
            self.warn_of(destination.neighbour_warnings())
            self.say(f"Wrote {cards} to {destination.path}.")
        else:
            self.say(f"{destination.path} already holds these {cards}.")

    def compare(self, destination: exporting.Destination, copies: dict[Path, str]) -> None:
        is_current = destination.is_current
        if is_current and not copies:
            self.say(f"{destination.path} is up to date.")
            return
        if not is_current:
            if destination.path.exists():
                found = destination.errors or _differences(destination) or ["the order or the spelling differs"]
                self.say(*listing(found))
            else:
                self.say("the file does not exist")
            self.warn_of(destination.neighbour_warnings())
        self.say(*(f"picture to copy: {path}" for path in copies))
        self.warn("The art is not up to date." if is_current else f"{destination.path} is not up to date.")
        raise SystemExit(1)


def _rulebook_warnings(path: Path, export: exporting.Export) -> Iterator[Problem]:
    """A warning if the rulebook beside the file is not the library's. `cards check` goes by it, and may then fail."""
    if export.shape is not BATTLE or is_our_sheet(path.name, BATTLE, export.rules):
        return
    beside = str(paths.rulebook_beside(path))
    with suppress(Refused):  # There is none, or `cards check` will say what is wrong with it.
        if parse_rulebook(paths.read_input(beside), beside).public != export.rules.public:
            message = "differs from the library's rulebook, and `cards check` goes by it"
            yield Problem(f"{message}. `cards rulebook export` updates it", level=Level.WARNING, owner=beside)


def _differences(destination: exporting.Destination) -> list[str]:
    """What an export would do to the file."""
    old, new = ({card.id: card for card in cards} for cards in (destination.file.cards, destination.export.cards))
    lines, renamed = [], {}
    for old_id, new_id in destination.ids_gone.items():
        if new_id and new_id not in old:
            lines.append(f"would rename {old_id} to {new_id}")
            renamed[new_id] = replace(old.pop(old_id), id=new_id)
    old |= renamed
    for key in old | new:
        if key not in old or key not in new:
            lines.append(f"would {'add' if key in new else 'remove'} {key}")
        elif old[key] != new[key]:
            found = differences(to_json(old[key]), to_json(new[key]))
            lines.append(f"would change {key}: {', '.join(map(str, found))}")
    team = destination.team_differences
    lines += (f"would change {key}: {', '.join(map(str, team[key]))}" for key in team if key in old and key in new)
    return lines
