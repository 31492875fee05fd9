from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0005_search_by_week"),
    ]

    operations = [
        migrations.AddField(
            model_name="instance",
            name="refused_contacts",
            field=models.JSONField(default=list, editable=False),
        ),
    ]
