"""What a person's fight and a person's run share."""

import uuid

from django.db import models


class SavedPlay(models.Model):
    """Holds its own copy of all that it is played with, so no later edit of the library can break it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    title = models.TextField()
    #: The decks and enemies, or the whole campaign, with a copy of every card's definition.
    setup = models.JSONField()
    seed = models.BigIntegerField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True
        ordering = ("-updated_at",)
        default_permissions = ()

    def __str__(self) -> str:
        return self.title
