from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0004_request_list"),
    ]

    operations = [
        migrations.AddField(
            model_name="phonecall",
            name="language",
            field=models.CharField(blank=True, max_length=8),
        ),
        migrations.AddField(
            model_name="voice",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
