from typing import Any

from django.db import migrations, models

from channels_app.search.messages import install_index


def file_words_by_week(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP FUNCTION IF EXISTS message_words(bigint, text) CASCADE")
        install_index(apps, editor)


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0004_floods"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["clinic", "created_at"], name="message_by_time"),
        ),
        migrations.RunPython(file_words_by_week, migrations.RunPython.noop),
    ]
