import django.core.validators
import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models

import common.fields
from common.migration_batch import Batch


class Migration(migrations.Migration):
    replaces = [
        ("tenants", "0002_restores"),
        ("tenants", "0004_model_down"),
        ("tenants", "0005_question"),
        ("tenants", "0006_check_call"),
        ("tenants", "0007_end_handoff"),
        ("tenants", "0008_languages"),
        ("tenants", "0009_deaths_and_edits"),
        ("tenants", "0010_basic_mode"),
        ("tenants", "0011_failing_webhooks"),
        ("tenants", "0012_erasure_and_leaving"),
        ("tenants", "0013_patient_record"),
        ("tenants", "0014_operator"),
        ("tenants", "0015_reaching_out"),
        ("tenants", "0016_booking_page"),
        ("tenants", "0017_vendors"),
        ("tenants", "0018_day_totals"),
        ("tenants", "0019_google_clash"),
    ]

    dependencies = [
        ("tenants", "0001_initial"),
    ]

    operations = [
        Batch(
            [
                migrations.CreateModel(
                    name="OperatorKey",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("name", models.CharField(max_length=80, verbose_name="name")),
                        ("prefix", models.CharField(editable=False, max_length=12, verbose_name="starts with")),
                        ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                        (
                            "can_write",
                            models.BooleanField(
                                default=True, help_text="Off: it can only read.", verbose_name="can make changes"
                            ),
                        ),
                        (
                            "requests_per_minute",
                            models.PositiveIntegerField(
                                default=6000,
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(60000),
                                ],
                                verbose_name="requests per minute",
                            ),
                        ),
                        ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                        (
                            "revoked_at",
                            models.DateTimeField(blank=True, editable=False, null=True, verbose_name="revoked"),
                        ),
                    ],
                    options={
                        "verbose_name": "operator's key",
                        "verbose_name_plural": "operator's keys",
                    },
                ),
                migrations.CreateModel(
                    name="OperatorRequest",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("key", models.CharField(max_length=255)),
                        ("fingerprint", models.CharField(max_length=64)),
                        ("status", models.PositiveSmallIntegerField(default=0)),
                        ("answer", common.fields.EncryptedField(blank=True)),
                        ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                    ],
                    options={
                        "constraints": [models.UniqueConstraint(fields=("key",), name="one_answer_per_operators_key")],
                    },
                ),
                migrations.CreateModel(
                    name="Change",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "topic",
                            models.CharField(
                                choices=[
                                    ("visits", "Visits"),
                                    ("bookings", "Bookings"),
                                    ("messages", "Messages"),
                                    ("calls", "Calls"),
                                    ("model_use", "Model Use"),
                                ],
                                max_length=16,
                            ),
                        ),
                        ("at", models.DateTimeField()),
                        (
                            "clinic",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="tenants.clinic",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(fields=["clinic", "topic", "at"], name="tenants_cha_clinic__b24504_idx")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="DayTotal",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("name", models.CharField(max_length=64)),
                        ("day", models.DateField()),
                        ("basis", models.TextField()),
                        (
                            "topic",
                            models.CharField(
                                choices=[
                                    ("visits", "Visits"),
                                    ("bookings", "Bookings"),
                                    ("messages", "Messages"),
                                    ("calls", "Calls"),
                                    ("model_use", "Model Use"),
                                ],
                                max_length=16,
                            ),
                        ),
                        ("since", models.DateTimeField()),
                        ("until", models.DateTimeField()),
                        ("rows", models.JSONField(null=True)),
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
                        "indexes": [
                            models.Index(fields=["clinic", "until"], name="tenants_day_clinic__fe41b3_idx"),
                            models.Index(
                                condition=models.Q(("rows__isnull", True)), fields=["clinic"], name="total_to_count"
                            ),
                        ],
                        "constraints": [
                            models.UniqueConstraint(fields=("clinic", "name", "day"), name="one_total_per_day")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="Label",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("name", models.CharField(max_length=40, verbose_name="name")),
                        ("folded_name", common.fields.FoldedNameField(default="", editable=False)),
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
                        "verbose_name": "label",
                        "verbose_name_plural": "labels",
                        "ordering": ["folded_name"],
                        "constraints": [
                            models.UniqueConstraint(fields=("clinic", "folded_name"), name="one_label_of_a_name")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.AlterField(
                    model_name="attentionitem",
                    name="kind",
                    field=models.CharField(
                        choices=[
                            ("crisis", "May be in crisis"),
                            ("emergency", "May have a medical emergency"),
                            ("handoff", "Asked for a person"),
                            ("question", "Has a question or request for the team"),
                            ("waiting", "Wrote while the assistant was silent"),
                            ("no_responder", "Wrote to a number with no assistant"),
                            ("assistant_failed", "The assistant could not answer"),
                            ("loop_guard", "The assistant stopped after too many replies"),
                            ("auto_reply", "Sent what looks like an automatic reply"),
                            ("stale", "A message arrived too late for the assistant"),
                            ("attachment", "Sent something for staff to open"),
                            ("pairing", "Waiting for approval"),
                            ("booking_request", "Asked to book on the booking page"),
                            ("send_failed", "A message was not delivered"),
                            ("confirmation_undelivered", "A confirmation was not delivered"),
                            ("call_patient", "Call the patient: the reminder could not go"),
                            ("needs_new_time", "Call the patient: the visit needs a new time"),
                            ("texted_cancel", "Call about the visit: texting CANCEL only stopped our messages"),
                            ("running_late", "Is running late"),
                            ("squeeze_in", "Asked to be fitted in"),
                            ("wrong_number", "The phone on file belongs to someone else"),
                            ("check_record", "Gave details that do not match our records"),
                            ("death", "Someone wrote of a death: check whether it is the patient's"),
                            ("edited", "Edited an answer after it was acted on"),
                            ("fewer_messages", "Asked to stop one kind of message"),
                            ("low_score", "Was not happy with a visit"),
                            ("check_deposit", "May have sent the deposit's receipt"),
                            ("check_agenda", "Check this change in the other system's agenda"),
                            ("agenda_failing", "The other system's agenda cannot be read"),
                            ("alert_failed", "A booking alert could not be sent"),
                            ("message_left", "Left a message by phone"),
                            ("urgent_call", "Phoned with something urgent"),
                            ("missed_call", "Call back: their call was missed or dropped"),
                            ("check_call", "Check this call: the transcript shows no yes to a change"),
                            ("unreadable_call", "Vapi sent something that could not be read"),
                            ("budget_low", "Most of this month's budget for the AI model is spent"),
                            ("budget_spent", "The budget is spent, so basic mode answers"),
                            ("model_down", "The AI model is not answering"),
                            ("no_number", "Reminders need a WhatsApp or SMS number"),
                            ("google_moved", "Moved in Google Calendar"),
                            ("google_deleted", "Deleted in Google Calendar"),
                            ("google_clash", "The professional is now busy in Google Calendar at this time"),
                            ("google_revoked", "Google Calendar is disconnected: connect it again"),
                            ("google_failing", "Google Calendar is out of step"),
                            ("webhook_failed", "Another system is not receiving its events"),
                            ("disconnected", "A number is disconnected"),
                            ("transfer_failed", "The conversation could not be transferred to the team"),
                            ("new_number", "Moved to another WhatsApp number"),
                            ("restored", "Check this: a backup was restored"),
                        ],
                        max_length=32,
                        verbose_name="reason",
                    ),
                ),
                migrations.AddField(
                    model_name="clinic",
                    name="end_handoff_after_hours",
                    field=models.PositiveSmallIntegerField(
                        blank=True,
                        default=24,
                        help_text="The assistant comes back once staff have answered and nobody has written for this long. It never does after a crisis. Empty means that only staff give a conversation back.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="end an answered handoff after (hours with no message)",
                    ),
                ),
                migrations.AddField(
                    model_name="clinic",
                    name="notices_held_since",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="clinic",
                    name="patient_languages",
                    field=models.JSONField(blank=True, default=list, verbose_name="languages for patients"),
                ),
                migrations.AddField(
                    model_name="clinic",
                    name="requires_two_factor",
                    field=models.BooleanField(
                        default=False,
                        help_text="Whoever has not set it up is asked to, and sees nothing of the clinic until then.",
                        verbose_name="require two-factor log-in",
                    ),
                ),
                migrations.AddField(
                    model_name="clinic",
                    name="restored_at",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="clinic",
                    name="translations",
                    field=models.JSONField(default=dict, editable=False),
                ),
                migrations.AddField(
                    model_name="install",
                    name="colour",
                    field=models.CharField(
                        blank=True,
                        help_text="Such as #7c3aed. It is made lighter or darker wherever text needs that to be readable.",
                        max_length=7,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^#[0-9a-fA-F]{6}\\Z", "Write the colour as in #7c3aed."
                            )
                        ],
                        verbose_name="colour",
                    ),
                ),
                migrations.AddField(
                    model_name="install",
                    name="logo",
                    field=models.BinaryField(default=b""),
                ),
                migrations.AddField(
                    model_name="install",
                    name="logo_digest",
                    field=models.CharField(blank=True, editable=False, max_length=16),
                ),
                migrations.AddField(
                    model_name="install",
                    name="name",
                    field=models.CharField(
                        blank=True,
                        help_text="Staff see it in place of Balcão: on every page, when they log in and in e-mails.",
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                ":", "The name cannot have a colon.", inverse_match=True
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                migrations.AddField(
                    model_name="webhook",
                    name="failing_since",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="webhook",
                    name="last_error",
                    field=models.CharField(blank=True, editable=False, max_length=200),
                ),
            ]
        ),
    ]
