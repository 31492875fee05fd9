import uuid

import django.core.validators
import django.db.models.deletion
import django.db.models.manager
from django.conf import settings
from django.db import migrations, models

import common.fields
import scheduling.models.imports


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("channels_app", "0001_initial"),
        ("tenants", "0001_initial"),
        ("tenants", "__first__"),
    ]

    operations = [
        migrations.CreateModel(
            name="Location",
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
                ("name", models.CharField(max_length=120, verbose_name="name")),
                ("address", models.CharField(blank=True, max_length=300, verbose_name="address")),
            ],
            options={
                "verbose_name": "location",
                "verbose_name_plural": "locations",
                "ordering": ["id"],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Resource",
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
                ("name", models.CharField(max_length=120, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[("room", "Room"), ("equipment", "Equipment")],
                        default="room",
                        max_length=12,
                        verbose_name="kind",
                    ),
                ),
                (
                    "location",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means that it serves every location.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="scheduling.location",
                        verbose_name="location",
                    ),
                ),
                (
                    "cleaning_minutes",
                    models.PositiveSmallIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(240),
                        ],
                        verbose_name="cleaning time after each visit (minutes)",
                    ),
                ),
                ("active", models.BooleanField(default=True, verbose_name="in use")),
            ],
            options={
                "verbose_name": "room or equipment",
                "verbose_name_plural": "rooms and equipment",
                "ordering": ["id"],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Service",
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
                ("name", models.CharField(max_length=120, verbose_name="name")),
                (
                    "duration_minutes",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="duration (minutes)",
                    ),
                ),
                (
                    "step_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Empty means one visit straight after another.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="offer a time every (minutes)",
                    ),
                ),
                (
                    "first_visit_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="For a patient who has never been to the clinic. Empty means the usual duration.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="duration of a first visit (minutes)",
                    ),
                ),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price",
                    ),
                ),
                (
                    "deposit",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="A private patient's time is held until this much is paid.",
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="deposit",
                    ),
                ),
                (
                    "is_return",
                    models.BooleanField(
                        default=False,
                        help_text="Free soon after a visit with the same professional.",
                        verbose_name="it is a return visit",
                    ),
                ),
                (
                    "is_remote",
                    models.BooleanField(
                        default=False,
                        help_text="A patient in another time zone is told both times.",
                        verbose_name="it is remote",
                    ),
                ),
                ("is_weekly", models.BooleanField(default=False, verbose_name="patients may book it weekly")),
                (
                    "preparation",
                    models.TextField(
                        blank=True,
                        help_text="Sent exactly as written, at booking and with the first reminder.",
                        max_length=1500,
                        verbose_name="preparation",
                    ),
                ),
                (
                    "preparation_hours",
                    models.PositiveSmallIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="time needed to prepare (hours)",
                    ),
                ),
                ("what_to_bring", models.CharField(blank=True, max_length=300, verbose_name="what to bring")),
                (
                    "intake",
                    models.TextField(
                        blank=True,
                        help_text="One on each line.",
                        max_length=1000,
                        verbose_name="questions to ask when booking",
                    ),
                ),
                (
                    "recall_months",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="invite the patient back after (months)",
                    ),
                ),
                ("external_id", models.CharField(blank=True, max_length=128, verbose_name="id in another system")),
                ("active", models.BooleanField(default=True, verbose_name="can be booked")),
                (
                    "resources",
                    models.ManyToManyField(
                        blank=True,
                        help_text="A visit takes one of the rooms ticked here, and one of the pieces of equipment.",
                        related_name="+",
                        to="scheduling.resource",
                        verbose_name="rooms and equipment",
                    ),
                ),
            ],
            options={
                "verbose_name": "service",
                "verbose_name_plural": "services",
                "ordering": ["id"],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Professional",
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
                ("name", models.CharField(max_length=120, verbose_name="name")),
                ("external_id", models.CharField(blank=True, max_length=128, verbose_name="id in another system")),
                ("active", models.BooleanField(default=True, verbose_name="can be booked")),
                (
                    "services",
                    models.ManyToManyField(
                        blank=True, related_name="professionals", to="scheduling.service", verbose_name="services"
                    ),
                ),
            ],
            options={
                "verbose_name": "professional",
                "verbose_name_plural": "professionals",
                "ordering": ["id"],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="WorkingHours",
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
                (
                    "professional",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="hours", to="scheduling.professional"
                    ),
                ),
                (
                    "location",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="scheduling.location",
                        verbose_name="location",
                    ),
                ),
                (
                    "payer",
                    models.CharField(
                        choices=[("any", "Anyone"), ("private", "Private only"), ("plan", "Health plans only")],
                        default="any",
                        max_length=8,
                        verbose_name="who is seen",
                    ),
                ),
                (
                    "capacity",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200),
                        ],
                        verbose_name="places, in order of arrival",
                    ),
                ),
            ],
            options={
                "verbose_name": "working hours",
                "verbose_name_plural": "working hours",
                "ordering": ["weekday", "start"],
                "abstract": False,
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="TimeOff",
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
                    "professional",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="time_off",
                        to="scheduling.professional",
                        verbose_name="professional",
                    ),
                ),
                ("starts_at", models.DateTimeField(verbose_name="from")),
                ("ends_at", models.DateTimeField(verbose_name="until")),
                (
                    "reason",
                    models.CharField(
                        blank=True, help_text="Patients never see it.", max_length=200, verbose_name="reason"
                    ),
                ),
            ],
            options={
                "verbose_name": "absence",
                "verbose_name_plural": "time off",
                "indexes": [models.Index(fields=["professional", "ends_at"], name="scheduling__profess_88df1d_idx")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="HealthPlan",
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
                ("name", models.CharField(max_length=120, verbose_name="name")),
                ("active", models.BooleanField(default=True, verbose_name="accepted")),
            ],
            options={
                "verbose_name": "health plan",
                "verbose_name_plural": "health plans",
                "ordering": ["name", "id"],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Rate",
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
                    "professional",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rates",
                        to="scheduling.professional",
                        verbose_name="professional",
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means all of this professional's services.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.service",
                        verbose_name="service",
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means the private price.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rates",
                        to="scheduling.healthplan",
                        verbose_name="health plan",
                    ),
                ),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="What the patient pays. With a health plan it may be empty.",
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price",
                    ),
                ),
            ],
            options={
                "verbose_name": "plan or price",
                "verbose_name_plural": "plans and prices",
                "ordering": ["id"],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Patient",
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
                ("name", models.CharField(max_length=120, verbose_name="full name")),
                ("folded_name", common.fields.FoldedNameField(default="", editable=False)),
                (
                    "contact",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="patients",
                        to="channels_app.contact",
                        verbose_name="contact",
                    ),
                ),
                ("birth_date", models.DateField(blank=True, null=True, verbose_name="birth date")),
                (
                    "health_plan",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scheduling.healthplan",
                        verbose_name="health plan",
                    ),
                ),
                (
                    "seen_before",
                    models.BooleanField(
                        default=False,
                        help_text="Even if no visit is on record here.",
                        verbose_name="has been here before",
                    ),
                ),
                ("external_id", models.CharField(blank=True, max_length=128, verbose_name="id in another system")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="changed")),
            ],
            options={
                "verbose_name": "patient",
                "verbose_name_plural": "patients",
                "indexes": [
                    models.Index(fields=["clinic", "updated_at"], name="scheduling__clinic__a99255_idx"),
                    models.Index(fields=["clinic", "external_id"], name="scheduling__clinic__434324_idx"),
                    models.Index(fields=["clinic", "name"], name="scheduling__clinic__12e7f6_idx"),
                    models.Index(fields=["clinic", "folded_name"], name="scheduling__clinic__5a7733_idx"),
                    models.Index(fields=["clinic", "birth_date"], name="scheduling__clinic__8cad4a_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("external_id", ""), _negated=True),
                        fields=("clinic", "external_id"),
                        name="patient_external_id",
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="EarlierPhone",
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
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_phones",
                        to="scheduling.patient",
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_holders",
                        to="channels_app.contact",
                    ),
                ),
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
            name="Series",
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
            name="Appointment",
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
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="appointments",
                        to="scheduling.patient",
                        verbose_name="patient",
                    ),
                ),
                (
                    "professional",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="appointments",
                        to="scheduling.professional",
                        verbose_name="professional",
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="scheduling.service",
                        verbose_name="service",
                    ),
                ),
                ("starts_at", models.DateTimeField(verbose_name="starts")),
                ("ends_at", models.DateTimeField(verbose_name="ends")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("awaiting_deposit", "Awaiting deposit"),
                            ("booked", "Booked"),
                            ("confirmed", "Confirmed"),
                            ("arrived", "Arrived"),
                            ("displaced", "Needs a new time"),
                            ("completed", "Completed"),
                            ("no_show", "No-show"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="booked",
                        max_length=16,
                        verbose_name="status",
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("assistant", "Assistant"),
                            ("phone", "Assistant, by phone"),
                            ("staff", "Staff"),
                            ("api", "API"),
                            ("waitlist", "Waitlist"),
                            ("clinic", "The clinic's own decision"),
                            ("import", "Spreadsheet"),
                        ],
                        max_length=12,
                        verbose_name="booked by",
                    ),
                ),
                (
                    "cancelled_by",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("assistant", "Assistant"),
                            ("phone", "Assistant, by phone"),
                            ("staff", "Staff"),
                            ("api", "API"),
                            ("waitlist", "Waitlist"),
                            ("clinic", "The clinic's own decision"),
                            ("import", "Spreadsheet"),
                        ],
                        max_length=12,
                        verbose_name="cancelled by",
                    ),
                ),
                ("confirmed_at", models.DateTimeField(null=True)),
                ("cancelled_late", models.BooleanField(default=False, verbose_name="cancelled late")),
                (
                    "location",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="scheduling.location",
                        verbose_name="location",
                    ),
                ),
                (
                    "health_plan",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="scheduling.healthplan",
                        verbose_name="health plan",
                    ),
                ),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price",
                    ),
                ),
                (
                    "deposit",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="deposit",
                    ),
                ),
                ("deposit_paid_at", models.DateTimeField(blank=True, null=True, verbose_name="deposit paid")),
                ("is_first_visit", models.BooleanField(default=False, verbose_name="first visit")),
                ("in_arrival_order", models.BooleanField(default=False, verbose_name="in order of arrival")),
                (
                    "series",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="appointments",
                        to="scheduling.series",
                    ),
                ),
                ("notes", models.TextField(blank=True, max_length=4000, verbose_name="notes")),
                (
                    "overbooking_reason",
                    models.CharField(
                        blank=True,
                        help_text="With a reason, the visit is fitted in even if the time is taken or outside the hours.",
                        max_length=200,
                        verbose_name="reason to overbook",
                    ),
                ),
                (
                    "overbooked_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="overbooked by",
                    ),
                ),
                (
                    "displaced_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="displaced",
                        to="scheduling.timeoff",
                    ),
                ),
                ("due_at", models.DateTimeField(null=True)),
                ("remote_id", models.CharField(blank=True, max_length=128, verbose_name="id in the outside agenda")),
                ("external_id", models.CharField(blank=True, max_length=128, verbose_name="id in another system")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="changed")),
            ],
            options={
                "verbose_name": "appointment",
                "verbose_name_plural": "appointments",
                "indexes": [
                    models.Index(fields=["clinic", "updated_at"], name="scheduling__clinic__a8abca_idx"),
                    models.Index(fields=["clinic", "external_id", "starts_at"], name="scheduling__clinic__946005_idx"),
                    models.Index(fields=["clinic", "remote_id", "starts_at"], name="scheduling__clinic__40c2fe_idx"),
                    models.Index(fields=["clinic", "status", "starts_at"], name="scheduling__clinic__2a27e5_idx"),
                    models.Index(
                        condition=models.Q(("series__isnull", False)), fields=["series"], name="appointment_of_series"
                    ),
                    models.Index(
                        condition=models.Q(("displaced_by__isnull", False)),
                        fields=["displaced_by"],
                        name="appointment_displaced_by",
                    ),
                    models.Index(fields=["clinic", "starts_at"], name="scheduling__clinic__54e009_idx"),
                    models.Index(fields=["clinic", "created_at"], name="scheduling__clinic__fe864d_idx"),
                    models.Index(fields=["professional", "starts_at"], name="scheduling__profess_150d0c_idx"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="appointment_due"
                    ),
                    models.Index(
                        condition=models.Q(("status", "displaced")), fields=["clinic", "starts_at"], name="displaced"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("external_id", ""), _negated=True),
                        fields=("clinic", "external_id"),
                        name="appointment_external_id",
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="AlertRecipient",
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
                ("name", models.CharField(max_length=120, verbose_name="name")),
                (
                    "channel",
                    models.CharField(
                        choices=[("whatsapp", "WhatsApp"), ("sms", "SMS"), ("email", "E-mail")],
                        default="whatsapp",
                        max_length=8,
                        verbose_name="sent by",
                    ),
                ),
                ("address", models.CharField(max_length=254, verbose_name="phone or e-mail")),
                (
                    "professional",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means every booking.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.professional",
                        verbose_name="only the visits of",
                    ),
                ),
            ],
            options={
                "verbose_name": "booking alert",
                "verbose_name_plural": "booking alerts",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="BookingAlert",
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
                    "recipient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="scheduling.alertrecipient"
                    ),
                ),
                (
                    "appointment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="scheduling.appointment"
                    ),
                ),
                ("due_at", models.DateTimeField(db_index=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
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
            name="GoogleAccount",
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
                    "state",
                    models.CharField(
                        choices=[
                            ("disconnected", "Not connected"),
                            ("connected", "Connected to Google"),
                            ("revoked", "Google withdrew the access"),
                        ],
                        default="disconnected",
                        max_length=12,
                    ),
                ),
                ("email", models.CharField(blank=True, max_length=320)),
                ("connected_at", models.DateTimeField(null=True)),
                ("refresh_token", common.fields.EncryptedField(blank=True)),
                ("access_token", common.fields.EncryptedField(blank=True)),
                ("access_expires_at", models.DateTimeField(null=True)),
                ("busy_until", models.DateTimeField(null=True)),
                ("full_names", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "Google account",
                "verbose_name_plural": "Google accounts",
                "constraints": [models.UniqueConstraint(fields=("clinic",), name="one_google_account")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="LinkedCalendar",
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
                    "professional",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="calendars",
                        to="scheduling.professional",
                    ),
                ),
                ("google_id", models.CharField(max_length=320)),
                ("name", models.CharField(max_length=200)),
                ("gets_appointments", models.BooleanField(default=False)),
                ("sync_token", models.TextField(blank=True)),
                ("synced_at", models.DateTimeField(null=True)),
                ("synced_until", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("problem", models.CharField(blank=True, max_length=16)),
            ],
            options={
                "ordering": ["id"],
                "indexes": [models.Index(fields=["due_at"], name="calendar_due")],
                "constraints": [
                    models.UniqueConstraint(fields=("professional", "google_id"), name="calendar_linked_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("gets_appointments", True)),
                        fields=("professional",),
                        name="one_appointment_calendar",
                    ),
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="BusyTime",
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
                    "calendar",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="busy_times",
                        to="scheduling.linkedcalendar",
                    ),
                ),
                ("event_id", models.TextField(blank=True)),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
            ],
            options={
                "indexes": [models.Index(fields=["calendar", "ends_at"], name="scheduling__calenda_bc2d39_idx")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="MirroredEvent",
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
                    "appointment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="mirrored_events",
                        to="scheduling.appointment",
                    ),
                ),
                ("calendar_id", models.CharField(max_length=320)),
                ("event_id", models.CharField(max_length=64)),
                ("starts_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                ("wording_digest", models.CharField(blank=True, max_length=64)),
                (
                    "change",
                    models.CharField(blank=True, choices=[("moved", "Moved"), ("deleted", "Deleted")], max_length=8),
                ),
                ("moved_to", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("problem", models.CharField(blank=True, max_length=16)),
            ],
            options={
                "verbose_name": "change made in Google",
                "verbose_name_plural": "changes made in Google",
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="mirrored_event_due"
                    ),
                    models.Index(fields=["clinic", "calendar_id"], name="scheduling__clinic__df4018_idx"),
                ],
                "constraints": [models.UniqueConstraint(fields=("appointment", "calendar_id"), name="mirrored_once")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="CalendarFeed",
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
                    "professional",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="feed", to="scheduling.professional"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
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
            name="ProfessionalCalendars",
            fields=[],
            options={
                "verbose_name": "calendars",
                "verbose_name_plural": "calendars",
                "proxy": True,
            },
            bases=("scheduling.professional",),
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Connector",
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
                    "enabled",
                    models.BooleanField(
                        default=False,
                        help_text="Free times then come from that system, and each booking is made there first.",
                        verbose_name="the agenda lives in another system",
                    ),
                ),
                ("url", models.CharField(blank=True, max_length=2048, verbose_name="address")),
                ("secret", common.fields.EncryptedField(editable=False)),
            ],
            options={
                "verbose_name": "outside agenda",
                "verbose_name_plural": "outside agenda",
                "constraints": [models.UniqueConstraint(fields=("clinic",), name="one_connector_per_clinic")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="RemoteWrite",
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
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("summary", models.CharField(max_length=400)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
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
            name="MessageText",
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
                            ("booked", "Confirmation"),
                            ("moved", "Notice of the new time"),
                            ("cancelled", "Notice of a cancellation"),
                            ("called_off", "Confirmation of a cancellation by phone"),
                            ("first_reminder", "First reminder"),
                            ("last_reminder", "Last reminder"),
                            ("deposit", "Request for the deposit"),
                            ("deposit_lapsed", "The deposit was not paid"),
                            ("displaced", "The visit needs a new time"),
                            ("running_late", "The professional is running late"),
                            ("rebooking", "After a no-show"),
                            ("recall", "Invitation to come back"),
                            ("waitlist", "Offer to the waitlist"),
                            ("text_back", "After a missed or dropped call"),
                            ("follow_up", "Follow-up of an unfinished booking"),
                        ],
                        max_length=16,
                        verbose_name="message",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("pt-br", "Português"), ("en", "English")], max_length=8, verbose_name="language"
                    ),
                ),
                ("text", models.TextField(max_length=1000, verbose_name="text")),
            ],
            options={
                "verbose_name": "message text",
                "verbose_name_plural": "message texts",
                "constraints": [
                    models.UniqueConstraint(fields=("clinic", "kind", "language"), name="one_text_per_notice")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Reminder",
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
                    "appointment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reminders",
                        to="scheduling.appointment",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("booked", "Confirmation"),
                            ("moved", "Notice of the new time"),
                            ("cancelled", "Notice of a cancellation"),
                            ("called_off", "Confirmation of a cancellation by phone"),
                            ("first_reminder", "First reminder"),
                            ("last_reminder", "Last reminder"),
                            ("deposit", "Request for the deposit"),
                            ("deposit_lapsed", "The deposit was not paid"),
                            ("displaced", "The visit needs a new time"),
                            ("running_late", "The professional is running late"),
                            ("rebooking", "After a no-show"),
                            ("recall", "Invitation to come back"),
                            ("waitlist", "Offer to the waitlist"),
                            ("text_back", "After a missed or dropped call"),
                            ("follow_up", "Follow-up of an unfinished booking"),
                        ],
                        max_length=16,
                        verbose_name="message",
                    ),
                ),
                ("visit_starts_at", models.DateTimeField()),
                ("minutes_late", models.PositiveSmallIntegerField(default=0)),
                ("planned_for", models.DateTimeField(verbose_name="planned for")),
                ("due_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("queued", "Queued"),
                            ("visit_changed", "Skipped: the visit changed"),
                            ("too_late", "Skipped: too late"),
                            ("quiet_hours", "Skipped: quiet hours"),
                            ("opted_out", "Skipped: the patient opted out"),
                            ("unreachable", "Skipped: no way to reach the patient"),
                        ],
                        default="waiting",
                        max_length=16,
                        verbose_name="outcome",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reminders",
                        to="channels_app.message",
                    ),
                ),
                (
                    "pix_message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="channels_app.message",
                    ),
                ),
            ],
            options={
                "verbose_name": "reminder",
                "verbose_name_plural": "reminders",
                "ordering": ["planned_for", "id"],
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="reminder_due"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["clinic", "due_at"],
                        name="clinic_reminders",
                    ),
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="FollowUp",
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
                        related_name="follow_ups",
                        to="channels_app.contact",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("booked", "Confirmation"),
                            ("moved", "Notice of the new time"),
                            ("cancelled", "Notice of a cancellation"),
                            ("called_off", "Confirmation of a cancellation by phone"),
                            ("first_reminder", "First reminder"),
                            ("last_reminder", "Last reminder"),
                            ("deposit", "Request for the deposit"),
                            ("deposit_lapsed", "The deposit was not paid"),
                            ("displaced", "The visit needs a new time"),
                            ("running_late", "The professional is running late"),
                            ("rebooking", "After a no-show"),
                            ("recall", "Invitation to come back"),
                            ("waitlist", "Offer to the waitlist"),
                            ("text_back", "After a missed or dropped call"),
                            ("follow_up", "Follow-up of an unfinished booking"),
                        ],
                        default="follow_up",
                        max_length=16,
                    ),
                ),
                ("patient_name", models.CharField(max_length=120)),
                ("resume", models.JSONField()),
                ("due_at", models.DateTimeField(null=True)),
                ("queued_at", models.DateTimeField(null=True)),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="channels_app.message",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="follow_up_due")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Import",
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
                ("name", models.CharField(max_length=120, verbose_name="file")),
                ("file", models.FileField(blank=True, upload_to=scheduling.models.imports.private_path)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
                ("language", models.CharField(default="en", max_length=8)),
                (
                    "date_order",
                    models.CharField(
                        blank=True,
                        choices=[("day-first", "Day/month/year"), ("month-first", "Month/day/year")],
                        max_length=12,
                    ),
                ),
                (
                    "reminds",
                    models.BooleanField(default=False, verbose_name="send the usual reminders before future visits"),
                ),
                (
                    "overbooks",
                    models.BooleanField(
                        default=False,
                        verbose_name="fit in future visits even if the time is taken or outside the hours",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Checking the file"),
                            ("ready", "Waiting for your go-ahead"),
                            ("importing", "Importing"),
                            ("done", "Imported"),
                            ("failed", "Could not be imported"),
                        ],
                        default="checking",
                        max_length=12,
                        verbose_name="status",
                    ),
                ),
                ("total", models.PositiveIntegerField(default=0, verbose_name="rows")),
                ("added", models.PositiveIntegerField(default=0, verbose_name="new")),
                ("known", models.PositiveIntegerField(default=0, verbose_name="already on file")),
                ("refused", models.PositiveIntegerField(default=0, verbose_name="with problems")),
                ("sample", models.JSONField(default=list)),
                ("left_out", models.TextField(blank=True)),
                ("failure", models.TextField(blank=True)),
                ("asks_date_order", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
            ],
            options={
                "verbose_name": "import",
                "verbose_name_plural": "imports",
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="import_due")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ImportProblem",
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
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="problems", to="scheduling.import"
                    ),
                ),
                ("sheet", models.CharField(blank=True, max_length=40)),
                ("line", models.PositiveIntegerField()),
                ("name", models.CharField(blank=True, max_length=120)),
                ("text", models.TextField()),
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
            name="Policy",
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
                    "notice_minutes",
                    models.PositiveIntegerField(
                        default=120,
                        help_text="Applies to patients who book for themselves.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(43200),
                        ],
                        verbose_name="minimum notice (minutes)",
                    ),
                ),
                (
                    "horizon_days",
                    models.PositiveIntegerField(
                        default=90,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(730),
                        ],
                        verbose_name="booking horizon (days)",
                    ),
                ),
                (
                    "hold_minutes",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="hold a time while the patient decides (minutes)",
                    ),
                ),
                (
                    "waitlist_minutes",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="hold a time offered to the waitlist (minutes)",
                    ),
                ),
                (
                    "free_return_days",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(365),
                        ],
                        verbose_name="a return visit is free within (days)",
                    ),
                ),
                (
                    "series_weeks",
                    models.PositiveSmallIntegerField(
                        default=12,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(52),
                        ],
                        verbose_name="a patient's weekly series lasts (weeks)",
                    ),
                ),
                (
                    "late_change_hours",
                    models.PositiveSmallIntegerField(
                        default=24,
                        help_text="A late cancellation is marked as such. Charging for it is up to you.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="a change is late within (hours)",
                    ),
                ),
                (
                    "late_change_text",
                    models.CharField(
                        blank=True,
                        help_text="Such as your fee, if there is one.",
                        max_length=500,
                        verbose_name="what to say of late changes",
                    ),
                ),
                (
                    "tolerance_minutes",
                    models.PositiveSmallIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(240),
                        ],
                        verbose_name="tolerance for a late patient (minutes)",
                    ),
                ),
                (
                    "closes_on_holidays",
                    models.BooleanField(default=True, verbose_name="closed on national and state holidays"),
                ),
                (
                    "closes_on_optional_holidays",
                    models.BooleanField(
                        default=False,
                        help_text="In Brazil: Carnaval, Corpus Christi and the like.",
                        verbose_name="closed on optional holidays",
                    ),
                ),
                (
                    "state",
                    models.CharField(blank=True, help_text="For its holidays.", max_length=40, verbose_name="state"),
                ),
                (
                    "first_reminder_hours",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=24,
                        help_text="Empty turns it off.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(336),
                        ],
                        verbose_name="first reminder (hours before)",
                    ),
                ),
                (
                    "last_reminder_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=60,
                        help_text="Empty turns it off.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(10),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="last reminder (minutes before)",
                    ),
                ),
                (
                    "last_reminder_in_quiet_hours",
                    models.BooleanField(default=False, verbose_name="send the last reminder even in quiet hours"),
                ),
                (
                    "follows_up",
                    models.BooleanField(default=True, verbose_name="follow up someone who did not finish booking"),
                ),
                (
                    "rebooks_no_shows",
                    models.BooleanField(default=False, verbose_name="offer a new time after a no-show"),
                ),
                (
                    "deposit_minutes",
                    models.PositiveSmallIntegerField(
                        default=120,
                        help_text="Counted while the front desk is open, so that you can mark a payment in time.",
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="time to pay (working minutes)",
                    ),
                ),
                (
                    "payment_link",
                    models.CharField(
                        blank=True,
                        max_length=500,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="payment link",
                    ),
                ),
                ("pix_key", models.CharField(blank=True, max_length=77, verbose_name="Pix key")),
                ("pix_city", models.CharField(blank=True, max_length=60, verbose_name="city of the Pix account")),
            ],
            options={
                "verbose_name": "booking rules",
                "verbose_name_plural": "booking rules",
                "constraints": [models.UniqueConstraint(fields=("clinic",), name="one_policy_per_clinic")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Holiday",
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
                ("name", models.CharField(max_length=120, verbose_name="name")),
                ("day", models.DateField(verbose_name="day")),
                (
                    "location",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means every location.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.location",
                        verbose_name="location",
                    ),
                ),
                (
                    "is_closed",
                    models.BooleanField(
                        default=True,
                        help_text="Turn it off to open on a national or state holiday.",
                        verbose_name="closed",
                    ),
                ),
            ],
            options={
                "verbose_name": "holiday",
                "verbose_name_plural": "holidays",
                "indexes": [models.Index(fields=["clinic", "day"], name="scheduling__clinic__577550_idx")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="WaitlistEntry",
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
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.patient",
                        verbose_name="patient",
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.service",
                        verbose_name="service",
                    ),
                ),
                (
                    "professional",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means anyone.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.professional",
                        verbose_name="professional",
                    ),
                ),
                (
                    "health_plan",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means a private visit.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.healthplan",
                        verbose_name="health plan",
                    ),
                ),
                (
                    "appointment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.appointment",
                        verbose_name="visit to move",
                    ),
                ),
                ("weekdays", models.JSONField(blank=True, default=list, verbose_name="days of the week")),
                ("earliest", models.TimeField(blank=True, null=True, verbose_name="not before")),
                ("latest", models.TimeField(blank=True, null=True, verbose_name="not after")),
                ("first_day", models.DateField(blank=True, null=True, verbose_name="from")),
                ("last_day", models.DateField(blank=True, null=True, verbose_name="until")),
                (
                    "status",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("served", "Got a time"), ("left", "Left the list")],
                        default="waiting",
                        max_length=8,
                        verbose_name="status",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="since")),
            ],
            options={
                "verbose_name": "place on the waitlist",
                "verbose_name_plural": "waitlist",
                "indexes": [models.Index(fields=["clinic", "status", "id"], name="scheduling__clinic__d06933_idx")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="FreedTime",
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
                    "professional",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="scheduling.professional"
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                (
                    "given_up_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scheduling.patient",
                    ),
                ),
                ("due_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="freed_time_due"
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="WaitlistOffer",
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
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="offers",
                        to="scheduling.waitlistentry",
                    ),
                ),
                (
                    "freed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="offers", to="scheduling.freedtime"
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("open", "Waiting for an answer"),
                            ("taken", "Taken"),
                            ("declined", "Declined"),
                            ("lapsed", "No answer in time"),
                        ],
                        default="open",
                        max_length=8,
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
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("entry", "freed"), name="one_offer_per_freed_time")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Reservation",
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
                ("resource", models.CharField(max_length=40)),
                ("seat", models.PositiveSmallIntegerField(default=0, null=True)),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                (
                    "professional",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="scheduling.professional"
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scheduling.resource",
                    ),
                ),
                (
                    "appointment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reservations",
                        to="scheduling.appointment",
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="scheduling.waitlistoffer",
                    ),
                ),
                (
                    "held_for",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="channels_app.contact",
                    ),
                ),
                ("held_until", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["resource", "ends_at"], name="scheduling__resourc_009907_idx"),
                    models.Index(
                        condition=models.Q(("held_for__isnull", False)), fields=["held_for"], name="hold_of_contact"
                    ),
                    models.Index(condition=models.Q(("offer__isnull", False)), fields=["offer"], name="hold_of_offer"),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("ends_at__gt", models.F("starts_at"))), name="reservation_has_length"
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
    ]
