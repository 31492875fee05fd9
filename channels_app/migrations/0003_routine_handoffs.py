from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0002_chat_job"),
        ("tenants", "0007_end_handoff"),
    ]

    operations = [
        migrations.AddField(
            model_name="chat",
            name="question_answered_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="silence",
            name="asked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="silence",
            name="due_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="silence",
            name="has_offered_booking",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="silence",
            name="is_answered",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="silence",
            name="is_routine",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="silence",
            name="unfinished",
            field=models.JSONField(default=dict),
        ),
        migrations.AddIndex(
            model_name="silence",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="handoff_due"),
        ),
    ]
