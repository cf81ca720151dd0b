from django.db import models
from django.db.models import Q

from cards.library import duel
from cards.library.shapes import DUEL

from .base import BaseCard, named, within


class DuelCard(BaseCard):
    shape = DUEL

    level = models.IntegerField(help_text="1 to 4. A card above level 1 is fused from cards whose levels sum to it.")
    #: Separated by spaces, in the file's order.
    elements = models.CharField(max_length=40, help_text="Fire beats air, air earth, earth water, and water fire.")

    class Meta(BaseCard.Meta):
        constraints = [
            models.CheckConstraint(name="duel_named", condition=named() & ~Q(elements="")),
            models.CheckConstraint(name="duel_level", condition=within("level", 1, duel.TOP_LEVEL)),
        ]
