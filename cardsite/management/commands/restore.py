from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import CommandParser
from django.db import DatabaseError, OperationalError, connection
from django.utils import timezone

from cards.database import ensure_database
from cards.home import make_home
from cards.library.problems import Refused, count, listing
from cards.management.base import SiteCommand
from cards.models import MODELS, Release
from cardsite.backups import open_backup, requests_paused, restore_from, sole_writer, write_backup


class Command(SiteCommand):
    help = "Replace the whole site with a backup."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path, help="a file that `backup` wrote")
        parser.add_argument("--no-input", "--noinput", action="store_true", help="do not ask first")

    def run(self, *, path: Path, no_input: bool, **options: Any) -> None:
        with open_backup(path) as (backup, made):
            contents = f"the backup of {made} ({_contents(backup.alias)})"
            if later := _later_releases(backup.alias):
                self.warn(
                    f"warning: the backup lacks {count(len(later), 'release')}: {', '.join(listing(later, 10))}. "
                    "Builds and caches may have them, so never use those names again."
                )
            if not no_input and not self.confirm(f"Replace everything in this site with {contents}?"):
                raise Refused("not confirmed, so nothing was replaced; --no-input does not ask")
            with requests_paused(self.warn), self.set_aside():
                restore_from(backup)
        self.say(f"Restored {contents}. Everybody has to sign in again.")

    def set_aside(self) -> ExitStack:
        """Backs up the present site, and returns its lock, which is held from before that backup.

        A database that is too damaged to read is renamed instead, and a new one takes its place.
        """
        make_home(settings.CARDSITE_HOME)
        stamp = f"{timezone.now():%Y%m%d-%H%M%S}"
        try:
            ensure_database(self.warn, shared_too=True)
            with ExitStack() as lock:
                lock.enter_context(sole_writer())
                if User.objects.exists() or any(model.objects.exists() for model in MODELS.values()):
                    copy = _unused_path(f"before-restore-{stamp}")
                    write_backup(copy)
                    self.warn(f"The site as it was is in {copy}")
                return lock.pop_all()
        except DatabaseError as error:
            if connection.vendor != "sqlite" or isinstance(error, OperationalError):  # Busy or full, not damaged.
                raise
            connection.close()
            name = connection.settings_dict["NAME"]
            for ending in ("", "-wal", "-shm"):
                if (file := Path(f"{name}{ending}")).exists():
                    file.rename(f"{name}.damaged-{stamp}{ending}")
            self.warn(f"The database was damaged, and is now {name}.damaged-{stamp}. Restart any running server.")
            ensure_database(self.warn)
            return ExitStack()  # Nobody else has the new database open.


def _unused_path(name: str) -> Path:
    path, number = Path(settings.CARDSITE_HOME, f"{name}.zip"), 1
    while path.exists():
        number += 1
        path = path.with_stem(f"{name}-{number}")
    return path


def _later_releases(alias: str) -> list[str]:
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return []
    kept = set(Release.objects.using(alias).values_list("name", flat=True))
    try:
        return [name for name in Release.objects.values_list("name", flat=True) if name not in kept]
    except DatabaseError:  # A new database, or a damaged one.
        return []


def _contents(alias: str) -> str:
    cards = sum(model.objects.using(alias).count() for model in MODELS.values())
    return f"{count(cards, 'card')}, {count(User.objects.using(alias).count(), 'account')}"
