import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0006_check_call"),
    ]

    operations = [
        migrations.AddField(
            model_name="clinic",
            name="end_handoff_after_hours",
            field=models.PositiveSmallIntegerField(
                blank=True,
                default=24,
                help_text="The assistant comes back once staff have answered and nobody has written for this long. It never does after a crisis. Empty means that only staff give a conversation back.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(720)],
                verbose_name="end an answered handoff after (hours with no message)",
            ),
        ),
    ]
