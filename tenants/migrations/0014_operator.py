import django.core.validators
from django.db import migrations, models

import common.fields


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0013_patient_record"),
    ]

    operations = [
        migrations.CreateModel(
            name="OperatorKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                ("revoked_at", models.DateTimeField(blank=True, editable=False, null=True, verbose_name="revoked")),
            ],
            options={
                "verbose_name": "operator's key",
                "verbose_name_plural": "operator's keys",
            },
        ),
        migrations.AddField(
            model_name="install",
            name="colour",
            field=models.CharField(
                blank=True,
                help_text="Such as #7c3aed. It is made lighter or darker wherever text needs that to be readable.",
                max_length=7,
                validators=[
                    django.core.validators.RegexValidator("^#[0-9a-fA-F]{6}\\Z", "Write the colour as in #7c3aed.")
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
                    django.core.validators.RegexValidator(":", "The name cannot have a colon.", inverse_match=True)
                ],
                verbose_name="name",
            ),
        ),
        migrations.CreateModel(
            name="OperatorRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
    ]
