from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scheduling", "0004_since_format_1"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="appointment",
            index=models.Index(fields=["patient", "starts_at", "status", "clinic"], name="visits_of_patient"),
        ),
    ]
