from django.db import migrations, models

import common.languages


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0003_routine_handoffs"),
    ]

    operations = [
        migrations.AddField(
            model_name="contact",
            name="is_language_chosen",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="instance",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AlterField(
            model_name="contact",
            name="language",
            field=models.CharField(
                blank=True,
                choices=common.languages.language_choices,
                help_text="Empty means the clinic's language.",
                max_length=8,
                verbose_name="language",
            ),
        ),
    ]
