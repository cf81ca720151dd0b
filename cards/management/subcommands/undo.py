import sys
from typing import Any

from django.core.management.base import CommandParser

from cards import store
from cards.library.problems import Refused, listing
from cards.management.arguments import add_reason
from cards.management.base import SiteCommand
from cards.models import Change, Source
from cards.store.drafts import withdrawal_warnings
from cards.store.history import latest_batch, plan_undo, who_and_when

from .import_ import describe


class Undo(SiteCommand):
    help = "Take back the latest import, bulk edit or accepted proposal."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--no-input", action="store_true", help="do not ask first")
        add_reason(parser)

    def run(self, *, no_input: bool, **options: Any) -> None:
        batch = latest_batch()
        self.say(f"{batch.get_source_display()} ({batch.note}) by {who_and_when(batch)}: {batch.summary}.")
        preview = plan_undo(batch)
        preview.check()
        self.warn(*(f"warning: {line}" for line in listing(withdrawal_warnings(preview.changed))))
        if not no_input and sys.stdin.isatty() and not self.confirm("Undo it?"):
            raise Refused("not confirmed, so nothing was undone")
        with store.change(source=Source.UNDO, note=str(batch), reason=options.get("reason", "")) as change:
            plan = plan_undo(Change.objects.get(pk=batch.pk))  # Anew: the library was not locked while we asked.
            change.apply(plan, self.track, undoes=batch)
        self.say(*describe(plan), f"Undone: {plan.summary}.")
