import secrets
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import CommandParser

from cards import home, store
from cards.database import ensure_database
from cards.library import Format
from cards.library.decoding import read_path
from cards.library.learning import Corrections
from cards.library.problems import CardLoadError, Problem, Refused, count
from cards.library.rulebook import Rulebook, load_rulebook, rulebook_for
from cards.library.rulebook.declarations import DECKBUILDER
from cards.library.shapes import BATTLE, SHAPES
from cards.management import paths
from cards.management.base import SiteCommand
from cards.management.corrections import add_corrections, corrections_in, refuse_unused
from cards.management.subcommands.import_ import describe_learnt
from cards.models import MODELS, Source
from cards.store import syncing
from cards.store.arrivals import Arrival
from cards.store.importing import plan_import
from cards.store.rulebook import plan_rulebook
from cardsite.models import SetupStep
from cardsite.roles import make_roles
from combat.content.example_game import plan_example_game
from combat.content.examples import has_own_cards
from combat.starter import load_starter_content


@dataclass(frozen=True)
class FileOptions:
    """How to read a ruleset's first cards. All but the encoding are for battle cards only."""

    encoding: str | None = None
    learn: bool = False
    #: One of the ready rulebooks.
    format: str | None = None
    corrections: Corrections = field(default_factory=Corrections)
    #: Whether the user asked for the game's file, rather than its merely lying at the usual path.
    is_asked_for: bool = False


_NO_OPTIONS = FileOptions()


