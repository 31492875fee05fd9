from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scheduling", "0003_search_indexes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="reminder",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("queued", "Queued"),
                    ("visit_changed", "Skipped: the visit changed"),
                    ("too_late", "Skipped: too late"),
                    ("quiet_hours", "Skipped: quiet hours"),
                    ("opted_out", "Skipped: the patient opted out"),
                    ("unreachable", "Skipped: no way to reach the patient"),
                    ("restored", "Skipped: it fell due before a restore"),
                ],
                default="waiting",
                max_length=16,
                verbose_name="outcome",
            ),
        ),
    ]
