import uuid
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models

import common.fields
from common.migration_batch import Batch


class Migration(migrations.Migration):
    replaces = [
        ("agents", "0002_question_request"),
        ("agents", "0003_fallback_and_outages"),
        ("agents", "0004_request_list"),
        ("agents", "0005_languages"),
        ("agents", "0006_follows_language"),
        ("agents", "0007_basic_mode"),
        ("agents", "0008_knowledge"),
        ("agents", "0009_more_questions"),
    ]

    dependencies = [
        ("agents", "0001_initial"),
        ("scheduling", "0004_since_format_1"),
    ]

    operations = [
        migrations.RenameField(
            model_name="question",
            old_name="wish",
            new_name="request",
        ),
        Batch(
            [
                migrations.CreateModel(
                    name="Document",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("title", models.CharField(max_length=200, verbose_name="title")),
                        ("text", models.TextField(verbose_name="text")),
                        (
                            "characters",
                            models.PositiveIntegerField(default=0, editable=False, verbose_name="characters"),
                        ),
                        ("passages", models.PositiveIntegerField(default=0, editable=False, verbose_name="passages")),
                        ("revision", models.UUIDField(default=uuid.uuid4, editable=False)),
                        ("updated_at", models.DateTimeField(auto_now=True, verbose_name="last changed")),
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
                        "verbose_name": "document",
                        "verbose_name_plural": "documents",
                        "ordering": ["id"],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="ModelOutage",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("fingerprint", models.CharField(max_length=64)),
                        ("model", models.CharField(max_length=120)),
                        (
                            "trouble",
                            models.CharField(
                                choices=[
                                    ("key", "The provider refused the key."),
                                    ("credit", "The model's account has no credit left."),
                                    ("model", "The provider has no model of this name."),
                                    ("address", "There is no model's API at this address. It usually ends in /v1."),
                                    (
                                        "private",
                                        "This address is on a private network. The operator can allow it in PRIVATE_HOSTS_ALLOWED.",
                                    ),
                                    (
                                        "no_tools",
                                        "This model or server does not call tools, and the receptionist needs them.",
                                    ),
                                    ("unreachable", "The address could not be reached."),
                                    ("slow", "The model took too long to answer."),
                                    ("busy", "The provider is overloaded or failing."),
                                    (
                                        "unreadable",
                                        "The answer could not be read. Is this the address of an OpenAI-compatible API?",
                                    ),
                                    ("rejected", "The provider refused the request."),
                                    ("filtered", "The provider's content filter stopped the answer."),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("explanation", models.CharField(blank=True, max_length=300)),
                        ("failures", models.PositiveIntegerField(default=0)),
                        ("is_paused", models.BooleanField(default=False)),
                        ("due_at", models.DateTimeField(null=True)),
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
                        "ordering": ["id"],
                        "constraints": [
                            models.UniqueConstraint(fields=("clinic", "fingerprint"), name="one_outage_per_endpoint")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="MonthlyUsage",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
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
                    options={
                        "indexes": [
                            models.Index(
                                condition=models.Q(("is_closed", False)), fields=["clinic_number"], name="open_months"
                            )
                        ],
                        "constraints": [
                            models.UniqueConstraint(fields=("month", "clinic_number"), name="one_total_per_month")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="UnansweredQuestion",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("text", models.CharField(max_length=500, verbose_name="question")),
                        ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
                        (
                            "call",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="agents.phonecall",
                            ),
                        ),
                        (
                            "chat",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="channels_app.chat",
                                verbose_name="conversation",
                            ),
                        ),
                        (
                            "clinic",
                            models.ForeignKey(
                                editable=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="tenants.clinic",
                            ),
                        ),
                        (
                            "message",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="channels_app.message",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "unanswered question",
                        "verbose_name_plural": "unanswered questions",
                        "ordering": ["-id"],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="UsageMark",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("message", models.PositiveBigIntegerField(default=0)),
                        ("appointment", models.PositiveBigIntegerField(default=0)),
                        ("model_request", models.PositiveBigIntegerField(default=0)),
                        ("counts", models.PositiveBigIntegerField(default=0)),
                    ],
                ),
                migrations.AddField(
                    model_name="assistant",
                    name="fallback_api_key",
                    field=common.fields.EncryptedField(blank=True, verbose_name="second model's key"),
                ),
                migrations.AddField(
                    model_name="assistant",
                    name="fallback_base_url",
                    field=models.CharField(
                        blank=True,
                        help_text="With no address and no key, those of your own model are used.",
                        max_length=500,
                        verbose_name="second model's address",
                    ),
                ),
                migrations.AddField(
                    model_name="assistant",
                    name="fallback_model",
                    field=models.CharField(
                        blank=True,
                        help_text="It answers while the first one does not.",
                        max_length=120,
                        verbose_name="second model",
                    ),
                ),
                migrations.AlterField(
                    model_name="assistant",
                    name="monthly_budget",
                    field=models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="You are warned near its end. Once it is spent, basic mode answers until the month ends.",
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="monthly budget (US$)",
                    ),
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
                migrations.AddField(
                    model_name="phonecall",
                    name="language",
                    field=models.CharField(blank=True, max_length=8),
                ),
                migrations.AddIndex(
                    model_name="phonecall",
                    index=models.Index(
                        condition=models.Q(("is_counted", False)), fields=["seconds"], name="call_to_count"
                    ),
                ),
                migrations.AddField(
                    model_name="question",
                    name="others",
                    field=models.JSONField(default=list),
                ),
                migrations.AlterField(
                    model_name="question",
                    name="kind",
                    field=models.CharField(
                        choices=[
                            ("menu", "Menu"),
                            ("choice", "Choice"),
                            ("offer", "Offer"),
                            ("name", "Name"),
                            ("birth_date", "Birth Date"),
                            ("intake", "Intake"),
                            ("details", "Details"),
                            ("read_back", "Read Back"),
                            ("reminder", "Reminder"),
                            ("waitlist", "Waitlist"),
                            ("invitation", "Invitation"),
                        ],
                        max_length=12,
                    ),
                ),
                migrations.AddField(
                    model_name="voice",
                    name="follows_language",
                    field=models.BooleanField(
                        default=False,
                        help_text="A call starts in the language on record for that number. With this on, it goes on in any of the clinic's languages that the caller speaks. It needs a multilingual voice, and may mishear more.",
                        verbose_name="follow the caller's language",
                    ),
                ),
                migrations.AddField(
                    model_name="voice",
                    name="translations",
                    field=models.JSONField(default=dict, editable=False),
                ),
            ]
        ),
    ]
