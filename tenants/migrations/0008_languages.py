from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0007_end_handoff"),
    ]

    operations = [
        migrations.AddField(
            model_name="clinic",
            name="patient_languages",
            field=models.JSONField(blank=True, default=list, verbose_name="languages for patients"),
        ),
        migrations.AddField(
            model_name="clinic",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
