import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import django.db.models.manager
from django.conf import settings
from django.db import migrations, models

import common.fields
import common.languages
from common.migration_batch import Batch


class Migration(migrations.Migration):
    replaces = [
        ("scheduling", "0004_restores"),
        ("scheduling", "0005_languages"),
        ("scheduling", "0007_deaths"),
        ("scheduling", "0008_notices_in_time"),
        ("scheduling", "0009_import_memory"),
        ("scheduling", "0010_erasure_and_leaving"),
        ("scheduling", "0011_catalog_imports"),
        ("scheduling", "0012_large_catalog"),
        ("scheduling", "0013_patient_record"),
        ("scheduling", "0014_rotas"),
        ("scheduling", "0015_imported_details"),
        ("scheduling", "0016_trips"),
        ("scheduling", "0017_removed_patients"),
        ("scheduling", "0018_arrival"),
        ("scheduling", "0019_reaching_out"),
        ("scheduling", "0020_patients_of_professional"),
        ("scheduling", "0021_booking_page"),
        ("scheduling", "0022_vendors"),
    ]

    dependencies = [
        ("channels_app", "0002_since_format_1"),
        ("scheduling", "0003_search_indexes"),
    ]

    operations = [
        Batch(
            [
                migrations.CreateModel(
                    name="BookingPage",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("translations", models.JSONField(default=dict, editable=False)),
                        (
                            "enabled",
                            models.BooleanField(
                                default=False,
                                help_text="Turning it off also stops the links to visits that patients already have.",
                                verbose_name="patients can book on the web",
                            ),
                        ),
                        (
                            "colour",
                            models.CharField(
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
                        (
                            "privacy_notice",
                            models.TextField(
                                blank=True,
                                help_text="Shown before a patient sends their details. It may hold a link. Empty means our short one.",
                                max_length=2000,
                                verbose_name="privacy notice",
                            ),
                        ),
                        (
                            "links_in_notices",
                            models.BooleanField(
                                default=True,
                                help_text="With it, the patient confirms, moves or cancels that one visit.",
                                verbose_name="put the visit's link in confirmations and reminders",
                            ),
                        ),
                        (
                            "whatsapp_phone",
                            models.CharField(
                                blank=True,
                                help_text="Empty means your first connected number. Fill it in to choose another, or if we ask.",
                                max_length=20,
                                verbose_name="WhatsApp number that gets the codes",
                            ),
                        ),
                        (
                            "texts_per_day",
                            models.PositiveSmallIntegerField(
                                default=50,
                                help_text="0 sends none.",
                                validators=[
                                    django.core.validators.MinValueValidator(0),
                                    django.core.validators.MaxValueValidator(1000),
                                ],
                                verbose_name="most codes by SMS in a day",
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
                    ],
                    options={
                        "verbose_name": "booking page",
                        "verbose_name_plural": "booking page",
                        "constraints": [
                            models.UniqueConstraint(fields=("clinic",), name="one_booking_page_per_clinic")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="Broadcast",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("day", models.DateField(blank=True, null=True, verbose_name="with a visit on")),
                        (
                            "months_away",
                            models.PositiveSmallIntegerField(
                                blank=True,
                                help_text="They have an earlier visit on record, and none booked.",
                                null=True,
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(120),
                                ],
                                verbose_name="not seen for (months)",
                            ),
                        ),
                        ("conditions", models.PositiveSmallIntegerField(default=0)),
                        ("text", models.TextField(max_length=1024, verbose_name="message")),
                        ("template", models.JSONField(default=dict)),
                        (
                            "asks",
                            models.CharField(
                                choices=[
                                    ("nothing", "It only informs"),
                                    ("booking", "It invites them to book"),
                                    ("confirmation", "It asks them to confirm that day's visit"),
                                    ("staff", "It asks something else: pass the answers to the team"),
                                ],
                                default="nothing",
                                max_length=12,
                                verbose_name="what it asks",
                            ),
                        ),
                        (
                            "per_day",
                            models.PositiveIntegerField(
                                default=200,
                                help_text="Meta lets a new business write first to 250 people a day, reminders included.",
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(100000),
                                ],
                                verbose_name="most messages a day",
                            ),
                        ),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("listing", "Preparing the list"),
                                    ("sending", "Sending"),
                                    ("finished", "Sending finished"),
                                    ("stopped", "Sending stopped"),
                                ],
                                default="listing",
                                max_length=8,
                                verbose_name="status",
                            ),
                        ),
                        ("problem", models.CharField(blank=True, max_length=400)),
                        ("due_at", models.DateTimeField(null=True)),
                        ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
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
                            "created_by",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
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
                        (
                            "label",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="tenants.label",
                                verbose_name="with the label",
                            ),
                        ),
                        (
                            "professional",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="scheduling.professional",
                                verbose_name="patients of",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "message to a list",
                        "verbose_name_plural": "messages to a list",
                        "indexes": [
                            models.Index(
                                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="broadcast_due"
                            )
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="Coverage",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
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
                            "plan",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.healthplan",
                                verbose_name="health plan",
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
                    ],
                    options={
                        "verbose_name": "coverage",
                        "verbose_name_plural": "coverage",
                        "ordering": ["id"],
                        "constraints": [models.UniqueConstraint(fields=("service", "plan"), name="coverage_once")],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="ImportChange",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("before", models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder, null=True)),
                        ("left_at", models.DateTimeField()),
                        (
                            "appointment",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="import_changes",
                                to="scheduling.appointment",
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
                            "contact",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="import_changes",
                                to="channels_app.contact",
                            ),
                        ),
                        (
                            "job",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="changes",
                                to="scheduling.import",
                            ),
                        ),
                        (
                            "patient",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="import_changes",
                                to="scheduling.patient",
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
                    name="ImportChoice",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("column", "Columns"),
                                    ("status", "Statuses"),
                                    ("professional", "Professionals"),
                                    ("service", "Services"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("key", models.CharField(max_length=200)),
                        ("value", models.CharField(max_length=20)),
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
                            models.UniqueConstraint(fields=("clinic", "kind", "key"), name="one_import_choice")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="ImportedPatient",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("digest", models.CharField(max_length=32)),
                        ("details_digest", models.CharField(blank=True, max_length=16)),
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
                                related_name="imported_as",
                                to="scheduling.patient",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [models.Index(fields=["clinic", "digest"], name="scheduling__clinic__252cb3_idx")],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="ImportedVisit",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("starts_at", models.DateTimeField()),
                        ("status", models.CharField(max_length=16)),
                        (
                            "appointment",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="imported_as",
                                to="scheduling.appointment",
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
                            "professional",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.professional",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(fields=["clinic", "starts_at"], name="scheduling__clinic__a91052_idx")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="PatientField",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("translations", models.JSONField(default=dict, editable=False)),
                        (
                            "name",
                            models.CharField(
                                help_text="Patients read it if the assistant asks for it.",
                                max_length=60,
                                verbose_name="name",
                            ),
                        ),
                        ("folded_name", common.fields.FoldedNameField(default="", editable=False)),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("text", "Text"),
                                    ("number", "Number"),
                                    ("date", "Date"),
                                    ("yes_no", "Yes or no"),
                                    ("choice", "One of a list"),
                                ],
                                default="text",
                                max_length=8,
                                verbose_name="kind of answer",
                            ),
                        ),
                        ("options", models.JSONField(blank=True, default=list, verbose_name="options")),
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
                        "verbose_name": "field of the patient's record",
                        "verbose_name_plural": "fields of the patient's record",
                        "ordering": ["pk"],
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("clinic", "folded_name"), name="one_patient_field_of_a_name"
                            )
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="Rating",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("due_at", models.DateTimeField(null=True)),
                        ("asked_at", models.DateTimeField(null=True)),
                        ("answered_at", models.DateTimeField(null=True, verbose_name="answered")),
                        ("score", models.PositiveSmallIntegerField(null=True, verbose_name="score")),
                        ("is_low", models.BooleanField(default=False)),
                        (
                            "answer",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="channels_app.message",
                            ),
                        ),
                        (
                            "appointment",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="rating",
                                to="scheduling.appointment",
                                verbose_name="appointment",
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
                            "question",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="channels_app.message",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "score",
                        "verbose_name_plural": "scores",
                        "indexes": [
                            models.Index(
                                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="rating_due"
                            ),
                            models.Index(
                                fields=["clinic", "answered_at", "score"], name="scheduling__clinic__13958f_idx"
                            ),
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="Recipient",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "outcome",
                            models.CharField(
                                choices=[
                                    ("waiting", "Waiting"),
                                    ("queued", "Queued"),
                                    ("deceased", "Deceased, or news of a death"),
                                    ("no_phone", "No phone on file"),
                                    ("opted_out", "Asked for no more messages"),
                                    ("blocked", "Blocked contact"),
                                    ("other_channel", "Landline, or prefers another channel"),
                                    ("same_phone", "Shares a phone with someone on the list"),
                                    ("has_it", "Got this message in the last week, or may have"),
                                    ("no_template", "Only a template would reach them"),
                                    ("in_danger", "Has an open crisis or emergency"),
                                    ("left", "No longer on the list"),
                                ],
                                default="waiting",
                                max_length=16,
                            ),
                        ),
                        ("queued_at", models.DateTimeField(null=True)),
                        (
                            "broadcast",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="recipients",
                                to="scheduling.broadcast",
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
                            "contact",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="channels_app.contact",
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
                            "patient",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="on_lists",
                                to="scheduling.patient",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(fields=["broadcast", "outcome", "id"], name="scheduling__broadca_638ef9_idx"),
                            models.Index(fields=["broadcast", "queued_at"], name="scheduling__broadca_367910_idx"),
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="RemotePatient",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("remote_id", models.CharField(max_length=128)),
                        ("phone_digest", models.CharField(blank=True, max_length=16)),
                        ("read_at", models.DateTimeField(null=True)),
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
                                related_name="remote_records",
                                to="scheduling.patient",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(fields=["clinic", "remote_id"], name="scheduling__clinic__ce6d62_idx")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="RemoteRecord",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("remote_id", models.CharField(max_length=128)),
                        ("seen", models.JSONField(default=dict)),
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
                            "plan",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.healthplan",
                            ),
                        ),
                        (
                            "professional",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.professional",
                            ),
                        ),
                        (
                            "service",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.service",
                            ),
                        ),
                        (
                            "unit",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.location",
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
                    name="RemovedPatient",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("patient", models.PositiveBigIntegerField()),
                        ("merged_into", models.PositiveBigIntegerField(null=True)),
                        ("external_id", models.CharField(blank=True, max_length=128)),
                        ("updated_at", models.DateTimeField(auto_now=True)),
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
                            models.Index(fields=["clinic", "updated_at"], name="scheduling__clinic__1b775d_idx")
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.CreateModel(
                    name="Trip",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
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
                    name="WebBooking",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("proving", "Waiting for the code"),
                                    ("proved", "Being booked"),
                                    ("new_price", "Waiting for the patient to accept the price"),
                                    ("requested", "Waiting for approval"),
                                    ("done", "Done"),
                                    ("closed", "Not booked"),
                                ],
                                default="proving",
                                max_length=10,
                                verbose_name="status",
                            ),
                        ),
                        (
                            "language",
                            models.CharField(
                                choices=common.languages.language_choices, max_length=8, verbose_name="language"
                            ),
                        ),
                        ("starts_at", models.DateTimeField(null=True, verbose_name="starts")),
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
                        ("query", models.CharField(max_length=300)),
                        ("name", models.CharField(max_length=120, verbose_name="full name")),
                        ("phone", models.CharField(max_length=20, verbose_name="phone")),
                        ("answers", models.JSONField(default=dict)),
                        ("code", models.CharField(max_length=16)),
                        ("texted_code", common.fields.EncryptedField(blank=True)),
                        ("texted_at", models.DateTimeField(null=True)),
                        ("wrong_codes", models.PositiveSmallIntegerField(default=0)),
                        ("expires_at", models.DateTimeField()),
                        ("problem", models.CharField(blank=True, max_length=500)),
                        ("due_at", models.DateTimeField(null=True)),
                        ("attempts", models.PositiveSmallIntegerField(default=0)),
                        ("requested_at", models.DateTimeField(null=True, verbose_name="asked")),
                        ("updated_at", models.DateTimeField(auto_now=True)),
                        (
                            "appointment",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.appointment",
                            ),
                        ),
                        (
                            "chat",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="channels_app.chat",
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
                            "contact",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="channels_app.contact",
                            ),
                        ),
                        (
                            "health_plan",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.healthplan",
                                verbose_name="health plan",
                            ),
                        ),
                        (
                            "location",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.location",
                                verbose_name="location",
                            ),
                        ),
                        (
                            "patient",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.patient",
                            ),
                        ),
                        (
                            "professional",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="scheduling.professional",
                                verbose_name="professional",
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
                    ],
                    options={
                        "verbose_name": "booking request",
                        "verbose_name_plural": "booking requests",
                        "indexes": [
                            models.Index(
                                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="web_booking_due"
                            ),
                            models.Index(fields=["clinic", "code"], name="scheduling__clinic__4b2559_idx"),
                            models.Index(fields=["clinic", "requested_at"], name="scheduling__clinic__760446_idx"),
                        ],
                    },
                    managers=[
                        ("objects", django.db.models.manager.Manager()),
                        ("_unscoped", django.db.models.manager.Manager()),
                    ],
                ),
                migrations.AddField(
                    model_name="appointment",
                    name="arrived_at",
                    field=models.DateTimeField(editable=False, null=True, verbose_name="time of arrival"),
                ),
                migrations.AddField(
                    model_name="appointment",
                    name="remote_status",
                    field=models.CharField(
                        blank=True, editable=False, max_length=16, verbose_name="status in the outside agenda"
                    ),
                ),
                migrations.AlterField(
                    model_name="appointment",
                    name="cancelled_by",
                    field=models.CharField(
                        blank=True,
                        choices=[
                            ("assistant", "Assistant"),
                            ("phone", "Assistant, by phone"),
                            ("web", "Booking page"),
                            ("staff", "Staff"),
                            ("api", "API"),
                            ("waitlist", "Waitlist"),
                            ("clinic", "The clinic's own decision"),
                            ("import", "Spreadsheet"),
                            ("agenda", "Outside agenda"),
                        ],
                        max_length=12,
                        verbose_name="cancelled by",
                    ),
                ),
                migrations.AlterField(
                    model_name="appointment",
                    name="source",
                    field=models.CharField(
                        choices=[
                            ("assistant", "Assistant"),
                            ("phone", "Assistant, by phone"),
                            ("web", "Booking page"),
                            ("staff", "Staff"),
                            ("api", "API"),
                            ("waitlist", "Waitlist"),
                            ("clinic", "The clinic's own decision"),
                            ("import", "Spreadsheet"),
                            ("agenda", "Outside agenda"),
                        ],
                        max_length=12,
                        verbose_name="booked by",
                    ),
                ),
                migrations.AddField(
                    model_name="appointment",
                    name="trip",
                    field=models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="appointments",
                        to="scheduling.trip",
                    ),
                ),
                migrations.AddIndex(
                    model_name="appointment",
                    index=models.Index(
                        condition=models.Q(("trip__isnull", False)), fields=["trip"], name="appointment_of_trip"
                    ),
                ),
                migrations.AddIndex(
                    model_name="appointment",
                    index=models.Index(fields=["professional", "patient"], name="patients_of_professional"),
                ),
                migrations.AddField(
                    model_name="calendarfeed",
                    name="issued_by",
                    field=models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="account",
                    field=models.CharField(blank=True, editable=False, max_length=80),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="catalog_read_at",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="due_at",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="failing_since",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="later_days_due_at",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="lease_until",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="left_out",
                    field=models.JSONField(default=dict, editable=False),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="notes",
                    field=models.JSONField(default=dict, editable=False),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="problem",
                    field=models.TextField(blank=True, editable=False),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="read_at",
                    field=models.DateTimeField(editable=False, null=True),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="system",
                    field=models.CharField(default="server", max_length=32, verbose_name="system"),
                ),
                migrations.AddField(
                    model_name="connector",
                    name="token",
                    field=common.fields.EncryptedField(default="", editable=False),
                ),
                migrations.AlterField(
                    model_name="followup",
                    name="kind",
                    field=models.CharField(
                        choices=[
                            ("booked", "Confirmation"),
                            ("moved", "Notice of the new time"),
                            ("reassigned", "Notice of another professional"),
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
                            ("rating", "Question after a visit"),
                        ],
                        default="follow_up",
                        max_length=16,
                    ),
                ),
                migrations.AddField(
                    model_name="freedtime",
                    name="is_extra_hours",
                    field=models.BooleanField(default=False),
                ),
                migrations.AddField(
                    model_name="import",
                    name="choices",
                    field=models.JSONField(default=dict),
                ),
                migrations.AddField(
                    model_name="import",
                    name="is_catalog",
                    field=models.BooleanField(default=False),
                ),
                migrations.AddField(
                    model_name="import",
                    name="kept",
                    field=models.PositiveIntegerField(default=0),
                ),
                migrations.AddField(
                    model_name="import",
                    name="new_patients",
                    field=models.PositiveIntegerField(default=0, verbose_name="new patients"),
                ),
                migrations.AddField(
                    model_name="import",
                    name="questions",
                    field=models.JSONField(default=list),
                ),
                migrations.AddField(
                    model_name="import",
                    name="undone",
                    field=models.PositiveIntegerField(default=0),
                ),
                migrations.AddField(
                    model_name="import",
                    name="updated",
                    field=models.PositiveIntegerField(default=0, verbose_name="updated"),
                ),
                migrations.AddField(
                    model_name="import",
                    name="updates",
                    field=models.BooleanField(
                        default=False,
                        verbose_name="update the times and statuses of visits that have changed in the other system",
                    ),
                ),
                migrations.AlterField(
                    model_name="import",
                    name="state",
                    field=models.CharField(
                        choices=[
                            ("checking", "Checking the file"),
                            ("ready", "Waiting for your go-ahead"),
                            ("importing", "Importing"),
                            ("done", "Imported"),
                            ("failed", "Could not be imported"),
                            ("undoing", "Undoing the import"),
                            ("undone", "Undone"),
                        ],
                        default="checking",
                        max_length=12,
                        verbose_name="status",
                    ),
                ),
                migrations.AddField(
                    model_name="importproblem",
                    name="is_a_note",
                    field=models.BooleanField(default=False),
                ),
                migrations.AddField(
                    model_name="location",
                    name="latitude",
                    field=models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-90),
                            django.core.validators.MaxValueValidator(90),
                        ],
                        verbose_name="latitude",
                    ),
                ),
                migrations.AddField(
                    model_name="location",
                    name="longitude",
                    field=models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-180),
                            django.core.validators.MaxValueValidator(180),
                        ],
                        verbose_name="longitude",
                    ),
                ),
                migrations.AlterField(
                    model_name="messagetext",
                    name="kind",
                    field=models.CharField(
                        choices=[
                            ("booked", "Confirmation"),
                            ("moved", "Notice of the new time"),
                            ("reassigned", "Notice of another professional"),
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
                            ("rating", "Question after a visit"),
                        ],
                        max_length=16,
                        verbose_name="message",
                    ),
                ),
                migrations.AlterField(
                    model_name="messagetext",
                    name="language",
                    field=models.CharField(
                        choices=common.languages.language_choices, max_length=8, verbose_name="language"
                    ),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="claimed_cpf",
                    field=models.CharField(
                        blank=True, editable=False, max_length=11, verbose_name="CPF given in a chat"
                    ),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="cpf",
                    field=models.CharField(blank=True, max_length=11, verbose_name="CPF"),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="custom_fields",
                    field=models.JSONField(default=dict, editable=False, verbose_name="the clinic's own fields"),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="death_reported_at",
                    field=models.DateTimeField(editable=False, null=True, verbose_name="news of a death"),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="email",
                    field=models.EmailField(blank=True, max_length=254, verbose_name="e-mail"),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="guardian",
                    field=models.CharField(blank=True, max_length=120, verbose_name="parent or guardian"),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="labels",
                    field=models.ManyToManyField(
                        blank=True, related_name="patients", to="tenants.label", verbose_name="labels"
                    ),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="marked_deceased_at",
                    field=models.DateTimeField(editable=False, null=True, verbose_name="marked as deceased"),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="notes",
                    field=models.TextField(
                        blank=True,
                        help_text="For staff only. The assistant that talks to patients never sees them.",
                        max_length=4000,
                        verbose_name="the desk's notes",
                    ),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="plan_card_number",
                    field=models.CharField(blank=True, max_length=40, verbose_name="plan card number"),
                ),
                migrations.AddField(
                    model_name="patient",
                    name="sex",
                    field=models.CharField(
                        blank=True,
                        choices=[("female", "Female"), ("male", "Male"), ("other", "Other")],
                        max_length=6,
                        verbose_name="sex",
                    ),
                ),
                migrations.AddIndex(
                    model_name="patient",
                    index=models.Index(fields=["clinic", "cpf"], name="scheduling__clinic__7e90ec_idx"),
                ),
                migrations.AddIndex(
                    model_name="patient",
                    index=models.Index(fields=["clinic", "claimed_cpf"], name="scheduling__clinic__6bc74f_idx"),
                ),
                migrations.AddIndex(
                    model_name="patient",
                    index=models.Index(fields=["clinic", "email"], name="scheduling__clinic__868e0c_idx"),
                ),
                migrations.AddIndex(
                    model_name="patient",
                    index=models.Index(fields=["clinic", "plan_card_number"], name="scheduling__clinic__72fb4a_idx"),
                ),
                migrations.AddConstraint(
                    model_name="patient",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("cpf", ""), _negated=True), fields=("clinic", "cpf"), name="patient_cpf"
                    ),
                ),
                migrations.AddField(
                    model_name="policy",
                    name="asks_for_rating",
                    field=models.BooleanField(default=False, verbose_name="ask for a score after an attended visit"),
                ),
                migrations.AddField(
                    model_name="policy",
                    name="collect_for_plan",
                    field=models.JSONField(blank=True, default=list, verbose_name="for a visit through a health plan"),
                ),
                migrations.AddField(
                    model_name="policy",
                    name="collect_for_private",
                    field=models.JSONField(blank=True, default=list, verbose_name="for a private visit"),
                ),
                migrations.AddField(
                    model_name="policy",
                    name="rating_every_days",
                    field=models.PositiveSmallIntegerField(
                        default=90,
                        validators=[
                            django.core.validators.MinValueValidator(7),
                            django.core.validators.MaxValueValidator(730),
                        ],
                        verbose_name="ask one patient at most once in (days)",
                    ),
                ),
                migrations.AddField(
                    model_name="policy",
                    name="rating_hours",
                    field=models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(72),
                        ],
                        verbose_name="ask after (hours)",
                    ),
                ),
                migrations.AddField(
                    model_name="policy",
                    name="review_link",
                    field=models.CharField(
                        blank=True,
                        help_text="Everyone who answers gets it, whatever the score: Google forbids asking only happy patients.",
                        max_length=500,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="review link",
                    ),
                ),
                migrations.AddField(
                    model_name="policy",
                    name="translations",
                    field=models.JSONField(default=dict, editable=False),
                ),
                migrations.AddField(
                    model_name="professional",
                    name="max_age",
                    field=models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="In years, on the day of the visit. With 17, a patient is seen until the day before turning 18.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="maximum age",
                    ),
                ),
                migrations.AddField(
                    model_name="professional",
                    name="min_age",
                    field=models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="minimum age",
                    ),
                ),
                migrations.AddField(
                    model_name="rate",
                    name="accepted",
                    field=models.BooleanField(
                        default=True,
                        help_text="Switch it off if this professional does not take a covered plan.",
                        verbose_name="accepted",
                    ),
                ),
                migrations.AddField(
                    model_name="reminder",
                    name="has_new_professional",
                    field=models.BooleanField(default=False),
                ),
                migrations.AddField(
                    model_name="reminder",
                    name="ignores_quiet_hours",
                    field=models.BooleanField(default=False),
                ),
                migrations.AddField(
                    model_name="reminder",
                    name="reported_at",
                    field=models.DateTimeField(null=True),
                ),
                migrations.AddField(
                    model_name="reminder",
                    name="was_at",
                    field=models.DateTimeField(null=True),
                ),
                migrations.AlterField(
                    model_name="reminder",
                    name="kind",
                    field=models.CharField(
                        choices=[
                            ("booked", "Confirmation"),
                            ("moved", "Notice of the new time"),
                            ("reassigned", "Notice of another professional"),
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
                            ("rating", "Question after a visit"),
                        ],
                        max_length=16,
                        verbose_name="message",
                    ),
                ),
                migrations.AlterField(
                    model_name="reminder",
                    name="outcome",
                    field=models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("queued", "Queued"),
                            ("visit_changed", "Skipped: the visit changed"),
                            ("too_late", "Skipped: too late"),
                            ("replaced", "Skipped: another message says the same"),
                            ("warm_up", "Skipped: the number's warm-up limit"),
                            ("quiet_hours", "Skipped: quiet hours"),
                            ("opted_out", "Skipped: the patient opted out"),
                            ("held", "Held: news of a death"),
                            ("unreachable", "Skipped: no way to reach the patient"),
                            ("restored", "Skipped: it fell due before a restore"),
                        ],
                        default="waiting",
                        max_length=16,
                        verbose_name="outcome",
                    ),
                ),
                migrations.AddField(
                    model_name="remotewrite",
                    name="patient_id",
                    field=models.CharField(blank=True, max_length=128),
                ),
                migrations.AddField(
                    model_name="remotewrite",
                    name="starts_at",
                    field=models.DateTimeField(null=True),
                ),
                migrations.AddField(
                    model_name="remotewrite",
                    name="visit_id",
                    field=models.CharField(blank=True, max_length=128),
                ),
                migrations.AddField(
                    model_name="reservation",
                    name="web_booking",
                    field=models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="scheduling.webbooking",
                    ),
                ),
                migrations.AddIndex(
                    model_name="reservation",
                    index=models.Index(
                        condition=models.Q(("web_booking__isnull", False)),
                        fields=["web_booking"],
                        name="hold_of_web_booking",
                    ),
                ),
                migrations.AddField(
                    model_name="service",
                    name="category",
                    field=models.CharField(
                        blank=True,
                        help_text="Such as Ultrasound. It helps patients to choose.",
                        max_length=60,
                        verbose_name="category",
                    ),
                ),
                migrations.AddField(
                    model_name="service",
                    name="code",
                    field=models.CharField(
                        blank=True, help_text="Such as its TUSS code.", max_length=30, verbose_name="procedure code"
                    ),
                ),
                migrations.AddField(
                    model_name="service",
                    name="first_visit_price",
                    field=models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="For a private patient who has never been to the clinic. Empty means the usual price.",
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price of a first visit",
                    ),
                ),
                migrations.AddField(
                    model_name="service",
                    name="max_age",
                    field=models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="In years, on the day of the visit. With 17, a patient is seen until the day before turning 18.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="maximum age",
                    ),
                ),
                migrations.AddField(
                    model_name="service",
                    name="min_age",
                    field=models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="minimum age",
                    ),
                ),
                migrations.AddField(
                    model_name="service",
                    name="other_names",
                    field=models.CharField(
                        blank=True,
                        help_text="What patients and doctors also call it, with commas between.",
                        max_length=300,
                        verbose_name="other names",
                    ),
                ),
                migrations.AddField(
                    model_name="service",
                    name="translations",
                    field=models.JSONField(default=dict, editable=False),
                ),
                migrations.AlterField(
                    model_name="waitlistoffer",
                    name="outcome",
                    field=models.CharField(
                        choices=[
                            ("open", "Waiting for an answer"),
                            ("taken", "Taken"),
                            ("declined", "Declined"),
                            ("lapsed", "No answer in time"),
                            ("unsent", "The offer could not be sent"),
                        ],
                        default="open",
                        max_length=8,
                    ),
                ),
                migrations.AlterModelOptions(
                    name="workinghours",
                    options={
                        "ordering": ["weekday", "start"],
                        "verbose_name": "working hours",
                        "verbose_name_plural": "rotas",
                    },
                ),
                migrations.AddField(
                    model_name="workinghours",
                    name="day",
                    field=models.DateField(blank=True, null=True, verbose_name="date"),
                ),
                migrations.AddField(
                    model_name="workinghours",
                    name="first_day",
                    field=models.DateField(
                        blank=True,
                        help_text="Every second week is counted from this day.",
                        null=True,
                        verbose_name="first day",
                    ),
                ),
                migrations.AddField(
                    model_name="workinghours",
                    name="last_day",
                    field=models.DateField(blank=True, null=True, verbose_name="last day"),
                ),
                migrations.AddField(
                    model_name="workinghours",
                    name="repeat",
                    field=models.CharField(
                        choices=[
                            ("weekly", "Every week"),
                            ("fortnightly", "Every second week"),
                            ("first", "First of the month"),
                            ("second", "Second of the month"),
                            ("third", "Third of the month"),
                            ("fourth", "Fourth of the month"),
                            ("fifth", "Fifth of the month"),
                            ("last", "Last of the month"),
                        ],
                        default="weekly",
                        max_length=12,
                        verbose_name="repeats",
                    ),
                ),
                migrations.AddField(
                    model_name="workinghours",
                    name="services",
                    field=models.JSONField(blank=True, default=list, verbose_name="only for"),
                ),
                migrations.AlterField(
                    model_name="workinghours",
                    name="professional",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hours",
                        to="scheduling.professional",
                        verbose_name="professional",
                    ),
                ),
            ]
        ),
    ]
