from django.db import migrations, models
from django.db.migrations.operations.base import Operation

from ._keys import keeping_last_keys

MODELS = ("card", "duelcard", "gwentcard")


def _columns(model: str) -> list[Operation]:
    card_set: models.CharField[str, str] = models.CharField(
        blank=True,
        db_index=True,
        default="",
        help_text="Such as an expansion. The list, printing and the lab can go by it.",
        max_length=200,
        verbose_name="set",
    )
    notes: models.TextField[str, str] = models.TextField(
        blank=True, default="", help_text="Neither the set nor the notes ever reach the game."
    )
    draft: models.BooleanField[bool, bool] = models.BooleanField(
        default=False,
        help_text="Tick while it is unfinished: a draft stays out of the game's file, the API and releases.",
    )
    return [
        migrations.AddField(model, "card_set", card_set),
        migrations.AddField(model, "notes", notes),
        migrations.AlterField(model, "draft", draft),
    ]


class Migration(migrations.Migration):
    dependencies = [("cards", "0010_cards_without_art")]

    operations = keeping_last_keys(
        [f"cards_{model}" for model in MODELS], [operation for model in MODELS for operation in _columns(model)]
    )
