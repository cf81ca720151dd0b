from django.db import migrations, models

import cards.models.columns

from ._keys import keeping_last_keys


class Migration(migrations.Migration):
    dependencies = [
        ("cards", "0004_release_attachments"),
    ]

    operations = keeping_last_keys(
        ["cards_card", "cards_effect"],
        [
            migrations.CreateModel(
                name="LibraryRulebook",
                fields=[],
                options={
                    "verbose_name": "rulebook",
                    "verbose_name_plural": "rulebook",
                    "proxy": True,
                    "default_permissions": ("view", "change"),
                    "indexes": [],
                    "constraints": [],
                },
                bases=("cards.library",),
            ),
            migrations.RemoveConstraint(
                model_name="card",
                name="card_cost",
            ),
            migrations.RemoveConstraint(
                model_name="card",
                name="card_upgrade_cost",
            ),
            migrations.RemoveConstraint(
                model_name="card",
                name="card_choices",
            ),
            migrations.RemoveConstraint(
                model_name="effect",
                name="effect_value",
            ),
            migrations.RemoveConstraint(
                model_name="effect",
                name="effect_duration",
            ),
            migrations.AddField(
                model_name="card",
                name="fields",
                field=models.JSONField(blank=True, default=dict, editable=False),
            ),
            migrations.AddField(
                model_name="card",
                name="has_own_rules",
                field=models.BooleanField(default=False, editable=False),
            ),
            migrations.AddField(
                model_name="card",
                name="upgrade_fields",
                field=models.JSONField(blank=True, editable=False, null=True),
            ),
            migrations.AddField(
                model_name="effect",
                name="has_own_rules",
                field=models.BooleanField(default=False, editable=False),
            ),
            migrations.AddField(
                model_name="effect",
                name="params",
                field=models.JSONField(blank=True, default=dict, editable=False),
            ),
            migrations.AddField(
                model_name="library",
                name="own_rules",
                field=models.JSONField(blank=True, default=dict, editable=False),
            ),
            migrations.AlterField(
                model_name="card",
                name="rarity",
                field=cards.models.columns.Constant(
                    choices=[("COMMON", "Common"), ("UNCOMMON", "Uncommon"), ("RARE", "Rare")], max_length=100
                ),
            ),
            migrations.AlterField(
                model_name="card",
                name="type",
                field=cards.models.columns.Constant(
                    choices=[
                        ("ATTACK", "Attack"),
                        ("SKILL", "Skill"),
                        ("POWER", "Power"),
                        ("STATUS", "Status"),
                        ("CURSE", "Curse"),
                    ],
                    max_length=100,
                ),
            ),
            migrations.AlterField(
                model_name="card",
                name="upgrade_rarity",
                field=cards.models.columns.Constant(
                    blank=True,
                    choices=[("COMMON", "Common"), ("UNCOMMON", "Uncommon"), ("RARE", "Rare")],
                    max_length=100,
                    verbose_name="rarity",
                ),
            ),
            migrations.AlterField(
                model_name="effect",
                name="type",
                field=cards.models.columns.Constant(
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
            migrations.AddConstraint(
                model_name="card",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        ("has_own_rules", True), models.Q(("cost__gte", 0), ("cost__lte", 2147483647)), _connector="OR"
                    ),
                    name="card_cost",
                ),
            ),
            migrations.AddConstraint(
                model_name="card",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        ("has_own_rules", True),
                        ("upgrade_cost", None),
                        models.Q(("upgrade_cost__gte", 0), ("upgrade_cost__lte", 2147483647)),
                        _connector="OR",
                    ),
                    name="card_upgrade_cost",
                ),
            ),
            migrations.AddConstraint(
                model_name="card",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        ("target__in", ("SELF", "SINGLE_ENEMY", "ALL_ENEMIES")),
                        models.Q(
                            ("has_own_rules", True),
                            models.Q(
                                ("rarity__in", ("COMMON", "UNCOMMON", "RARE")),
                                ("type__in", ("ATTACK", "SKILL", "POWER", "STATUS", "CURSE")),
                                ("upgrade_rarity__in", ("", "COMMON", "UNCOMMON", "RARE")),
                            ),
                            _connector="OR",
                        ),
                    ),
                    name="card_choices",
                ),
            ),
            migrations.AddConstraint(
                model_name="effect",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        ("has_own_rules", True),
                        models.Q(("value__gte", 1), ("value__lte", 2147483647)),
                        _connector="OR",
                    ),
                    name="effect_value",
                ),
            ),
            migrations.AddConstraint(
                model_name="effect",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("has_own_rules", True), ("duration__gte", 0), ("duration__lte", 2147483647)),
                        models.Q(
                            ("duration", 0),
                            (
                                "type__in",
                                [
                                    "DAMAGE",
                                    "BLOCK",
                                    "HEAL",
                                    "STRENGTH",
                                    "PIERCE",
                                    "SUNDER",
                                    "FORTIFY",
                                    "ENERGY_GAIN",
                                    "CLEANSE",
                                ],
                            ),
                        ),
                        models.Q(
                            models.Q(("duration__gte", 1), ("duration__lte", 2147483647)),
                            ("type__in", ["HEAL", "POISON", "VULNERABLE", "FEEBLE"]),
                        ),
                        _connector="OR",
                    ),
                    name="effect_duration",
                ),
            ),
        ],
    )
