"""One person's run through a campaign. `combat.playing.runs` starts and changes it."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from .saved_plays import SavedPlay
from .sessions import CombatSession


class CampaignRun(SavedPlay):
    """Holds what reproduces the run. Replaying its steps gives the deck and the health."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="runs")
    #: For each floor that is behind the player: the health left by its fight, and the verb and card of the choice.
    steps = models.JSONField(default=list)
    #: For lists: the floor that it is on, from 0, and how many there are.
    floor = models.PositiveIntegerField(default=0)
    floors = models.PositiveIntegerField()

    def get_absolute_url(self) -> str:
        return reverse("combat:run", args=[self.pk])


class RunFight(models.Model):
    """The fight of one floor."""

    run = models.ForeignKey(CampaignRun, models.CASCADE, related_name="fights")
    floor = models.PositiveIntegerField()
    session = models.OneToOneField(CombatSession, models.CASCADE, related_name="in_run")

    class Meta:
        ordering = ("floor",)
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_fight_a_floor", fields=["run", "floor"])]

    def __str__(self) -> str:
        return f"Floor {self.floor + 1} of {self.run}"
