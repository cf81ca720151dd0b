from django.db import migrations, models

import cards.models.columns
from cards.migrations._keys import keeping_last_keys


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0003_session_deleted_encounter"),
    ]

    operations = keeping_last_keys(
        ["combat_enemy", "combat_enemymove", "combat_encounter"],
        [
            migrations.RemoveConstraint(
                model_name="enemymove",
                name="move_numbers",
            ),
            migrations.AddField(
                model_name="encounter",
                name="statuses",
                field=models.JSONField(blank=True, default=list, editable=False),
            ),
            migrations.AddField(
                model_name="enemy",
                name="description",
                field=models.TextField(blank=True),
            ),
            migrations.AddField(
                model_name="enemy",
                name="guesses",
                field=models.TextField(blank=True, help_text="Which parts of an approximate enemy are guesses."),
            ),
            migrations.AddField(
                model_name="enemy",
                name="most_health",
                field=models.IntegerField(
                    blank=True,
                    help_text="With this, each fight rolls its health between the two.",
                    null=True,
                    verbose_name="up to",
                ),
            ),
            migrations.AddField(
                model_name="enemy",
                name="statuses",
                field=models.JSONField(blank=True, default=list, editable=False),
            ),
            migrations.AddField(
                model_name="enemy",
                name="tier",
                field=models.CharField(
                    blank=True, help_text="Such as ELITE. It changes nothing in a fight.", max_length=200
                ),
            ),
            migrations.AddField(
                model_name="enemymove",
                name="effects",
                field=models.JSONField(blank=True, default=list, editable=False),
            ),
            migrations.AddField(
                model_name="enemymove",
                name="name",
                field=models.CharField(blank=True, max_length=200),
            ),
            migrations.AddField(
                model_name="enemymove",
                name="params",
                field=models.JSONField(blank=True, default=dict, editable=False),
            ),
            migrations.AddField(
                model_name="enemymove",
                name="script",
                field=models.TextField(blank=True),
            ),
            migrations.AddField(
                model_name="enemymove",
                name="weighing",
                field=models.TextField(blank=True),
            ),
            migrations.AddField(
                model_name="enemymove",
                name="when",
                field=models.TextField(blank=True),
            ),
            migrations.AlterField(
                model_name="enemy",
                name="order",
                field=models.CharField(
                    choices=[
                        ("cycle", "In a cycle"),
                        ("weighted", "At random, by weight"),
                        ("first", "The first whose condition holds"),
                    ],
                    default="cycle",
                    max_length=20,
                    verbose_name="moves come",
                ),
            ),
            migrations.AlterField(
                model_name="enemymove",
                name="type",
                field=cards.models.columns.Constant(
                    blank=True,
                    choices=[
                        ("DAMAGE", "Damage"),
                        ("BLOCK", "Block"),
                        ("HEAL", "Heal"),
                        ("POISON", "Poison"),
                        ("VULNERABLE", "Vulnerable"),
                        ("FEEBLE", "Feeble"),
                        ("STRENGTH", "Strength"),
                        ("PIERCE", "Pierce"),
                        ("SUNDER", "Sunder"),
                        ("FORTIFY", "Fortify"),
                        ("ENERGY_GAIN", "Energy gain"),
                        ("CLEANSE", "Cleanse"),
                    ],
                    max_length=100,
                ),
            ),
            migrations.AlterField(
                model_name="enemymove",
                name="value",
                field=models.IntegerField(blank=True, null=True),
            ),
            migrations.AddConstraint(
                model_name="enemymove",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        ("duration__gte", 0),
                        ("duration__lte", 2147483647),
                        ("weight__gte", 1),
                        ("weight__lte", 2147483647),
                    ),
                    name="move_numbers",
                ),
            ),
            migrations.AddConstraint(
                model_name="enemymove",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("name", ""), ("value__isnull", False), models.Q(("type", ""), _negated=True)),
                        models.Q(("type", ""), models.Q(("name", ""), _negated=True)),
                        _connector="OR",
                    ),
                    name="move_kind",
                ),
            ),
        ],
    )
