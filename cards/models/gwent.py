from django.db import models
from django.db.models import Q

from cards.library import gwent
from cards.library.shapes import GWENT

from .base import BaseCard, named, within
from .rows import choices


class GwentCard(BaseCard):
    shape = GWENT

    type = models.CharField(max_length=20, choices=choices(gwent.TYPES), help_text="A unit's row, or weather.")
    strength = models.IntegerField(help_text="1 or more for a unit, 0 for weather.")
    ability = models.CharField(
        max_length=20,
        choices=choices(gwent.ABILITIES),
        blank=True,
        help_text="A unit may have Morale or Bond. Weather needs Frost, Fog, Rain or Clear.",
    )

    class Meta(BaseCard.Meta):
        verbose_name = "Gwent card"
        constraints = [
            models.CheckConstraint(name="gwent_named", condition=named()),
            models.CheckConstraint(
                name="gwent_unit_or_weather",
                condition=Q(within("strength", 1), type__in=gwent.ROWS, ability__in=("", *gwent.UNIT_ABILITIES))
                | Q(type=gwent.WEATHER, strength=0, ability__in=gwent.WEATHER_ABILITIES),
            ),
        ]
