from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0003_quick_previews"),
    ]

    operations = [
        migrations.AddField(
            model_name="instance",
            name="holds_notices",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="instance",
            name="refused_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="instance",
            name="unread_since",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
