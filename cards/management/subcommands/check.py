import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from django.conf import settings
from django.core.management.base import CommandParser

from cards.assets import AssetsFolder, artwork_warnings
from cards.library import Format, Problem
from cards.library.design import Review
from cards.library.learning import unlearnt
from cards.library.problems import Level, Refused, count
from cards.library.reader import CardFile
from cards.library.rulebook import parse_rulebook, rulebook_for
from cards.library.rulebook.declarations import DECKBUILDER
from cards.library.shapes import BATTLE
from cards.management import paths
from cards.management.base import SiteCommand, WrongUsage


class Summary(TypedDict):
    """What `--json` prints before the errors and warnings."""

    cards: int
    format: str | None
    #: The path of the rulebook that the file was checked against.
    rulebook: NotRequired[str]


class Check(SiteCommand):
    help = "Say whether the game will load a file, and run the design checks on it."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        paths.add_path(parser)
        paths.add_encoding(parser)
        against = parser.add_mutually_exclusive_group()
        against.add_argument(
            "--format", choices=paths.READY_RULEBOOKS, help="the format to check against (default: the file's)"
        )
        against.add_argument(
            "--rulebook",
            metavar="FILE",
            help="the rulebook to check against (default: rulebook.json beside the cards, if there is one)",
        )
        parser.add_argument("--assets", metavar="DIR", type=Path, help="look for each card's picture in this folder")
        parser.add_argument("--json", action="store_true", help="print errors and warnings as JSON")

    def run(self, *, ruleset: str, assets: Path | None, **options: Any) -> None:
        path, assets = paths.chosen_path(options["path"], ruleset), assets or settings.CARDSITE_ASSETS_DIR
        summary: Summary = {"cards": 0, "format": None}
        if assets and not assets.is_dir():
            raise Refused(f"the assets folder {assets} does not exist")
        rulebook = rulebook_for(DECKBUILDER) if options["format"] == DECKBUILDER else None
        try:
            if rulebook_path := _rulebook_path(path, ruleset, options):
                summary["rulebook"] = rulebook_path
                rulebook = parse_rulebook(paths.read_input(rulebook_path), rulebook_path)
            file = paths.read_cards(path, ruleset, self.track, encoding=options.get("encoding"), rulebook=rulebook)
            # An empty `lore` or `upgrade` key is no content, but only builds that read the extended format take it.
            rules = rulebook or rulebook_for(
                options["format"] or (Format.EXTENDED if file.has_empty_extended_keys else file.format)
            )
            format = options["format"] or rules.format
            summary |= {"cards": len(file.cards), "format": format if file.shape is BATTLE else None}
            problems = file.problems(rules, self.track)
            if not any(problem.is_error for problem in problems):
                problems += self.design_warnings(file, assets)
        except Refused as refusal:
            problems = list(refusal.problems)
        errors = [problem for problem in problems if problem.level is not Level.WARNING]
        warnings = [problem for problem in problems if problem.level is Level.WARNING]
        if options["json"]:
            lists = {"errors": list(map(_as_json, errors)), "warnings": list(map(_as_json, warnings))}
            self.stdout.write(json.dumps({**summary, **lists}, indent=2))
        else:
            self.report(path, summary, errors, warnings, bad_rulebook="rulebook" in summary and rulebook is None)
        if errors:
            raise SystemExit(1)

    def design_warnings(self, file: CardFile[Any], assets: Path | None) -> Iterator[Problem]:
        review = Review(file.cards, file.rulebook)
        folder = AssetsFolder(assets) if assets else None
        for index, card in enumerate(self.track(file.cards, "Reviewing")):
            problems = list(review.warnings(card))
            if folder:
                problems += artwork_warnings(folder, card.texture_path)
            for problem in problems:
                yield file.locate(index, problem)

    def report(
        self, path: str, summary: Summary, errors: list[Problem], warnings: list[Problem], *, bad_rulebook: bool = False
    ) -> None:
        self.warn_of(warnings)
        self.fail_with(errors)
        if not errors:
            format = f" in the {summary['format']} format" if summary["format"] else ""
            if "rulebook" in summary:
                format = f" under {summary['rulebook']}"
            self.say(f"{path}: {count(summary['cards'], 'valid card')}{format}, {count(len(warnings), 'warning')}.")
            return
        if bad_rulebook:
            self.say(f"{path} was not checked, as its rulebook has {count(len(errors), 'error')}.")
            return
        repairable = "" if any(problem.is_error for problem in errors) else " `cards import` can repair that."
        verdict = f"the game will not load it, for {count(len(errors), 'error')}.{repairable}"
        if "rulebook" in summary:
            self.say(
                f"{path}: going by {summary['rulebook']}, {verdict}",
                "If that is not this game's rulebook, choose another with --rulebook or --format.",
            )
        elif _needs_own_rulebook(path):
            self.say(
                f"{path}: going by the built-in formats, {verdict}",
                "If your game has rules of its own, name them with --rulebook. `cards rulebook export` writes them.",
                "If it uses the deckbuilder rulebook as it comes, add --format deckbuilder.",
            )
        else:
            self.say(f"{path}: {verdict}")


def _rulebook_path(path: str, ruleset: str, options: dict[str, Any]) -> str | None:
    if named := options.get("rulebook"):
        if ruleset != BATTLE.ruleset:
            raise WrongUsage("only battle cards have a rulebook")
        if named == path == paths.STANDARD:
            raise WrongUsage("the cards and the rulebook cannot both come from standard input")
        return str(named)
    if options["format"] or ruleset != BATTLE.ruleset or path == paths.STANDARD:
        return None
    beside = paths.rulebook_beside(Path(path))
    return str(beside) if beside.is_file() else None


def _needs_own_rulebook(path: str) -> bool:
    if path == paths.STANDARD or not Path(path).is_file():
        return False
    with suppress(Refused):
        learnt = unlearnt(path, paths.read_input(path), rulebook_for(None))
        return bool(learnt and (learnt.is_new_game or len(learnt.lessons) > 1))
    return False


def _as_json(problem: Problem) -> dict[str, str]:
    return {"place": problem.place, "message": problem.message, "code": problem.code}
