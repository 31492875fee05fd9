import django.core.validators
import django.db.models.deletion
import django.db.models.manager
from django.conf import settings
from django.db import migrations, models

import common.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("channels_app", "0001_initial"),
        ("scheduling", "0001_initial"),
        ("tenants", "0001_initial"),
        ("tenants", "__first__"),
    ]

    operations = [
        migrations.CreateModel(
            name="Voice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "answers_calls",
                    models.BooleanField(
                        default=True,
                        help_text="Off: callers hear that the line is not available.",
                        verbose_name="answer calls",
                    ),
                ),
                (
                    "greeting",
                    models.CharField(
                        blank=True,
                        help_text="Empty means ours, with the clinic's name.",
                        max_length=300,
                        verbose_name="greeting",
                    ),
                ),
                (
                    "voice_provider",
                    models.CharField(
                        choices=[("azure", "Azure"), ("11labs", "ElevenLabs")],
                        default="azure",
                        max_length=8,
                        verbose_name="voice provider",
                    ),
                ),
                (
                    "voice_id",
                    models.CharField(
                        blank=True,
                        help_text="The provider's id. Empty means one for the clinic's language.",
                        max_length=100,
                        verbose_name="voice",
                    ),
                ),
                (
                    "max_minutes",
                    models.PositiveSmallIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="longest call (minutes)",
                    ),
                ),
                (
                    "records_calls",
                    models.BooleanField(
                        default=False,
                        help_text="Vapi keeps the recordings, and the greeting tells the caller.",
                        verbose_name="record calls",
                    ),
                ),
                (
                    "texts_back",
                    models.BooleanField(default=True, verbose_name="write to someone whose call was missed or dropped"),
                ),
            ],
            options={
                "verbose_name": "phone assistant",
                "verbose_name_plural": "phone assistant",
                "constraints": [models.UniqueConstraint(fields=("clinic",), name="one_voice_per_clinic")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="PhoneCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "instance",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="channels_app.instance",
                        verbose_name="number",
                    ),
                ),
                ("vapi_id", models.CharField(max_length=100)),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="calls",
                        to="channels_app.chat",
                        verbose_name="conversation",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="channels_app.message",
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("under_way", "Under way"),
                            ("completed", "Finished"),
                            ("transferred", "Transferred"),
                            ("missed", "Missed"),
                            ("dropped", "Dropped"),
                        ],
                        default="under_way",
                        max_length=12,
                        verbose_name="outcome",
                    ),
                ),
                ("ended_reason", models.CharField(blank=True, max_length=200, verbose_name="reason given by Vapi")),
                ("has_report", models.BooleanField(default=False)),
                ("transcript", models.TextField(blank=True, verbose_name="transcript")),
                ("seconds", models.PositiveIntegerField(null=True, verbose_name="duration")),
                ("cost", models.DecimalField(decimal_places=4, max_digits=9, null=True, verbose_name="cost (US$)")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "callback",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="channels_app.contact",
                    ),
                ),
                ("intake", models.JSONField(default=dict)),
                ("was_served", models.BooleanField(default=False)),
                ("verified", models.ManyToManyField(related_name="+", to="scheduling.patient")),
                ("booked", models.ManyToManyField(related_name="calls", to="scheduling.appointment")),
            ],
            options={
                "verbose_name": "phone call",
                "verbose_name_plural": "phone calls",
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="call_due"),
                    models.Index(fields=["clinic", "created_at"], name="agents_phon_clinic__0f28ec_idx"),
                ],
                "constraints": [models.UniqueConstraint(fields=("instance", "vapi_id"), name="one_row_per_call")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="CallStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "call",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="agents.phonecall"
                    ),
                ),
                ("tool_call_id", models.CharField(max_length=200)),
                ("name", models.CharField(max_length=80)),
                ("arguments", models.TextField()),
                ("answer", models.JSONField(default=dict)),
                ("duration_ms", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("proposal_id", models.CharField(blank=True, max_length=16)),
                ("proposal", models.JSONField(null=True)),
                (
                    "failed_check_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="channels_app.contact",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("call", "tool_call_id"), name="one_answer_per_tool_call")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Assistant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "tone",
                    models.CharField(
                        choices=[("warm", "Warm"), ("formal", "Formal"), ("casual", "Casual")],
                        default="warm",
                        max_length=8,
                        verbose_name="tone",
                    ),
                ),
                (
                    "instructions",
                    models.TextField(
                        blank=True,
                        help_text="Anything else that it should follow.",
                        max_length=4000,
                        verbose_name="house rules",
                    ),
                ),
                (
                    "max_future_visits",
                    models.PositiveSmallIntegerField(
                        default=6,
                        help_text="A request for more goes to staff.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="most future visits that it books for one phone",
                    ),
                ),
                (
                    "base_url",
                    models.CharField(
                        blank=True,
                        help_text="Any OpenAI-compatible endpoint. With no address and no key, the operator's model answers.",
                        max_length=500,
                        verbose_name="model address",
                    ),
                ),
                ("api_key", common.fields.EncryptedField(blank=True, verbose_name="model key")),
                ("model", models.CharField(blank=True, max_length=120, verbose_name="model")),
                (
                    "temperature",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2),
                        ],
                        verbose_name="temperature",
                    ),
                ),
                (
                    "reasoning_effort",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "none"),
                            ("minimal", "minimal"),
                            ("low", "low"),
                            ("medium", "medium"),
                            ("high", "high"),
                            ("xhigh", "xhigh"),
                            ("max", "max"),
                        ],
                        max_length=8,
                        verbose_name="reasoning effort",
                    ),
                ),
                (
                    "input_price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=8,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="price of a million input tokens (US$)",
                    ),
                ),
                (
                    "cached_price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=8,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="price of a million cached tokens (US$)",
                    ),
                ),
                (
                    "output_price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=8,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="price of a million output tokens (US$)",
                    ),
                ),
                (
                    "monthly_budget",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="You are warned near its end. Once it is spent, the guided menu answers until the month ends.",
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="monthly budget (US$)",
                    ),
                ),
                ("spent", models.DecimalField(decimal_places=6, default=0, editable=False, max_digits=14)),
                ("spent_in", models.DateField(editable=False, null=True)),
            ],
            options={
                "verbose_name": "receptionist",
                "verbose_name_plural": "receptionist",
                "constraints": [models.UniqueConstraint(fields=("clinic",), name="one_assistant_per_clinic")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="MediaSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "transcriber",
                    models.CharField(
                        choices=[
                            ("openai", "OpenAI"),
                            ("deepgram", "Deepgram"),
                            ("whisper_cpp", "A whisper.cpp server"),
                            ("off", "Off: ask the patient to type"),
                        ],
                        default="openai",
                        max_length=12,
                        verbose_name="transcribed by",
                    ),
                ),
                (
                    "base_url",
                    models.CharField(
                        blank=True,
                        help_text="Needed for whisper.cpp. For OpenAI and Deepgram, leave it empty unless you use a compatible server.",
                        max_length=500,
                        verbose_name="service address",
                    ),
                ),
                (
                    "api_key",
                    common.fields.EncryptedField(
                        blank=True,
                        help_text="With no address and no key, OpenAI is reached through the account of the receptionist's model.",
                        verbose_name="service key",
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        blank=True,
                        help_text="If empty, gpt-transcribe for OpenAI and nova-3 for Deepgram.",
                        max_length=120,
                        verbose_name="model",
                    ),
                ),
                (
                    "model_reads",
                    models.CharField(
                        choices=[
                            ("captions", "Only their captions"),
                            ("pdfs", "Captions and the text of PDFs"),
                            ("images", "Captions, the text of PDFs, and images (the model must have vision)"),
                        ],
                        default="captions",
                        help_text="Enough to read a plan card or which exam was ordered. Files may hold health data, and this sends them to the model's provider. Staff always get the file.",
                        max_length=12,
                        verbose_name="the receptionist's model gets",
                    ),
                ),
            ],
            options={
                "verbose_name": "voice notes and files",
                "verbose_name_plural": "voice notes and files",
                "constraints": [models.UniqueConstraint(fields=("clinic",), name="one_media_settings_per_clinic")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="questions", to="channels_app.chat"
                    ),
                ),
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="question", to="channels_app.message"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("menu", "Menu"),
                            ("choice", "Choice"),
                            ("offer", "Offer"),
                            ("name", "Name"),
                            ("intake", "Intake"),
                            ("read_back", "Read Back"),
                            ("reminder", "Reminder"),
                            ("waitlist", "Waitlist"),
                            ("invitation", "Invitation"),
                        ],
                        max_length=12,
                    ),
                ),
                ("wish", models.JSONField()),
                ("options", models.JSONField()),
                ("is_open", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("is_open", True)), fields=["chat"], name="open_proposal")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ToolSteps",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tool_steps",
                        to="channels_app.message",
                    ),
                ),
                ("steps", models.JSONField()),
            ],
            options={
                "abstract": False,
                "base_manager_name": "_unscoped",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "key",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tenants.apikey"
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
                ("tool", models.CharField(max_length=40)),
                ("arguments", models.JSONField()),
                ("read_back", models.TextField()),
                ("language", models.CharField(max_length=8)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("done", "Done"), ("declined", "Declined"), ("refused", "Refused")],
                        default="open",
                        max_length=8,
                    ),
                ),
                ("outcome", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("state", "open")), fields=["clinic"], name="open_staff_proposal")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ModelUsage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "chat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="channels_app.chat",
                        verbose_name="conversation",
                    ),
                ),
                ("model", models.CharField(max_length=120, verbose_name="model")),
                ("input_tokens", models.PositiveIntegerField(verbose_name="input tokens")),
                ("cached_tokens", models.PositiveIntegerField(verbose_name="of which cached")),
                ("output_tokens", models.PositiveIntegerField(verbose_name="output tokens")),
                ("cost", models.DecimalField(decimal_places=6, max_digits=14, null=True, verbose_name="cost (US$)")),
                ("duration_ms", models.PositiveIntegerField(verbose_name="time (ms)")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
            ],
            options={
                "verbose_name": "model request",
                "verbose_name_plural": "model usage",
                "indexes": [models.Index(fields=["clinic", "created_at"], name="agents_mode_clinic__536d91_idx")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="AgentCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "instance",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="channels_app.instance",
                        verbose_name="number",
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="channels_app.chat",
                        verbose_name="conversation",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="channels_app.message",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("ok", "Answered"),
                            ("failed", "Failed"),
                            ("skipped", "Not asked"),
                            ("paused", "Paused"),
                            ("discarded", "Discarded: someone stepped in"),
                        ],
                        default="ok",
                        max_length=12,
                        verbose_name="outcome",
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=20, verbose_name="reason")),
                ("detail", models.CharField(blank=True, max_length=300, verbose_name="details")),
                ("http_status", models.PositiveSmallIntegerField(null=True, verbose_name="HTTP status")),
                ("duration_ms", models.PositiveIntegerField(default=0, verbose_name="time (ms)")),
                (
                    "reply",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="channels_app.message",
                    ),
                ),
                ("advances_booking", models.BooleanField(default=False)),
                ("actions", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True, verbose_name="when")),
            ],
            options={
                "verbose_name": "turn",
                "verbose_name_plural": "call log",
                "indexes": [
                    models.Index(fields=["instance", "id"], name="agents_agen_instanc_307122_idx"),
                    models.Index(fields=["chat", "created_at"], name="agents_agen_chat_id_13a9c7_idx"),
                    models.Index(fields=["clinic", "status", "id"], name="agents_agen_clinic__c222b7_idx"),
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
    ]
