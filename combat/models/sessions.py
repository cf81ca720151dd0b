"""One person's fight. `combat.sessions` starts and changes it."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import models
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from cards.library import limits
from cards.models.rows import RULESET_CHOICES, integers, post_bulk_create
from combat.engine import RULESETS

from .encounters import Encounter
from .saved_plays import SavedPlay


class CombatSession(SavedPlay):
    """Holds what reproduces the fight. Replaying it gives the table, the log and undo."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="fights")
    ruleset = models.CharField(max_length=20, choices=RULESET_CHOICES)
    #: What was changed to make the playtest work.
    notice = models.TextField(blank=True)

    #: Who responds for each seat: "person", or the name of a bot.
    seats = models.JSONField()
    answers = models.JSONField(default=list)
    result = models.CharField(max_length=10, blank=True)
    #: Rises with every change. A change names the version that it was made on, so it applies at most once.
    version = models.IntegerField(default=0)

    # What a restart starts from.
    encounter = models.ForeignKey(Encounter, models.SET_NULL, null=True, related_name="+")
    #: The primary key of its encounter while that is deleted. A restored encounter gets its key back.
    deleted_encounter_pk = models.BigIntegerField(null=True, editable=False)
    card = models.CharField(max_length=limits.NAME, blank=True)
    upgraded = models.BooleanField(default=False)
    #: The proposal that it is played with. Once that is decided, a restart takes the library as it is.
    proposal = models.ForeignKey("cards.Proposal", models.SET_NULL, null=True, related_name="+")
    #: When the ids in `card` and `setup` were the library's. Renames are followed from then.
    dealt_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("combat:table", args=[self.pk])

    @property
    def shown_seed(self) -> int | None:
        return None if RULESETS[self.ruleset].hides_seed(self.result) else self.seed


@receiver(models.signals.pre_delete, sender=Encounter)
def _remember_encounter(instance: Encounter, **_: Any) -> None:
    CombatSession.objects.filter(encounter=instance).update(deleted_encounter_pk=instance.pk)


@receiver(post_bulk_create, sender=Encounter)
def _rejoin_encounters(instances: Sequence[Encounter], **_: Any) -> None:
    fights = CombatSession.objects.filter(deleted_encounter_pk__in=integers(row.pk for row in instances if row.pk))
    fights.update(encounter=models.F("deleted_encounter_pk"), deleted_encounter_pk=None)
