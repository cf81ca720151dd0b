from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards.management.base import SiteCommand
from cardsite.backups import write_backup


class Command(SiteCommand):
    help = "Write the whole site to one file. The server can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path, help="such as cardsite-backup.zip")

    def run(self, *, path: Path, **options: Any) -> None:
        write_backup(path)
        self.say(f"Backed up the site to {path}.")
