from typing import Any

import django.core.validators
from django.db import migrations, models

OLD_PACE = {"min_interval_ms": 3000, "jitter_ms": 2000, "max_per_minute": 20}


def give_new_defaults(apps: Any, schema_editor: Any) -> None:
    """Only to the numbers that never changed the old ones."""
    numbers = apps.get_model("channels_app", "Instance")._base_manager
    numbers.exclude(debounce_ms=2500).update(adapts_debounce=False)
    for provider, most in {"meta": 1200, "wts": 100}.items():
        numbers.filter(provider=provider, **OLD_PACE).update(min_interval_ms=0, jitter_ms=0, max_per_minute=most)


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0010_written_by_staff"),
    ]

    operations = [
        migrations.AddField(
            model_name="chat",
            name="held_by",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="chat",
            name="quiet_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="instance",
            name="adapts_debounce",
            field=models.BooleanField(
                default=True,
                help_text="On: a button, an option's number or a complete answer gets its reply at once. Off: it always waits.",
                verbose_name="wait only when more is likely",
            ),
        ),
        migrations.AddField(
            model_name="media",
            name="held_by",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="message",
            name="held_by",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="instance",
            name="debounce_ms",
            field=models.PositiveIntegerField(
                default=2500,
                help_text="1000 ms is one second. A longer wait joins more messages, and delays the answer.",
                validators=[django.core.validators.MaxValueValidator(60000)],
                verbose_name="wait for more messages (ms)",
            ),
        ),
        migrations.RunPython(give_new_defaults, migrations.RunPython.noop),
    ]
