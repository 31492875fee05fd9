import datetime

import django.core.validators
import django.db.models.deletion
import django.db.models.manager
from django.conf import settings
from django.db import migrations, models

import channels_app.models.instance
import channels_app.models.media
import common.fields
import common.logs
import tenants.models.clinic


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenants", "0001_initial"),
        ("tenants", "__first__"),
    ]

    operations = [
        migrations.CreateModel(
            name="Contact",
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
                ("name", models.CharField(blank=True, max_length=120, verbose_name="name")),
                ("folded_name", common.fields.FoldedNameField(default="", editable=False)),
                ("phone", models.CharField(blank=True, max_length=20, verbose_name="phone")),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        choices=[("pt-br", "Português"), ("en", "English")],
                        help_text="Empty means the clinic's language.",
                        max_length=8,
                        verbose_name="language",
                    ),
                ),
                (
                    "preferred_channel",
                    models.CharField(
                        blank=True,
                        choices=[("whatsapp", "WhatsApp"), ("sms", "SMS"), ("call", "Phone call")],
                        help_text="For reminders. Empty means wherever they last wrote.",
                        max_length=8,
                        verbose_name="preferred channel",
                    ),
                ),
                (
                    "access",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("pending", "Waiting for approval"),
                            ("authorized", "Authorized"),
                            ("rejected", "Rejected"),
                        ],
                        default="new",
                        max_length=12,
                        verbose_name="access",
                    ),
                ),
                ("pairing_code", models.CharField(blank=True, max_length=6, verbose_name="pairing code")),
                ("pairing_expires_at", models.DateTimeField(blank=True, null=True, verbose_name="code valid until")),
                ("opted_out_at", models.DateTimeField(blank=True, null=True, verbose_name="opted out")),
                ("is_test", models.BooleanField(default=False, verbose_name="made in Try it")),
                ("is_group", models.BooleanField(default=False, verbose_name="group")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="changed")),
            ],
            options={
                "verbose_name": "contact",
                "verbose_name_plural": "contacts",
                "indexes": [
                    models.Index(fields=["clinic", "phone"], name="channels_ap_clinic__17bd33_idx"),
                    models.Index(fields=["clinic", "updated_at"], name="channels_ap_clinic__b5c567_idx"),
                    models.Index(fields=["clinic", "access", "id"], name="channels_ap_clinic__0ba6af_idx"),
                    models.Index(fields=["clinic", "folded_name"], name="channels_ap_clinic__40801e_idx"),
                    models.Index(condition=models.Q(("is_test", True)), fields=["clinic"], name="test_contacts"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("phone", ""), _negated=True),
                        fields=("clinic", "phone"),
                        name="one_contact_per_phone",
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ContactAlias",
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
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="aliases", to="channels_app.contact"
                    ),
                ),
                ("value", models.CharField(max_length=160)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("clinic", "value"), name="one_contact_per_alias")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Gateway",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80, unique=True, verbose_name="name")),
                (
                    "provider",
                    models.CharField(
                        choices=channels_app.models.instance.gateway_choices,
                        default="codechat",
                        max_length=16,
                        verbose_name="provider",
                    ),
                ),
                (
                    "base_url",
                    models.CharField(
                        max_length=500,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^https?://[^\\s/]+", "Enter a full address that starts with http:// or https://."
                            )
                        ],
                        verbose_name="address",
                    ),
                ),
                ("api_key", common.fields.EncryptedField(verbose_name="global key")),
            ],
            options={
                "verbose_name": "shared gateway",
                "verbose_name_plural": "shared gateways",
            },
        ),
        migrations.CreateModel(
            name="Instance",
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
                    "name",
                    models.CharField(
                        help_text="What the gateway calls this number, such as clinica-aurora.",
                        max_length=80,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9][A-Za-z0-9_.-]*\\Z", "Use letters, digits, dots and hyphens only."
                            )
                        ],
                        verbose_name="instance name",
                    ),
                ),
                (
                    "provider",
                    models.CharField(
                        choices=channels_app.models.instance.provider_choices,
                        default="codechat",
                        max_length=16,
                        verbose_name="provider",
                    ),
                ),
                (
                    "gateway",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="channels_app.gateway",
                        verbose_name="shared gateway",
                    ),
                ),
                ("base_url", models.CharField(blank=True, max_length=500, verbose_name="own gateway's address")),
                ("api_key", common.fields.EncryptedField(blank=True, verbose_name="own gateway's global key")),
                ("token", common.fields.EncryptedField(blank=True, editable=False)),
                (
                    "webhook_secret",
                    common.fields.EncryptedField(
                        default=channels_app.models.instance.new_webhook_secret, editable=False
                    ),
                ),
                (
                    "webhook_token",
                    common.fields.EncryptedField(
                        default=channels_app.models.instance.new_webhook_secret, editable=False
                    ),
                ),
                ("phone_number_id", models.CharField(blank=True, max_length=200)),
                ("is_on_gateway", models.BooleanField(default=True, editable=False)),
                ("options", common.fields.EncryptedJSONField(default=dict, editable=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unknown", "Not connected yet"),
                            ("connecting", "Connecting"),
                            ("open", "Connected"),
                            ("closed", "Disconnected"),
                            ("logged_out", "Logged out"),
                            ("blocked", "Stopped by the provider"),
                        ],
                        default="unknown",
                        editable=False,
                        max_length=16,
                        verbose_name="connection",
                    ),
                ),
                ("qr_code", common.fields.EncryptedField(blank=True, editable=False)),
                ("own_address", models.CharField(blank=True, editable=False, max_length=128)),
                ("first_connected_at", models.DateTimeField(editable=False, null=True)),
                ("problem", models.CharField(blank=True, editable=False, max_length=300)),
                ("paired_at", models.DateTimeField(editable=False, null=True)),
                ("down_since", models.DateTimeField(editable=False, null=True)),
                ("alert_at", models.DateTimeField(editable=False, null=True)),
                ("caught_up_at", models.DateTimeField(editable=False, null=True)),
                ("caught_up_ids", models.JSONField(default=list, editable=False)),
                ("due_at", models.DateTimeField(db_index=True, editable=False, null=True)),
                (
                    "business_mode",
                    models.BooleanField(
                        default=True,
                        help_text="On: anyone who writes is answered. Off: a new contact waits for your approval.",
                        verbose_name="business mode",
                    ),
                ),
                (
                    "welcome_message",
                    models.TextField(
                        blank=True,
                        help_text="Sent once to each new contact, if filled in.",
                        max_length=2000,
                        verbose_name="welcome message",
                    ),
                ),
                (
                    "answers_missed_calls",
                    models.BooleanField(default=True, verbose_name="answer a missed WhatsApp call with a message"),
                ),
                (
                    "missed_call_text",
                    models.TextField(
                        blank=True,
                        help_text="Empty means ours, which asks the caller to write.",
                        max_length=1000,
                        verbose_name="message after a missed call",
                    ),
                ),
                (
                    "debounce_ms",
                    models.PositiveIntegerField(
                        default=2500,
                        help_text="Messages this close together get one answer.",
                        validators=[django.core.validators.MaxValueValidator(60000)],
                        verbose_name="wait for more messages (ms)",
                    ),
                ),
                (
                    "min_interval_ms",
                    models.PositiveIntegerField(
                        default=3000,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(600000),
                        ],
                        verbose_name="least time between messages (ms)",
                    ),
                ),
                (
                    "jitter_ms",
                    models.PositiveIntegerField(
                        default=2000,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(600000),
                        ],
                        verbose_name="plus a random wait of up to (ms)",
                    ),
                ),
                (
                    "max_per_minute",
                    models.PositiveIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="most messages a minute",
                    ),
                ),
                (
                    "unsafe_pacing",
                    models.BooleanField(
                        default=False,
                        help_text="WhatsApp may ban a number that sends faster than the safe limits.",
                        verbose_name="allow an unsafe pace",
                    ),
                ),
                ("typing_simulation", models.BooleanField(default=True, verbose_name="show typing before a message")),
                (
                    "timezone",
                    models.CharField(
                        blank=True,
                        choices=tenants.models.clinic.timezone_choices,
                        help_text="Empty means the clinic's.",
                        max_length=64,
                        verbose_name="time zone",
                    ),
                ),
                (
                    "window_start",
                    models.TimeField(
                        blank=True,
                        default=datetime.time(8, 0),
                        null=True,
                        verbose_name="other systems may write first from",
                    ),
                ),
                (
                    "window_end",
                    models.TimeField(blank=True, default=datetime.time(20, 0), null=True, verbose_name="until"),
                ),
                (
                    "ramp_enabled",
                    models.BooleanField(
                        default=True,
                        help_text="Limits how many people who never wrote are written to each day.",
                        verbose_name="warm the number up",
                    ),
                ),
                (
                    "ramp_start_per_day",
                    models.PositiveIntegerField(
                        default=50,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="on the first day",
                    ),
                ),
                (
                    "ramp_end_per_day",
                    models.PositiveIntegerField(
                        default=150,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="once it is warm",
                    ),
                ),
                (
                    "ramp_days",
                    models.PositiveSmallIntegerField(
                        default=14,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(365),
                        ],
                        verbose_name="days to warm up",
                    ),
                ),
                ("suspended", models.BooleanField(default=False, verbose_name="sending suspended by the operator")),
                ("recent_sends", models.JSONField(default=list, editable=False)),
                ("next_send_at", models.DateTimeField(editable=False, null=True)),
                ("wake_at", models.DateTimeField(editable=False, null=True)),
                ("wake_lane", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
            ],
            options={
                "verbose_name": "number",
                "verbose_name_plural": "numbers",
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(models.Q(("provider", "tryit"), _negated=True), ("is_on_gateway", True)),
                        fields=("base_url", "name"),
                        name="one_owner_per_gateway_instance",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("phone_number_id", ""), _negated=True),
                        fields=("provider", "phone_number_id"),
                        name="one_owner_per_number_id",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("provider", "tryit")), fields=("clinic",), name="one_try_it"
                    ),
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Chat",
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
                        related_name="chats",
                        to="channels_app.instance",
                        verbose_name="number",
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chats",
                        to="channels_app.contact",
                        verbose_name="contact",
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=160)),
                ("message_count", models.PositiveIntegerField(default=0)),
                ("has_synced_history", models.BooleanField(default=False)),
                ("last_message_at", models.DateTimeField(null=True, verbose_name="last message")),
                ("last_received_at", models.DateTimeField(null=True)),
                ("unread_count", models.PositiveIntegerField(default=0, verbose_name="unread")),
                ("approached_on", models.DateField(null=True)),
                (
                    "assignee",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("resolved_at", models.DateTimeField(null=True)),
                ("assistant_forced_on", models.BooleanField(default=False)),
                ("resumed_at", models.DateTimeField(null=True)),
                ("loop_guard_tripped_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("waiting_since", models.DateTimeField(null=True)),
                ("held_since", models.DateTimeField(null=True)),
                ("lease_token", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "verbose_name": "conversation",
                "verbose_name_plural": "conversations",
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="chat_due"),
                    models.Index(fields=["clinic", "-last_message_at"], name="chat_recent"),
                    models.Index(
                        condition=models.Q(("unread_count__gt", 0)),
                        fields=["clinic", "-last_message_at"],
                        name="chat_unread",
                    ),
                    models.Index(fields=["assignee", "clinic", "-last_message_at"], name="chat_assigned"),
                    models.Index(fields=["instance", "-last_message_at"], name="chat_recent_on_number"),
                    models.Index(fields=["instance", "approached_on"], name="chat_approached"),
                    models.Index(
                        condition=models.Q(("assistant_forced_on", True)), fields=["instance"], name="chat_forced_on"
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("instance", "contact"), name="one_chat_per_contact")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Silence",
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="silences", to="channels_app.chat"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("staff", "A person at the clinic answered"),
                            ("handoff", "Handed to a person"),
                            ("error", "Handed to a person after an error"),
                            ("excluded", "Turned off for this conversation"),
                            ("patient", "Paused by the patient"),
                            ("asked", "Paused by staff for a while"),
                            ("agent", "Paused by the outside agent"),
                            ("loop_guard", "Stopped after too many replies"),
                            ("no_responder", "This number has no assistant turned on"),
                            ("ignored", "On the list of numbers that are never answered"),
                            ("group", "Groups are not answered"),
                            ("suspended", "The operator has suspended sending"),
                            ("rejected", "This contact is not authorized"),
                        ],
                        max_length=16,
                    ),
                ),
                ("until", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("chat", "reason"), name="one_silence_per_reason")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Note",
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="channels_app.chat"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("note", "Note"), ("assigned", "Assigned"), ("resolved", "Resolved")],
                        default="note",
                        max_length=12,
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("after_message", models.PositiveBigIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
            name="QuickReply",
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
                    "name",
                    models.CharField(
                        help_text="Type / and part of this in the reply box.", max_length=40, verbose_name="shortcut"
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        help_text="{name} becomes the contact's first name. You can edit before sending.",
                        max_length=4000,
                        verbose_name="text",
                    ),
                ),
            ],
            options={
                "verbose_name": "quick reply",
                "verbose_name_plural": "quick replies",
                "ordering": ["name", "pk"],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Errand",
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
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="channels_app.chat"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("missed_call", "Missed Call"),
                            ("new_number", "New Number"),
                            ("transfer", "Transfer"),
                        ],
                        max_length=16,
                    ),
                ),
                ("key", models.CharField(max_length=160)),
                ("due_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="errand_due")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("instance", "kind", "key"), name="one_errand_per_event")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="AgentHook",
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
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="hook", to="channels_app.instance"
                    ),
                ),
                ("enabled", models.BooleanField(default=False, verbose_name="answer automatically")),
                (
                    "target",
                    models.CharField(
                        choices=[("builtin", "The built-in receptionist"), ("url", "An outside agent")],
                        default="url",
                        max_length=8,
                        verbose_name="who answers",
                    ),
                ),
                ("url", models.CharField(blank=True, max_length=2048, verbose_name="outside agent's address")),
                ("secret", common.fields.EncryptedField(blank=True, editable=False)),
                (
                    "timeout",
                    models.DurationField(
                        default=datetime.timedelta(seconds=30),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=1)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(seconds=120)),
                        ],
                        verbose_name="time allowed for an answer",
                    ),
                ),
                (
                    "context_messages",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="recent messages sent with each call",
                    ),
                ),
                ("groups_enabled", models.BooleanField(default=False, verbose_name="answer groups")),
                (
                    "human_pause",
                    models.DurationField(
                        default=datetime.timedelta(seconds=1800),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(0)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=7)),
                        ],
                        verbose_name="silence after staff answer",
                    ),
                ),
                (
                    "pause_on_api_send",
                    models.BooleanField(
                        default=False, verbose_name="a message from another system also starts that silence"
                    ),
                ),
                ("ignore", models.JSONField(blank=True, default=list, verbose_name="numbers that are never answered")),
                (
                    "max_replies_per_window",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Stops a conversation with another robot. Steps of a booking count only past three times this.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="most replies in a row",
                    ),
                ),
                (
                    "reply_window",
                    models.DurationField(
                        default=datetime.timedelta(seconds=600),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=1)),
                        ],
                        verbose_name="counted over",
                    ),
                ),
            ],
            options={
                "verbose_name": "assistant",
                "verbose_name_plural": "assistant",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Message",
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
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="channels_app.chat",
                    ),
                ),
                ("provider_id", models.CharField(max_length=160)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("contact", "Patient"),
                            ("agent", "Assistant"),
                            ("human", "Staff"),
                            ("automatic", "Automatic message"),
                            ("api", "Another system"),
                            ("history", "From the phone's history"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("text", "Text"),
                            ("image", "Image"),
                            ("video", "Video"),
                            ("audio", "Audio"),
                            ("document", "Document"),
                            ("sticker", "Sticker"),
                            ("location", "Location"),
                            ("contact", "Contact card"),
                            ("reaction", "Reaction"),
                            ("call", "Phone call"),
                            ("unknown", "Unsupported message"),
                        ],
                        default="text",
                        max_length=12,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("details", models.JSONField(default=dict)),
                ("refers_to", models.CharField(blank=True, max_length=160)),
                ("trace_id", models.CharField(default=common.logs.current_trace, max_length=16)),
                ("written_at", models.DateTimeField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("edited_at", models.DateTimeField(null=True)),
                ("deleted_at", models.DateTimeField(null=True)),
                ("is_private", models.BooleanField(default=False)),
                ("awaits_turn", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("received", "Received"),
                            ("queued", "Queued"),
                            ("in_flight", "Sending"),
                            ("unknown", "Checking whether it went"),
                            ("sent", "Sent"),
                            ("delivered", "Delivered"),
                            ("read", "Read"),
                            ("played", "Played"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=12,
                    ),
                ),
                ("client_message_id", models.CharField(blank=True, max_length=128)),
                ("content_digest", models.CharField(blank=True, max_length=64)),
                ("error_code", models.CharField(blank=True, max_length=32)),
                ("error", models.CharField(blank=True, max_length=300)),
                (
                    "lane",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Urgent"), (1, "Live"), (2, "Reminder"), (3, "Bulk")], default=1
                    ),
                ),
                ("is_confirmation", models.BooleanField(default=False)),
                ("ignores_quiet_hours", models.BooleanField(default=False)),
                ("typing_ms", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(null=True)),
                ("expires_at", models.DateTimeField(null=True)),
                ("withdrawn", models.BooleanField(default=False)),
                ("sent_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name": "message",
                "verbose_name_plural": "messages",
                "indexes": [
                    models.Index(fields=["chat", "id"], name="message_history"),
                    models.Index(
                        condition=models.Q(("origin", "history")), fields=["chat", "written_at"], name="synced_history"
                    ),
                    models.Index(
                        condition=models.Q(("awaits_turn", True)), fields=["chat", "id"], name="message_awaiting"
                    ),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["lane", "due_at"], name="message_due"
                    ),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["instance", "lane", "id", "due_at"],
                        name="queue_of_number",
                    ),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["chat", "due_at"], name="queue_of_chat"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("instance", "provider_id"), name="one_copy_per_message"),
                    models.UniqueConstraint(
                        condition=models.Q(("client_message_id", ""), _negated=True),
                        fields=("instance", "client_message_id"),
                        name="one_message_per_client_id",
                    ),
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ConsentChange",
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
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consent_changes",
                        to="channels_app.contact",
                    ),
                ),
                ("granted", models.BooleanField(verbose_name="accepts messages")),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("message", "The contact's message"),
                            ("staff", "Staff"),
                            ("api", "API"),
                            ("carrier", "The SMS provider"),
                        ],
                        max_length=12,
                        verbose_name="source",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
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
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
            ],
            options={
                "verbose_name": "change of consent",
                "verbose_name_plural": "changes of consent",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Media",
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="media", to="channels_app.message"
                    ),
                ),
                ("mime", models.CharField(blank=True, max_length=100)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("file_name", models.CharField(blank=True, max_length=200)),
                ("seconds", models.PositiveIntegerField(default=0)),
                ("ptt", models.BooleanField(default=False)),
                ("locator", common.fields.EncryptedField(blank=True)),
                ("file", models.FileField(blank=True, upload_to=channels_app.models.media.private_path)),
                ("due_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("problem", models.CharField(blank=True, max_length=300)),
                ("preview", models.FileField(blank=True, upload_to=channels_app.models.media.private_path)),
                ("excerpt", models.TextField(blank=True)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="media_due")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="StaffPhone",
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
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="phone", to="tenants.membership"
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="channels_app.contact",
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=24)),
                ("code_expires_at", models.DateTimeField(null=True)),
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
            name="Template",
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
                        related_name="templates",
                        to="channels_app.instance",
                        verbose_name="number",
                    ),
                ),
                ("purpose", models.CharField(max_length=16, verbose_name="message")),
                (
                    "name",
                    models.CharField(
                        help_text="Its name at Meta, or its ID at WTS Chat. It must be approved there first.",
                        max_length=512,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9_-]+\\Z", "Use letters, digits, hyphens and underscores only."
                            )
                        ],
                        verbose_name="template",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        default="pt_BR",
                        help_text="As approved, such as pt_BR or en_US.",
                        max_length=8,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[a-z]{2,3}(_[A-Z]{2})?\\Z", "Use a code such as pt_BR, en or en_US."
                            )
                        ],
                        verbose_name="language code",
                    ),
                ),
                ("parameters", models.JSONField(blank=True, default=list, verbose_name="parameters")),
                (
                    "buttons",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="How many it has. They stand for the message's options in order: in a reminder, confirm, change the time, cannot come.",
                        validators=[django.core.validators.MaxValueValidator(10)],
                        verbose_name="quick-reply buttons",
                    ),
                ),
            ],
            options={
                "verbose_name": "WhatsApp template",
                "verbose_name_plural": "WhatsApp templates",
                "ordering": ["instance", "purpose", "language"],
                "constraints": [
                    models.UniqueConstraint(fields=("instance", "purpose", "language"), name="one_template_per_use")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
    ]
