from django.db import migrations, models

import common.languages


class Migration(migrations.Migration):
    dependencies = [
        ("scheduling", "0004_restores"),
    ]

    operations = [
        migrations.AddField(
            model_name="policy",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="service",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AlterField(
            model_name="messagetext",
            name="language",
            field=models.CharField(choices=common.languages.language_choices, max_length=8, verbose_name="language"),
        ),
    ]
