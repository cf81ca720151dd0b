from django.db import migrations, models

from ._keys import keeping_last_keys

MODELS = ("card", "duelcard", "gwentcard")


def _columns(model: str) -> list[migrations.AddField]:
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
    return [migrations.AddField(model, "card_set", card_set), migrations.AddField(model, "notes", notes)]


class Migration(migrations.Migration):
    dependencies = [("cards", "0010_cards_without_art")]

    operations = keeping_last_keys(
        [f"cards_{model}" for model in MODELS], [operation for model in MODELS for operation in _columns(model)]
    )
