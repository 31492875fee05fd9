from decimal import Decimal
from typing import Any

from django.db import migrations, models


def guess_whose_key(apps: Any, schema_editor: Any) -> None:
    """Earlier requests did not record whose key they used, so the clinic's present setting stands for them all."""
    with_own_model = apps.get_model("agents", "Assistant")._base_manager.exclude(base_url="", api_key="")
    requests = apps.get_model("agents", "ModelUsage")._base_manager
    requests.filter(clinic__in=with_own_model.values("clinic")).update(on_own_key=True)


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0009_more_questions"),
        ("channels_app", "0007_inbox_search"),
        ("scheduling", "0017_removed_patients"),
        ("tenants", "0014_operator"),
    ]

    operations = [
        migrations.CreateModel(
            name="MonthlyUsage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("clinic_number", models.PositiveBigIntegerField()),
                ("name", models.CharField(max_length=120)),
                ("timezone", models.CharField(max_length=64)),
                ("month", models.DateField()),
                ("is_closed", models.BooleanField(default=False)),
                ("conversations", models.PositiveIntegerField(default=0)),
                ("messages_received", models.PositiveIntegerField(default=0)),
                ("messages_sent", models.PositiveIntegerField(default=0)),
                ("visits", models.PositiveIntegerField(default=0)),
                ("call_seconds", models.PositiveBigIntegerField(default=0)),
                ("tokens", models.PositiveBigIntegerField(default=0)),
                ("cost", models.DecimalField(decimal_places=6, default=Decimal("0"), max_digits=16)),
                ("unpriced_tokens", models.PositiveBigIntegerField(default=0)),
                ("own_key_tokens", models.PositiveBigIntegerField(default=0)),
                ("own_key_cost", models.DecimalField(decimal_places=6, default=Decimal("0"), max_digits=16)),
                ("chats", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="UsageMark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("message", models.PositiveBigIntegerField(default=0)),
                ("appointment", models.PositiveBigIntegerField(default=0)),
                ("model_request", models.PositiveBigIntegerField(default=0)),
                ("counts", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="modelusage",
            name="on_own_key",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="phonecall",
            name="is_counted",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddIndex(
            model_name="phonecall",
            index=models.Index(condition=models.Q(("is_counted", False)), fields=["seconds"], name="call_to_count"),
        ),
        migrations.AddIndex(
            model_name="monthlyusage",
            index=models.Index(condition=models.Q(("is_closed", False)), fields=["clinic_number"], name="open_months"),
        ),
        migrations.AddConstraint(
            model_name="monthlyusage",
            constraint=models.UniqueConstraint(fields=("month", "clinic_number"), name="one_total_per_month"),
        ),
        migrations.RunPython(guess_whose_key, migrations.RunPython.noop),
    ]
