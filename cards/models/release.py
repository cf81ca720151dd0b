"""Frozen versions of the library."""

import hashlib
import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NoReturn, Self

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.urls import reverse

from cards.library import Format
from cards.library.layouts.files import read_game_file
from cards.library.rulebook import Rulebook, rulebook_for
from cards.library.rulebook.files import FILENAME as RULEBOOK_FILE
from cards.library.shapes import BATTLE, SHAPES

from .rows import RULESET_CHOICES, M
from .stored import Stored

LATEST = "latest"
NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}"
_NEVER_CHANGES = "A release never changes."
_NEVER_DELETED = "A release is never deleted: builds may have pinned it."


def not_latest(name: str) -> None:
    if name.casefold() == LATEST:
        raise ValidationError("“latest” always means the newest release, so it cannot be a name.")


class FrozenQuerySet(models.QuerySet[M]):
    def update(self, **values: Any) -> NoReturn:
        raise TypeError(_NEVER_CHANGES)

    def delete(self) -> NoReturn:
        raise TypeError(_NEVER_DELETED)


class Frozen(models.Model):
    objects = FrozenQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(_NEVER_CHANGES)
        super().save(**kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(_NEVER_DELETED)


class Release(Frozen):
    name = models.CharField(
        max_length=64,
        unique=True,
        error_messages={"unique": "A release has this name already, and a release never changes."},
        validators=[
            RegexValidator(rf"\A{NAME_PATTERN}\Z", "Start with a letter or digit, then use those and . _ + - only."),
            not_latest,
        ],
        help_text="Such as 1.4.0 or spring-demo. Builds pin this name, so it cannot be changed or used again.",
    )
    created_at = models.DateTimeField("made", auto_now_add=True)
    author = models.TextField("by", editable=False)
    #: Markdown, against the release before.
    notes = models.TextField("patch notes", editable=False)
    #: The SHA-256 of the upload at each texture path.
    assets = models.JSONField(default=dict, editable=False)

    class Meta:
        ordering = ("-pk",)
        default_permissions = ("view", "add")

    def __str__(self) -> str:
        return self.name

    @cached_property
    def rulebook(self) -> Rulebook:
        """The rulebook that it froze, or else that of its battle cards' format. It has no private fields."""
        if attached := self.attachments.filter(name=RULEBOOK_FILE).first():
            return Rulebook.from_json(attached.data)
        format = self.files.filter(ruleset=BATTLE.ruleset).values_list("format", flat=True).first()
        return rulebook_for(format or Format.EXTENDED)

    @property
    def previous(self) -> "Release | None":
        return Release.objects.filter(pk__lt=self.pk).first()


class ReleaseFile(Frozen):
    release = models.ForeignKey(Release, models.PROTECT, related_name="files")
    ruleset = models.CharField(max_length=20, choices=RULESET_CHOICES)
    format = models.CharField(max_length=10)
    content = models.BinaryField()
    sha256 = models.CharField(max_length=64)
    cards = models.IntegerField()
    #: Each card's [primary key, upload], in the file's order: they show renames, and let a rollback restore art.
    rows = models.JSONField(default=list)

    class Meta:
        ordering = ("pk",)
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_file_per_ruleset", fields=["release", "ruleset"])]

    def __str__(self) -> str:
        return f"{self.release} ({self.ruleset})"

    def get_absolute_url(self) -> str:
        ruleset = [] if self.ruleset == BATTLE.ruleset else [self.ruleset]
        return reverse("api:release-file", args=[self.release.name, *ruleset])

    def stored(self) -> list[Stored]:
        cards: Iterable[Any]
        if self.ruleset == BATTLE.ruleset and self.release_id and self.release.rulebook.layout:
            cards = read_game_file(bytes(self.content), self.release.rulebook).cards
        else:
            cards = map(SHAPES[self.ruleset].from_json, json.loads(bytes(self.content))["cards"])
        return [Stored(card, artwork=artwork, pk=pk) for card, (pk, artwork) in zip(cards, self.rows, strict=True)]


class ReleaseAttachment(Frozen):
    """A release's JSON file of something other than cards. `cards.store.releases.Attachment` makes one."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="attachments")
    name = models.CharField(max_length=64)
    content = models.BinaryField()
    sha256 = models.CharField(max_length=64)
    summary = models.TextField(help_text="What it holds, such as “5 enemies and 2 decks”.")
    #: A sentence for each thing that the site had and the file lacks.
    left_out = models.JSONField(default=list)
    #: What its maker needs beyond the file to follow renames and roll back, such as primary keys. Never served.
    rows = models.JSONField(default=dict)

    class Meta:
        ordering = ("pk",)
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_attachment_per_name", fields=["release", "name"])]

    def __str__(self) -> str:
        return f"{self.release} ({self.name})"

    def get_absolute_url(self) -> str:
        return reverse(f"api:release-{self.name}", args=[self.release.name])

    @classmethod
    def holding(cls, name: str, content: bytes, summary: str, **columns: Any) -> Self:
        return cls(name=name, content=content, sha256=hashlib.sha256(content).hexdigest(), summary=summary, **columns)

    @cached_property
    def data(self) -> Any:
        return json.loads(bytes(self.content))
