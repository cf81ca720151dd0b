from django.conf import settings
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def find_downloaders(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Earlier downloads name their user only in their description."""
    database = schema_editor.connection.alias
    files = apps.get_model("cards", "SyncedFile").objects.using(database)
    for user in apps.get_model(settings.AUTH_USER_MODEL).objects.using(database):
        ending = f", as {user.username} downloaded it"
        # SQLite's `endswith` ignores letter case, and user names do not.
        candidates = files.filter(path__endswith=ending).values_list("pk", "path")
        own = [pk for pk, path in candidates if path.endswith(ending)]
        files.filter(pk__in=own).update(downloaded_by=user)


class Migration(migrations.Migration):
    """Apart from the columns' migration, as PostgreSQL cannot index a table in a transaction that has changed it."""

    dependencies = [("cards", "0006_merge_bases")]

    operations = [migrations.RunPython(find_downloaders, migrations.RunPython.noop)]
