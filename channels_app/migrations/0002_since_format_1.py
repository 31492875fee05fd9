import django.core.validators
import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models

import common.fields
import common.languages
from channels_app.search.messages import install_index, uninstall_index
from common.migration_batch import Batch


class Migration(migrations.Migration):
    replaces = [
        ("channels_app", "0002_chat_job"),
        ("channels_app", "0003_routine_handoffs"),
        ("channels_app", "0004_languages"),
        ("channels_app", "0005_notices_in_time"),
        ("channels_app", "0006_erasure_and_leaving"),
        ("channels_app", "0007_inbox_search"),
        ("channels_app", "0008_reaching_out"),
        ("channels_app", "0009_received_index"),
        ("channels_app", "0010_written_by_staff"),
    ]

    dependencies = [
        ("channels_app", "0001_initial"),
        ("tenants", "0002_since_format_1"),
    ]

    operations = [
        migrations.RenameModel(
            old_name="Errand",
            new_name="ChatJob",
        ),
        Batch(
            [
                migrations.CreateModel(
                    name="ErasedOptOut",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("digest", models.CharField(max_length=64)),
                        ("key", common.fields.EncryptedField()),
                        ("opted_out_at", models.DateTimeField()),
                        (
                            "clinic",
                            models.ForeignKey(
                                editable=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="tenants.clinic",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("clinic", "digest"), name="one_erased_opt_out")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.AddField(
                    model_name="chat",
                    name="held_by",
                    field=models.BigIntegerField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="chat",
                    name="labels",
                    field=models.ManyToManyField(
                        blank=True, related_name="chats", to="tenants.label", verbose_name="labels"
                    ),
                ),
                migrations.AddField(
                    model_name="chat",
                    name="question_answered_at",
                    field=models.DateTimeField(null=True),
                ),
                migrations.AddField(
                    model_name="chat",
                    name="quiet_at",
                    field=models.DateTimeField(null=True),
                ),
                migrations.AddField(
                    model_name="chat",
                    name="snoozed_until",
                    field=models.DateTimeField(null=True),
                ),
                migrations.AddIndex(
                    model_name="chat",
                    index=models.Index(
                        condition=models.Q(("snoozed_until__isnull", False)),
                        fields=["snoozed_until"],
                        name="chat_snoozed",
                    ),
                ),
                migrations.AddField(
                    model_name="contact",
                    name="is_language_chosen",
                    field=models.BooleanField(default=False, editable=False),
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
                    model_name="instance",
                    name="behind_until",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="instance",
                    name="translations",
                    field=models.JSONField(default=dict, editable=False),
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
                migrations.AlterField(
                    model_name="instance",
                    name="state",
                    field=models.CharField(
                        choices=[
                            ("unknown", "Not connected yet"),
                            ("connecting", "Connecting"),
                            ("open", "Connected"),
                            ("closed", "Disconnected"),
                            ("logged_out", "Logged out"),
                            ("blocked", "Stopped by the provider"),
                            ("retired", "Retired"),
                        ],
                        default="unknown",
                        editable=False,
                        max_length=16,
                        verbose_name="connection",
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
                    model_name="message",
                    name="lane",
                    field=models.PositiveSmallIntegerField(
                        choices=[(0, "Urgent"), (1, "Live"), (2, "Reminder"), (3, "Bulk"), (4, "Spare")], default=1
                    ),
                ),
                migrations.AddIndex(
                    model_name="message",
                    index=models.Index(
                        condition=models.Q(("origin", "contact")),
                        fields=["clinic", "created_at", "chat"],
                        name="received",
                    ),
                ),
                migrations.AddIndex(
                    model_name="message",
                    index=models.Index(
                        condition=models.Q(("origin", "human")),
                        fields=["clinic", "created_at"],
                        name="written_by_staff",
                    ),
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
                    index=models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="handoff_due"
                    ),
                ),
                migrations.RemoveConstraint(
                    model_name="template",
                    name="one_template_per_use",
                ),
                migrations.AddField(
                    model_name="template",
                    name="body",
                    field=models.TextField(
                        blank=True,
                        help_text="For a template that staff choose. Copy it with its variables, such as {{1}}.",
                        max_length=1024,
                        verbose_name="approved text",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="template",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("purpose", "chosen"), _negated=True),
                        fields=("instance", "purpose", "language"),
                        name="one_template_per_use",
                        violation_error_message="This message already has a template in this language.",
                    ),
                ),
            ]
        ),
        # Last, since SQLite drops a table's triggers when Django rebuilds it.
        migrations.RunPython(install_index, uninstall_index),
    ]
