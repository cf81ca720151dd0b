import secrets
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import CommandParser

from cards import home, store
from cards.database import ensure_database
from cards.library.problems import CardLoadError, Problem, Refused, count
from cards.library.shapes import SHAPES
from cards.management import paths
from cards.management.base import SiteCommand
from cards.models import MODELS, Source
from cards.store import syncing
from cards.store.importing import plan_import
from cardsite.models import SetupStep
from cardsite.roles import make_roles
from combat.starter import load_starter_content


class Command(SiteCommand):
    help = "Make the database, the roles, the admin account and the first content. Safe to repeat."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--cards", metavar="PATH", type=Path, help="the game's cards.json, which is remembered")
        paths.add_encoding(parser, "a game's file")
        parser.add_argument("--empty", action="store_true", help="load no content, now or later")

    def run(self, *, cards: Path | None, empty: bool, **options: Any) -> None:
        if cards and cards.is_dir():
            raise Refused(f"--cards needs the game's card file, and {cards} is a folder")
        ensure_database(self.warn, shared_too=True)
        home.secret_key(settings.CARDSITE_HOME)
        with store.locked():
            make_roles()
            self.make_admin()
        for ruleset in SHAPES:
            self.load_content(ruleset, paths.game_file(ruleset, cards), empty=empty, encoding=options.get("encoding"))
        if cards:  # Last, so that a wrong file is not remembered.
            paths.remember_game_file(cards)
            self.say(
                f"The game's file is {cards.absolute()}" + ("" if cards.exists() else ", which does not exist yet")
            )

    def make_admin(self) -> None:
        if SetupStep.claim("admin") and not User.objects.filter(username="admin").exists():
            password = settings.CARDSITE_ADMIN_PASSWORD or secrets.token_hex(8)
            User.objects.create_superuser("admin", password=password)
            if settings.CARDSITE_ADMIN_PASSWORD:
                self.say("Sign in as admin, with the password in CARDSITE_ADMIN_PASSWORD.")
            else:
                self.say(f"Sign in as admin, with the password {password}")
                self.say("It is shown only this once. `changepassword admin` sets another.")

    def load_content(self, ruleset: str, game_file: Path, *, empty: bool, encoding: str | None = None) -> None:
        with store.locked():
            if SetupStep.claim(f"{ruleset} cards") and not empty and not MODELS[ruleset].objects.exists():
                self.load_cards(ruleset, game_file, encoding)
            if SetupStep.claim(f"{ruleset} encounters") and not empty and load_starter_content(ruleset):
                self.say(f"Loaded the starter {SHAPES[ruleset].label} decks and encounters.")

    def load_cards(self, ruleset: str, game_file: Path, encoding: str | None = None) -> None:
        theirs = game_file.exists()
        path = game_file if theirs else settings.CARDSITE_FIXTURES / SHAPES[ruleset].filename
        try:
            file = paths.read_cards(str(path), ruleset, self.track, encoding=encoding if theirs else None)
            with store.change(None, *((Source.SETUP, str(path)) if theirs else (Source.STARTER,))) as change:
                result = plan_import(file, track=self.track)
                change.apply(result.plan, self.track)
        except CardLoadError as error:
            hint = Problem(f"{path} cannot be loaded: mend it, or start without any cards by --empty")
            raise Refused([hint, *error.problems]) from error
        if theirs:
            syncing.remember(path, ruleset, file.cards)
        self.warn_of(result.warnings)
        loaded = count(len(file.cards), f"{SHAPES[ruleset].label} card")
        format = f", in the {result.plan.format} format" if result.plan.format else ""
        self.say(f"Loaded {loaded} from {path if theirs else 'the starter set'}{format}.")
