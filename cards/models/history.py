"""Who changed what, as snapshots of whole cards and other content."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models

from cards.library.rulebook.refitting import Renames
from cards.library.rulebook.terms import Term

from .kinds import KINDS
from .rows import RULESET_CHOICES
from .stored import Edit


class Source(models.TextChoices):
    ADMIN = "admin", "Admin edit"
    IMPORT = "import", "Import"
    BULK = "bulk", "Bulk edit"
    RULEBOOK = "rulebook", "Rulebook edit"
    PROPOSAL = "proposal", "Accepted proposal"
    UNDO = "undo", "Undo"
    RESTORE = "restore", "Restore"
    SETUP = "setup", "Setup"
    STARTER = "starter", "Starter cards"
    EXAMPLES = "examples", "Example game"
    SCRIPT = "script", "Script"


#: What `cards undo` takes back.
BATCHES = (Source.IMPORT, Source.BULK, Source.RULEBOOK, Source.EXAMPLES, Source.PROPOSAL)
#: What these write came with the site, and is not the team's work.
SHIPPED = (Source.STARTER, Source.EXAMPLES)


class Change(models.Model):
    """One write, which may span several kinds of content."""

    created_at = models.DateTimeField("when", auto_now_add=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    #: Outlives the account, and names a command's user too.
    author = models.TextField()
    source = models.CharField(max_length=20, choices=Source)
    note = models.TextField(blank=True)
    #: Why, in its author's words.
    reason = models.TextField(blank=True)
    #: That of its cards: the first if they are of several, and blank if it touched none.
    ruleset = models.CharField(max_length=20, choices=RULESET_CHOICES, blank=True)
    summary = models.TextField()
    #: [primary key, old position, new position] of each of that ruleset's cards that moved.
    moves = models.JSONField(default=list)
    #: The same for each other ruleset.
    other_moves = models.JSONField(default=dict)
    #: The format that this change switched away from, if it did.
    old_format = models.CharField(max_length=10, blank=True)
    #: Whether it is an import that merged a file's edits with the library's.
    merged = models.BooleanField(default=False)
    #: [group, name, effect, field, new name or null] of each of the rulebook's terms that it renamed or dropped.
    renames = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    class Meta:
        ordering = ("-pk",)
        default_permissions = ("view",)
        verbose_name_plural = "history entries"

    def __str__(self) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"{self.get_source_display()}{note} by {self.author}"

    @property
    def spans_rulesets(self) -> bool:
        """Whether it touched the cards of more than one ruleset."""
        return self.snapshots.filter(kind__in=[name for name, _ in RULESET_CHOICES if name != self.ruleset]).exists()

    @property
    def can_be_undone(self) -> bool:
        return self.source in BATCHES and not hasattr(self, "undone_by")


class Snapshot(models.Model):
    """A whole item before and after a change. No `before` means that it was added, no `after` that it was deleted."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="snapshots")
    #: The name of its kind of content.
    kind = models.CharField(max_length=20, default="battle")
    #: No foreign key: history outlives the item, and a restored item gets its key back.
    card_pk = models.BigIntegerField(db_index=True)
    position = models.BigIntegerField()
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        ordering = ("-pk",)
        default_permissions = ()

    def __str__(self) -> str:
        return str((self.after or self.before)["name"])

    @classmethod
    def of_examples(cls) -> models.QuerySet["Snapshot"]:
        """Each item that came with the site, as it came."""
        return cls.objects.filter(change__source__in=SHIPPED, before__isnull=True)

    @cached_property
    def edit(self) -> Edit:
        return KINDS[self.kind].edit_from_json(self.before, self.after, self.card_pk, self.position)


def renames_to_json(renames: Renames) -> list[list[str | None]]:
    """The renames as `Change.renames` and `Proposal.renames` keep them."""
    return [[*astuple(term), new_name] for term, new_name in renames.items()]


def renames_from_json(rows: Iterable[Sequence[Any]]) -> dict[Term, str | None]:
    return {Term(*term): new_name for *term, new_name in rows}
