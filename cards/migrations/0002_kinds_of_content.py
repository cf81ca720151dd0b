from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill_kinds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Until now a change was to one ruleset's cards."""
    snapshots = apps.get_model("cards", "Snapshot").objects.using(schema_editor.connection.alias)
    for ruleset in ("gwent", "duel"):
        snapshots.filter(change__ruleset=ruleset).update(kind=ruleset)


class Migration(migrations.Migration):
    dependencies = [
        ("cards", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="other_moves",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="kind",
            field=models.CharField(default="battle", max_length=20),
        ),
        migrations.AlterField(
            model_name="change",
            name="ruleset",
            field=models.CharField(
                blank=True, choices=[("battle", "Battle"), ("gwent", "Gwent"), ("duel", "Duel")], max_length=20
            ),
        ),
        migrations.RunPython(fill_kinds, migrations.RunPython.noop),
    ]
