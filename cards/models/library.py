"""The library as a whole, and the files that it exchanges cards with."""

import json
import uuid
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction

from cards.library import advice
from cards.library.definitions import Format
from cards.library.problems import Problem, listing
from cards.library.rulebook import Rulebook, rulebook_for
from cards.library.validation import validate_card

from .rows import LibraryRow, choices
from .writes import Write


class Library(LibraryRow):
    """A single row, which is also the lock that every write takes."""

    format = models.CharField(
        max_length=10,
        choices=choices(member.value for member in Format),
        default=Format.BASE.value,
        help_text="Extended adds lore, upgrades, timed healing and five effect types. "
        "Choose it only if your game builds read it: earlier builds refuse such a file.",
    )
    requires_review = models.BooleanField(
        "Designers' changes need review",
        default=False,
        help_text="Whatever a Designer saves in the admin becomes a proposal, which a Lead accepts. "
        "Commands and scripts still write directly.",
    )
    #: What its rulebook adds to that format, as JSON. It has `extends` only if it builds on something else.
    own_rules = models.JSONField(default=dict, blank=True, editable=False)
    #: Replaced by every write; it keys all that is prepared from the cards. A counter would repeat after a restore.
    token = models.UUIDField(default=uuid.uuid4, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "library settings"
        default_permissions = ("view", "change")
        permissions = [("prune_cards", "Can remove the cards that an imported file lacks")]
        constraints = [models.CheckConstraint(name="one_library", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "Library settings"

    def clean(self) -> None:
        if self.format not in tuple(Format):
            return
        rulebook = self.rulebook
        if problems := rules_problems(rulebook, self.card_format):
            raise ValidationError(
                {"format": [f"The rulebook does not fit the {self.format} format:", *listing(problems)]}
            )
        errors = []
        for stored in apps.get_model("cards.Card").objects.stored():  # By name, since the card's model imports this.
            for problem in validate_card(stored.card, rulebook, draft=stored.draft):
                if problem.is_error:
                    errors.append(_without_advice(problem).of(f"card {stored.card.id}"))
        if errors:
            raise ValidationError({"format": [f"These cards do not fit the {self.format} format:", *listing(errors)]})

    @property
    def rulebook(self) -> Rulebook:
        return rulebook_of(self.format, self.own_rules)

    @property
    def has_own_rules(self) -> bool:
        return bool(self.own_rules)

    @property
    def card_format(self) -> Format:
        return Format(self.format)

    @classmethod
    def current(cls) -> "Library":
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def renew_token(cls, touched: Mapping[str, Collection[int]] | None = None) -> None:
        """Replaces the token, and logs the write.

        `touched` has the primary keys written, by kind. Without it, every process reads all the cards again.
        """
        with transaction.atomic(savepoint=False):
            Write.log(cls.replace_token(), touched)

    @classmethod
    def replace_token(cls) -> uuid.UUID:
        """Returns the new token, which the caller must log in the same transaction. This takes the library's lock."""
        token = uuid.uuid4()
        if not cls.objects.update(token=token):
            cls.objects.bulk_create([cls(pk=1)], ignore_conflicts=True)
            cls.objects.update(token=token)
        return token


def rulebook_of(format: str, own_rules: Mapping[str, Any]) -> Rulebook:
    """The rulebook of a library with these two columns."""
    return _parsed(str(format), json.dumps(own_rules)) if own_rules else rulebook_for(format)


@lru_cache(maxsize=8)
def _parsed(format: str, own_rules: str) -> Rulebook:
    """The same object for the same text, so that all that is worked out from a rulebook is kept."""
    return Rulebook.from_json({"extends": format} | json.loads(own_rules))


def own_rules_of(rulebook: Rulebook) -> dict[str, Any]:
    """The reverse of `rulebook_of`, beside `rulebook.format`."""
    own_rules = rulebook.to_json()
    if own_rules["extends"] == rulebook.format:
        del own_rules["extends"]
    return own_rules


def rules_problems(rulebook: Rulebook, format: Format | None) -> list[Problem]:
    """What is wrong with a rulebook, in a library that is to switch to that format."""
    if format and rulebook.format != format:
        return [Problem(f"is {rulebook.declared.extends}, which has no {format} format", ("extends",))]
    return rulebook.problems()


def _without_advice(problem: Problem) -> Problem:
    """The problem less the advice that would send people to the page that they are on."""
    return replace(problem, message=problem.message.removesuffix(f" ({advice.CHOOSE_EXTENDED()})"))


class SyncedFile(models.Model):
    """What a path held when it was imported or exported: the base that shows who changed what since."""

    path = models.TextField()
    ruleset = models.CharField(max_length=20)
    #: The cards as gzipped JSON.
    content = models.BinaryField()
    #: The SHA-256 of that JSON, by which an exported workbook names its base.
    digest = models.CharField(max_length=64, blank=True)
    #: The primary key that each card had in the library, or 0, which lets a merge follow a change of id.
    card_pks = models.JSONField(null=True)
    downloaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    synced_at = models.DateTimeField(auto_now_add=True)
    #: The import that read it. Once that is undone the library lacks the file's edits again, and this is no base.
    change = models.ForeignKey("cards.Change", models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ("-pk",)
        default_permissions = ()

    def __str__(self) -> str:
        return self.path
