from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("combat", "0002_session_dealt_at")]

    operations = [
        migrations.AddField("combatsession", "deleted_encounter_pk", models.BigIntegerField(editable=False, null=True)),
    ]
