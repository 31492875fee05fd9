import django.core.validators
import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models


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
            name="AuditEntry",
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
                    "action",
                    models.CharField(
                        choices=[
                            ("opened", "Opened"),
                            ("created", "Created"),
                            ("changed", "Changed"),
                            ("merged", "Merged"),
                            ("exported", "Exported"),
                            ("anonymised", "Anonymised"),
                            ("erased", "Erased"),
                        ],
                        max_length=12,
                        verbose_name="action",
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scheduling.patient",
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
                ("part", models.CharField(max_length=64)),
                ("fields", models.JSONField(default=list)),
                ("who", models.CharField(blank=True, max_length=200, verbose_name="who")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
            ],
            options={
                "verbose_name": "audit entry",
                "verbose_name_plural": "audit trail",
                "indexes": [
                    models.Index(fields=["clinic", "-id"], name="privacy_aud_clinic__49fb09_idx"),
                    models.Index(fields=["clinic", "created_at"], name="privacy_aud_clinic__9e01d4_idx"),
                    models.Index(fields=["clinic", "action", "id"], name="privacy_aud_clinic__78acac_idx"),
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Retention",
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
                    "file_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(7),
                            django.core.validators.MaxValueValidator(30000),
                        ],
                        verbose_name="keep voice notes and files for (days)",
                    ),
                ),
                (
                    "message_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(7),
                            django.core.validators.MaxValueValidator(30000),
                        ],
                        verbose_name="keep messages and calls for (days)",
                    ),
                ),
                (
                    "audit_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(7),
                            django.core.validators.MaxValueValidator(30000),
                        ],
                        verbose_name="keep the audit trail for (days)",
                    ),
                ),
            ],
            options={
                "verbose_name": "retention periods",
                "verbose_name_plural": "retention periods",
                "constraints": [models.UniqueConstraint(fields=("clinic",), name="one_retention")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="PatientRecord",
            fields=[],
            options={
                "verbose_name": "patient's data",
                "verbose_name_plural": "patients' data",
                "proxy": True,
            },
            bases=("scheduling.patient",),
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ContactRecord",
            fields=[],
            options={
                "verbose_name": "contact's data",
                "verbose_name_plural": "contacts' data",
                "proxy": True,
            },
            bases=("channels_app.contact",),
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("_unscoped", django.db.models.manager.Manager()),
            ],
        ),
    ]
