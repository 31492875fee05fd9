from django.db import migrations, models

from common.migration_batch import Batch


class Migration(migrations.Migration):
    replaces = [("privacy", "0002_erasure_and_leaving")]

    dependencies = [
        ("privacy", "0001_initial"),
    ]

    operations = [
        Batch(
            [
                migrations.AddField(
                    model_name="auditentry",
                    name="reference",
                    field=models.CharField(blank=True, max_length=16, verbose_name="reference"),
                ),
                migrations.AddField(
                    model_name="auditentry",
                    name="remains",
                    field=models.JSONField(default=list),
                ),
                migrations.AddIndex(
                    model_name="auditentry",
                    index=models.Index(fields=["clinic", "who", "id"], name="privacy_aud_clinic__53f3e5_idx"),
                ),
            ]
        ),
    ]
