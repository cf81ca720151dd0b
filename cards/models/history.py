"""Who changed which cards, as whole-card snapshots."""

from functools import cached_property

from django.conf import settings
from django.db import models

from cards.library.shapes import SHAPES

from .rows import RULESET_CHOICES
from .stored import Edit, Stored


class Source(models.TextChoices):
    ADMIN = "admin", "Admin edit"
    IMPORT = "import", "Import"
    BULK = "bulk", "Bulk edit"
    UNDO = "undo", "Undo"
    RESTORE = "restore", "Restore"
    SETUP = "setup", "Setup"
    STARTER = "starter", "Starter cards"
    SCRIPT = "script", "Script"


#: What `cards undo` takes back.
BATCHES = (Source.IMPORT, Source.BULK)


class Change(models.Model):
    """One write to one ruleset's cards."""

    created_at = models.DateTimeField("when", auto_now_add=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    #: Outlives the account, and names a command's user too.
    author = models.TextField()
    source = models.CharField(max_length=20, choices=Source)
    note = models.TextField(blank=True)
    ruleset = models.CharField(max_length=20, choices=RULESET_CHOICES)
    summary = models.TextField()
    #: [primary key, old position, new position] of each card that moved.
    moves = models.JSONField(default=list)
    #: The format that this change switched away from, if it did.
    old_format = models.CharField(max_length=10, blank=True)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    class Meta:
        ordering = ("-pk",)
        default_permissions = ("view",)
        verbose_name_plural = "history entries"

    def __str__(self) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"{self.get_source_display()}{note} by {self.author}"

    @property
    def can_be_undone(self) -> bool:
        return self.source in BATCHES and not hasattr(self, "undone_by")


class Snapshot(models.Model):
    """A whole card before and after a change. No `before` means that it was added, no `after` that it was deleted."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="snapshots")
    #: No foreign key: history outlives the card, and a restored card gets its key back.
    card_pk = models.BigIntegerField(db_index=True)
    position = models.BigIntegerField()
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        ordering = ("-pk",)
        default_permissions = ()

    def __str__(self) -> str:
        return str((self.after or self.before)["name"])

    @cached_property
    def edit(self) -> Edit:
        shape, sides = SHAPES[self.change.ruleset], (self.before, self.after)
        return Edit(*(side and Stored.from_json(shape, side, self.card_pk, self.position) for side in sides))
