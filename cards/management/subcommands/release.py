from typing import Any

from django.core.management.base import CommandParser

from cards.library.problems import Level, Problem, count
from cards.library.shapes import SHAPES
from cards.management.base import SiteCommand
from cards.store.releases import make_release


class Release(SiteCommand):
    help = "Freeze every ruleset's cards, the uploaded art, and the decks, enemies and encounters under a new name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="such as 1.4.0")

    def run(self, *, name: str, **options: Any) -> None:
        release = make_release(name)
        self.say(f"Released {release}, at /api/v1/releases/{release}/")
        for file in release.files.defer("content", "rows"):
            self.say(f"{file.sha256}  {SHAPES[file.ruleset].filename} ({count(file.cards, 'card')})")
        for attachment in release.attachments.defer("content", "rows"):
            self.say(f"{attachment.sha256}  {attachment.name} ({attachment.summary})")
            self.warn_of([Problem(line, level=Level.WARNING, owner=attachment.name) for line in attachment.left_out])
