from typing import Any

from django.core.management.base import CommandParser

from cards.library.problems import count
from cards.library.shapes import SHAPES
from cards.management.base import SiteCommand
from cards.store.releases import make_release


class Release(SiteCommand):
    help = "Freeze every ruleset's cards and uploaded art under a new name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="such as 1.4.0")

    def run(self, *, name: str, **options: Any) -> None:
        release = make_release(name)
        self.say(f"Released {release}, at /api/v1/releases/{release}/")
        for file in release.files.defer("content", "rows"):
            self.say(f"{file.sha256}  {SHAPES[file.ruleset].filename} ({count(file.cards, 'card')})")
