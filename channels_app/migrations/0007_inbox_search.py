from django.db import migrations, models

from channels_app.search.messages import install_index, uninstall_index


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0006_erasure_and_leaving"),
        ("tenants", "0013_patient_record"),
    ]

    operations = [
        migrations.AddField(
            model_name="chat",
            name="labels",
            field=models.ManyToManyField(blank=True, related_name="chats", to="tenants.label", verbose_name="labels"),
        ),
        migrations.AddField(
            model_name="chat",
            name="snoozed_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="chat",
            index=models.Index(
                condition=models.Q(("snoozed_until__isnull", False)), fields=["snoozed_until"], name="chat_snoozed"
            ),
        ),
        migrations.RunPython(install_index, uninstall_index),
    ]
