import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def date_fights(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The last move is the only time that an older fight has."""
    fights = apps.get_model("combat", "CombatSession").objects.using(schema_editor.connection.alias)
    fights.update(dealt_at=models.F("updated_at"))


class Migration(migrations.Migration):
    dependencies = [("combat", "0001_initial")]

    operations = [
        migrations.AddField("combatsession", "dealt_at", models.DateTimeField(default=django.utils.timezone.now)),
        migrations.RunPython(date_fights, migrations.RunPython.noop),
    ]
