"""Changes that wait for a decision. They are kept apart from the library, so nothing that reads it can meet one."""

from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from cards.library.problems import shorten

from .history import Change, Source
from .kinds import KINDS
from .stored import Edit


class ProposalQuerySet(models.QuerySet["Proposal"]):
    def waiting(self) -> Self:
        return self.filter(status=Proposal.Status.OPEN).defer("orders", "files")


class Proposal(models.Model):
    """A change that waits for a decision, or has had one. `cards.store.proposals` makes, changes and decides them."""

    class Status(models.TextChoices):
        OPEN = "open", "Waiting"
        ACCEPTED = "accepted", "Accepted"
        REJECTED = "rejected", "Rejected"
        WITHDRAWN = "withdrawn", "Withdrawn"

    created_at = models.DateTimeField(auto_now_add=True)
    #: When what it would do was last changed.
    updated_at = models.DateTimeField("changed", default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    #: As in history: it outlives the account, and names a command's user too.
    author = models.TextField()
    source = models.CharField(max_length=20, choices=Source)
    note = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    summary = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    decided_by = models.TextField(blank=True)
    #: What accepting it did. None if the library had all of it already.
    change = models.OneToOneField(Change, models.PROTECT, null=True, related_name="proposal")

    #: For each ruleset whose order it changes, the order before and after: primary keys, and the ids of new cards.
    orders = models.JSONField(default=dict)
    #: The format that it switches to, if it does.
    format = models.CharField(max_length=10, blank=True)
    #: The rulebook's terms that it renames or drops, as `Change.renames` has them.
    renames = models.JSONField(default=list)
    #: The files that were imported into it, as `cards.store.proposals.imports` keeps them.
    files = models.JSONField(default=list)
    #: The change that it takes back, for as long as that is all that it does.
    undoes = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")

    objects = ProposalQuerySet.as_manager()

    class Meta:
        ordering = ("-pk",)
        default_permissions = ("view", "add", "change")
        permissions = [("review_proposal", "Can accept proposals, and save directly, while review is required")]

    def __str__(self) -> str:
        return f"Proposal {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("admin:cards_proposal_change", args=[self.pk])

    @property
    def title(self) -> str:
        """Its number, and its reason or else its summary."""
        return f"{self.pk}: {shorten(self.reason or self.summary, 80)}"

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def is_undone(self) -> bool:
        return hasattr(self.change, "undone_by")

    @property
    def can_be_reopened(self) -> bool:
        return self.is_undone or self.status in (self.Status.REJECTED, self.Status.WITHDRAWN)


class ProposedEdit(models.Model):
    """A whole item as its author saw it, and as they want it. No `before` adds it, and no `after` removes it."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="edits")
    kind = models.CharField(max_length=20)
    #: The item's primary key, or 0 if it has never had one.
    item_pk = models.BigIntegerField()
    position = models.BigIntegerField()
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    #: When its ids and the rulebook's names were the library's. Renames are followed from then.
    written_at = models.DateTimeField()

    class Meta:
        ordering = ("pk",)
        default_permissions = ()

    def __str__(self) -> str:
        return str((self.after or self.before)["name"])

    @cached_property
    def edit(self) -> Edit:
        return KINDS[self.kind].edit_from_json(self.before, self.after, self.item_pk, self.position)


class ProposalComment(models.Model):
    """What somebody said about a proposal, or did to it, or both."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="comments")
    created_at = models.DateTimeField(auto_now_add=True)
    author = models.TextField()
    #: Such as "rejected it".
    action = models.TextField(blank=True)
    text = models.TextField(blank=True)

    class Meta:
        ordering = ("pk",)
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.author} {self.action or 'commented'}"
