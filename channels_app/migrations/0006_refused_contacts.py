from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0005_search_by_week"),
    ]

    operations = [
        migrations.AddField(
            model_name="contact",
            name="refused_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