class Command(SiteCommand):
    help = "Make the database, the roles, the admin account and the first content. Safe to repeat."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--cards", metavar="PATH", type=Path, help="the game's cards.json, which is remembered")
        paths.add_encoding(parser, "a game's file")
        parser.add_argument("--learn", action="store_true", help="add what is new in the game's file to the rulebook")
        add_corrections(parser)
        parser.add_argument(
            "--format",
            choices=paths.READY_RULEBOOKS,
            help="a new library's format (default: what its cards need). deckbuilder comes with an example game",
        )
        parser.add_argument("--empty", action="store_true", help="load no content, now or later")

    def run(self, *, cards: Path | None, empty: bool, **options: Any) -> None:
        if cards and cards.is_dir():
            raise Refused(f"--cards needs the game's card file, and {cards} is a folder")
        ensure_database(self.warn, shared_too=True)
        home.secret_key(settings.CARDSITE_HOME)
        with store.locked():
            make_roles()
            password = self.make_admin()
        encoding, learn = options.get("encoding"), options.get("learn", False)
        for_battle = FileOptions(encoding, learn, options.get("format"), corrections_in(options), bool(cards or learn))
        for ruleset in SHAPES:
            file_options = for_battle if ruleset == BATTLE.ruleset else FileOptions(encoding)
            self.load_content(ruleset, paths.game_file(ruleset, cards), empty=empty, options=file_options)
        if cards:  # Last, so that a wrong file is not remembered.
            paths.remember_game_file(cards)
            remark = "" if cards.exists() else ", which does not exist yet"
            self.say(f"The game's file is {cards.absolute()}{remark}")
        if password and for_battle.learn:  # What was learnt has scrolled it off the screen.
            self.say(f"As above, sign in as admin, with the password {password}")

    def make_admin(self) -> str | None:
        """Makes a new site's admin account. Returns the password if it had to make one up."""
        if SetupStep.claim("admin") and not User.objects.filter(username="admin").exists():
            password = settings.CARDSITE_ADMIN_PASSWORD or secrets.token_hex(8)
            User.objects.create_superuser("admin", password=password)
            if settings.CARDSITE_ADMIN_PASSWORD:
                self.say("Sign in as admin, with the password in CARDSITE_ADMIN_PASSWORD.")
            else:
                self.say(f"Sign in as admin, with the password {password}")
                self.say("It is shown only this once. `changepassword admin` sets another.")
                return password
        return None

    def load_content(self, ruleset: str, game_file: Path, *, empty: bool, options: FileOptions = _NO_OPTIONS) -> None:
        format = options.format
        with store.locked() as library:
            if SetupStep.claim(f"{ruleset} cards") and not MODELS[ruleset].objects.exists():
                if empty:
                    if format:
                        self.adopt(rulebook_for(format), "--format")
                elif format == DECKBUILDER and not (options.is_asked_for and game_file.exists()):
                    self.load_example_game()
                    if game_file.exists():
                        self.say(f"{game_file} was not read. `cards import` brings in its cards.")
                else:
                    self.load_cards(ruleset, game_file, options)
            elif options.learn and game_file.exists() and not has_own_cards():
                self.load_cards(ruleset, game_file, options)
            elif format and format not in (library.format, library.rulebook.declared.extends):
                kept = library.rulebook.declared.extends
                self.warn(f"warning: --format is for a new site, and this one keeps the {kept} format")
            wants_content = SetupStep.claim(f"{ruleset} encounters") and not empty
            if wants_content and load_starter_content(ruleset, with_campaigns=True):
                self.say(f"Loaded the starter {SHAPES[ruleset].label} decks and encounters.")

    def load_example_game(self) -> None:
        with store.change(None, Source.STARTER) as change:
            plan = plan_example_game()
            change.apply(plan)
        self.say(f"Loaded the example game of the {DECKBUILDER} rulebook: {plan.summary}.")

    def load_cards(self, ruleset: str, game_file: Path, options: FileOptions = _NO_OPTIONS) -> None:
        """Imports the game's file if it exists, and else the starter cards."""
        shape, has_file = SHAPES[ruleset], game_file.exists()
        format = Format(options.format) if options.format in paths.FORMATS else None
        beside = paths.rulebook_beside(game_file)
        found = load_rulebook(beside) if has_file and shape is BATTLE and beside.is_file() else None
        if found and found.layout and options.format:  # A file has either a layout of its own or one of our formats.
            self.say(f"Left {beside} aside, since it is not for the {options.format} format.")
            found = None
        if found:
            self.adopt(found, str(beside))
            self.say(f"Took the rulebook from {beside}.")
        elif options.format == DECKBUILDER:
            self.adopt(rulebook_for(DECKBUILDER), "--format")
        if has_file:
            path, encoding, source, note = game_file, options.encoding, Source.SETUP, str(game_file)
        else:
            path, encoding, source, note = settings.CARDSITE_FIXTURES / shape.filename, None, Source.STARTER, ""
        try:
            arrival = Arrival(str(path), read_path(path), shape, encoding, format=format)
            with (
                nullcontext() if options.learn else arrival.suggesting_to_learn(),
                store.change(None, source, note) as change,
            ):
                learn = options.learn and has_file
                reading = arrival.against(None, self.track, learn=learn, corrections=options.corrections)
                file, learnt = reading.file, reading.learnt
                refuse_unused(options.corrections, learnt)
                result = plan_import(file, format=format, track=self.track, learnt=learnt)
                change.apply(result.plan, self.track)
        except CardLoadError as error:
            hint = Problem(f"{path} cannot be loaded: mend it, or start without any cards by --empty")
            raise Refused([hint, *error.problems]) from error
        if has_file:
            syncing.remember(path, ruleset, file.cards)
        self.warn_of(result.warnings)
        if learnt:
            self.say(*describe_learnt(learnt))
        line = f"Loaded {count(len(file.cards), f'{shape.label} card')} from {path if has_file else 'the starter set'}"
        if result.plan.format and not result.plan.rules.layout:
            line += f", in the {result.plan.format} format"
        self.say(f"{line}.")

    def adopt(self, rulebook: Rulebook, note: str) -> None:
        with store.change(None, Source.SETUP, note) as change:
            change.apply(plan_rulebook(rulebook))
