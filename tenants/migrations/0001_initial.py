import datetime
import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import common.fields
import tenants.models.clinic


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [
        migrations.CreateModel(
            name="Clinic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=120, verbose_name="name")),
                (
                    "timezone",
                    models.CharField(
                        choices=tenants.models.clinic.timezone_choices,
                        default="America/Sao_Paulo",
                        max_length=64,
                        verbose_name="time zone",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("pt-br", "Português"), ("en", "English")],
                        default="pt-br",
                        max_length=8,
                        verbose_name="language",
                    ),
                ),
                (
                    "country",
                    models.CharField(
                        choices=tenants.models.clinic.country_choices,
                        default="BR",
                        help_text="Sets the currency, and the country of phone numbers typed without a country code.",
                        max_length=2,
                        verbose_name="country",
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=300, verbose_name="address")),
                (
                    "prices",
                    models.TextField(
                        blank=True,
                        help_text="Ways to pay, health plans and anything else that the price of each service does not say.",
                        max_length=4000,
                        verbose_name="prices and payment",
                    ),
                ),
                (
                    "quiet_from",
                    models.TimeField(
                        default=datetime.time(21, 0),
                        help_text="No reminder goes out in quiet hours. Patients who write are still answered.",
                        verbose_name="quiet hours start",
                    ),
                ),
                (
                    "quiet_until",
                    models.TimeField(
                        default=datetime.time(8, 0),
                        help_text="The same time in both fields turns quiet hours off.",
                        verbose_name="quiet hours end",
                    ),
                ),
                (
                    "owner_phone",
                    models.CharField(
                        blank=True,
                        help_text="Gets notices. Empty means the clinic's own number.",
                        max_length=20,
                        verbose_name="owner's WhatsApp",
                    ),
                ),
                (
                    "owner_email",
                    models.EmailField(
                        blank=True,
                        help_text="Is told when a WhatsApp number disconnects, if the operator has set up e-mail.",
                        max_length=254,
                        verbose_name="owner's e-mail",
                    ),
                ),
                (
                    "alerts_by_sms",
                    models.BooleanField(
                        default=False,
                        help_text="It needs a Twilio number. While this is off, SMS carries only the alerts that WhatsApp cannot.",
                        verbose_name="send alerts by SMS",
                    ),
                ),
                (
                    "on_call_phone",
                    models.CharField(
                        blank=True,
                        help_text="Gets crisis alerts at any hour, and handoffs that nobody took. Empty means the owner.",
                        max_length=20,
                        verbose_name="WhatsApp of the person on call",
                    ),
                ),
                (
                    "escalate_after_minutes",
                    models.PositiveSmallIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="escalate a handoff after (working minutes)",
                    ),
                ),
                (
                    "crisis_text",
                    models.TextField(
                        blank=True,
                        help_text="Empty means our standard text, with your country's help lines.",
                        max_length=1500,
                        verbose_name="answer to someone in crisis",
                    ),
                ),
                (
                    "emergency_text",
                    models.TextField(
                        blank=True,
                        help_text="Empty means our standard text, with your country's help lines.",
                        max_length=1500,
                        verbose_name="answer to a medical emergency",
                    ),
                ),
                (
                    "model_allowance",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="Empty means no limit. It needs OPENAI_PRICES.",
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="monthly allowance on the operator's model (US$)",
                    ),
                ),
                (
                    "max_staff",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="Empty means no limit.", null=True, verbose_name="limit of staff accounts"
                    ),
                ),
                (
                    "max_professionals",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Empty means no limit.",
                        null=True,
                        verbose_name="limit of professionals who can be booked",
                    ),
                ),
                (
                    "suspended",
                    models.BooleanField(
                        default=False,
                        help_text="Only the answer to a crisis and its alert are sent. Messages still arrive, and staff can only read.",
                        verbose_name="suspend this clinic",
                    ),
                ),
                (
                    "suspension_note",
                    models.CharField(blank=True, max_length=300, verbose_name="what its staff are told meanwhile"),
                ),
                ("revision", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
            ],
            options={
                "verbose_name": "clinic",
                "verbose_name_plural": "clinics",
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Install",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "sending_suspended",
                    models.BooleanField(
                        default=False,
                        help_text="Messages are still received and shown. Queued ones wait, and new ones are refused.",
                        verbose_name="suspend all sending",
                    ),
                ),
                ("heartbeat_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "verbose_name": "operator settings",
                "verbose_name_plural": "operator settings",
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                ("given_password", models.CharField(blank=True, editable=False, max_length=128)),
                ("given_email", models.EmailField(blank=True, editable=False, max_length=254)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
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
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("receptionist", "Receptionist"),
                            ("professional", "Professional"),
                            ("read_only", "Read-only"),
                        ],
                        default="receptionist",
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                ("professional", models.PositiveBigIntegerField(blank=True, null=True, verbose_name="own agenda")),
            ],
            options={
                "verbose_name": "staff member",
                "verbose_name_plural": "staff",
                "constraints": [models.UniqueConstraint(fields=("clinic", "user"), name="one_membership_per_clinic")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiKey",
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
                    "only_instance",
                    models.PositiveBigIntegerField(blank=True, null=True, verbose_name="only for this number"),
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
                ("revoked_at", models.DateTimeField(blank=True, editable=False, null=True, verbose_name="revoked")),
            ],
            options={
                "verbose_name": "API key",
                "verbose_name_plural": "API keys",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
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
                ("email", models.EmailField(max_length=254, verbose_name="e-mail")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("receptionist", "Receptionist"),
                            ("professional", "Professional"),
                            ("read_only", "Read-only"),
                        ],
                        default="receptionist",
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                ("professional", models.PositiveBigIntegerField(blank=True, null=True, verbose_name="own agenda")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "invited_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="invited by",
                    ),
                ),
                ("expires_at", models.DateTimeField(verbose_name="valid until")),
            ],
            options={
                "verbose_name": "invitation",
                "verbose_name_plural": "invitations",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="SecondFactor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="second_factor",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("secret", common.fields.EncryptedField()),
                ("last_step", models.BigIntegerField(default=0)),
                ("recovery_digests", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="AttemptCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=160, unique=True)),
                ("count", models.IntegerField(default=0)),
                ("until", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="AttentionItem",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("crisis", "May be in crisis"),
                            ("emergency", "May have a medical emergency"),
                            ("handoff", "Asked for a person"),
                            ("waiting", "Wrote while the assistant was silent"),
                            ("no_responder", "Wrote to a number with no assistant"),
                            ("assistant_failed", "The assistant could not answer"),
                            ("loop_guard", "The assistant stopped after too many replies"),
                            ("auto_reply", "Sent what looks like an automatic reply"),
                            ("stale", "A message arrived too late for the assistant"),
                            ("attachment", "Sent something for staff to open"),
                            ("pairing", "Waiting for approval"),
                            ("send_failed", "A message was not delivered"),
                            ("confirmation_undelivered", "A confirmation was not delivered"),
                            ("call_patient", "Call the patient: the reminder could not go"),
                            ("needs_new_time", "Call the patient: the visit needs a new time"),
                            ("texted_cancel", "Call about the visit: texting CANCEL only stopped our messages"),
                            ("running_late", "Is running late"),
                            ("squeeze_in", "Asked to be fitted in"),
                            ("wrong_number", "The phone on file belongs to someone else"),
                            ("check_deposit", "May have sent the deposit's receipt"),
                            ("check_agenda", "Check this change in the other system's agenda"),
                            ("alert_failed", "A booking alert could not be sent"),
                            ("message_left", "Left a message by phone"),
                            ("urgent_call", "Phoned with something urgent"),
                            ("missed_call", "Call back: their call was missed or dropped"),
                            ("unreadable_call", "Vapi sent something that could not be read"),
                            ("budget_low", "Most of this month's budget for the AI model is spent"),
                            ("budget_spent", "The budget is spent, so the guided menu answers"),
                            ("no_number", "Reminders need a WhatsApp or SMS number"),
                            ("google_moved", "Moved in Google Calendar"),
                            ("google_deleted", "Deleted in Google Calendar"),
                            ("google_revoked", "Google Calendar is disconnected: connect it again"),
                            ("google_failing", "Google Calendar is out of step"),
                            ("webhook_failed", "Another system is not receiving its events"),
                            ("disconnected", "A number is disconnected"),
                            ("transfer_failed", "The conversation could not be transferred to the team"),
                            ("new_number", "Moved to another WhatsApp number"),
                        ],
                        max_length=32,
                        verbose_name="reason",
                    ),
                ),
                (
                    "subject_type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="contenttypes.contenttype"
                    ),
                ),
                ("subject_id", models.PositiveBigIntegerField()),
                ("about", models.CharField(max_length=200, verbose_name="about")),
                ("detail", models.TextField(blank=True, verbose_name="details")),
                ("urgent", models.BooleanField(default=False, verbose_name="urgent")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="since")),
                ("due_at", models.DateTimeField(editable=False, null=True)),
                ("alerted_at", models.DateTimeField(editable=False, null=True)),
                ("resolved_at", models.DateTimeField(blank=True, null=True, verbose_name="resolved")),
                (
                    "resolved_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="resolved by",
                    ),
                ),
            ],
            options={
                "verbose_name": "item that needs attention",
                "verbose_name_plural": "needs attention",
                "ordering": ["-urgent", "created_at"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="escalation_due"
                    ),
                    models.Index(fields=["clinic", "resolved_at"], name="tenants_att_clinic__e2fd8f_idx"),
                    models.Index(fields=["clinic", "created_at"], name="tenants_att_clinic__571257_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("resolved_at__isnull", True)),
                        fields=("clinic", "subject_type", "subject_id", "kind"),
                        name="one_open_item_per_subject",
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="IdempotentRequest",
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
                ("key", models.CharField(max_length=255)),
                ("fingerprint", models.CharField(max_length=64)),
                ("status", models.PositiveSmallIntegerField(default=0)),
                ("answer", common.fields.EncryptedField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("clinic", "key"), name="one_answer_per_key")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="OpeningHours",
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
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ],
                        verbose_name="weekday",
                    ),
                ),
                ("start", models.TimeField(verbose_name="from")),
                ("end", models.TimeField(verbose_name="until")),
            ],
            options={
                "verbose_name": "opening hours",
                "verbose_name_plural": "opening hours",
                "ordering": ["weekday", "start"],
                "abstract": False,
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="FaqEntry",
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
                ("question", models.CharField(max_length=200, verbose_name="question")),
                ("answer", models.TextField(max_length=2000, verbose_name="answer")),
            ],
            options={
                "verbose_name": "common question",
                "verbose_name_plural": "common questions",
                "ordering": ["id"],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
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
                ("url", models.CharField(max_length=2048, verbose_name="address")),
                ("events", models.JSONField(default=list, verbose_name="events")),
                ("secret", common.fields.EncryptedField(editable=False)),
                (
                    "enabled",
                    models.BooleanField(default=True, help_text="While it is off, events wait.", verbose_name="on"),
                ),
                ("only_instance", models.PositiveBigIntegerField(editable=False, null=True)),
                ("busy_until", models.DateTimeField(editable=False, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
            ],
            options={
                "verbose_name": "webhook",
                "verbose_name_plural": "webhooks",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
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
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="tenants.webhook",
                        verbose_name="webhook",
                    ),
                ),
                ("event_id", models.CharField(max_length=40)),
                ("event_type", models.CharField(max_length=40, verbose_name="event")),
                ("body", models.TextField()),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Waiting"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                        max_length=12,
                        verbose_name="status",
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0, verbose_name="attempts")),
                ("due_at", models.DateTimeField(null=True, verbose_name="next attempt")),
                ("gives_up_at", models.DateTimeField(null=True)),
                ("last_status_code", models.PositiveSmallIntegerField(null=True, verbose_name="last answer")),
                ("last_error", models.CharField(blank=True, max_length=200, verbose_name="last error")),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True, verbose_name="created")),
            ],
            options={
                "verbose_name": "event delivery",
                "verbose_name_plural": "event deliveries",
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="delivery_due"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["webhook", "due_at"],
                        name="webhook_queue",
                    ),
                    models.Index(fields=["clinic", "status", "id"], name="tenants_del_clinic__bacb45_idx"),
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
    ]
