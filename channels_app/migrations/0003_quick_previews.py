from typing import Any

from django.db import migrations, models

import common.fields
from common.id_lists import id_list
from common.phones import is_landline


def mark_landlines(apps: Any, editor: Any) -> None:
    contacts = apps.get_model("channels_app", "Contact")._base_manager
    landlines = [pk for pk, phone in contacts.values_list("pk", "phone").iterator() if is_landline(phone)]
    contacts.filter(pk__in=id_list(landlines)).update(is_landline=True)


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0002_since_format_1"),
    ]

    operations = [
        migrations.AddField(
            model_name="contact",
            name="is_landline",
            field=common.fields.LandlineField(default=False, editable=False),
        ),
        migrations.AddIndex(
            model_name="contact",
            index=models.Index(condition=models.Q(("is_landline", True)), fields=["clinic"], name="landlines"),
        ),
        migrations.AddIndex(
            model_name="contact",
            index=models.Index(
                condition=models.Q(("opted_out_at__isnull", False)), fields=["clinic"], name="opted_out"
            ),
        ),
        migrations.AddIndex(
            model_name="contact",
            index=models.Index(fields=["clinic", "preferred_channel"], name="channels_ap_clinic__942286_idx"),
        ),
        migrations.RunPython(mark_landlines, migrations.RunPython.noop),
    ]
