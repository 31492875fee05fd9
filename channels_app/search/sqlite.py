"""The index on SQLite: an FTS5 table that holds no copy of the text, and triggers that keep it in step."""

from typing import Any

from django.db import connection, transaction
from django.db.models import BigIntegerField, Q
from django.db.models.expressions import RawSQL

from channels_app.models import Message
from tenants.scope import current_clinic

# FTS5 knows Unicode 6.1, and would take a newer emoji for part of the word beside it.
EMOJI = "".join(map(chr, range(0x1F300, 0x1FB00)))
ADD = "INSERT INTO message_words (rowid, clinic_id, text) VALUES (NEW.id, NEW.clinic_id, NEW.text);"
REMOVE = """INSERT INTO message_words (message_words, rowid, clinic_id, text)
    VALUES ('delete', OLD.id, OLD.clinic_id, OLD.text);"""
TRIGGERS = {
    "message_words_insert": ("INSERT", ADD),
    "message_words_update": ("UPDATE OF clinic_id, text", REMOVE + ADD),
    "message_words_delete": ("DELETE", REMOVE),
}
FILL = [
    *(
        f"CREATE TRIGGER IF NOT EXISTS {name} AFTER {event} ON channels_app_message BEGIN {action} END"
        for name, (event, action) in TRIGGERS.items()
    ),
    "INSERT INTO message_words (message_words) VALUES ('rebuild')",
]
INSTALL = [
    f"""CREATE VIRTUAL TABLE message_words USING fts5 (
        clinic_id, text, content = channels_app_message, content_rowid = id, columnsize = 0,
        tokenize = "unicode61 remove_diacritics 2 separators '{EMOJI}'"
    )""",
    *FILL,
]
UNINSTALL = [*(f"DROP TRIGGER IF EXISTS {name}" for name in TRIGGERS), "DROP TABLE message_words"]


def restore_triggers(**signal: Any) -> None:
    """Runs after every `migrate`: SQLite drops a table's triggers when Django rebuilds it."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        names = {name for (name,) in cursor.execute("SELECT name FROM sqlite_master").fetchall()}
        if "message_words" in names and not names.issuperset(TRIGGERS):
            with transaction.atomic():
                for statement in FILL:
                    cursor.execute(statement)


def newest_ids(shown: Q, words: list[str], *, is_open: bool, are_few: bool, before: int, limit: int) -> list[int]:
    quoted = " ".join(f'"{word}"' for word in words) + ("*" if is_open else "")
    messages = Message.objects.filter(shown)
    checked = messages if are_few else messages.filter(pk=RawSQL("message_words.rowid", []))
    allowed, values = checked.values("pk").query.sql_with_params()
    # The index is read from its newest entry until the page is full. The plus stops a new search for each row.
    check = "+rowid IN" if are_few else "EXISTS"
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT rowid FROM message_words WHERE message_words MATCH %s AND rowid < %s "
            f"AND {check} ({allowed}) "
            "ORDER BY rowid DESC LIMIT %s",
            [
                f"clinic_id: {current_clinic().pk} AND text: ({quoted})",
                before or BigIntegerField.MAX_BIGINT,
                *values,
                limit,
            ],
        )
        return [pk for (pk,) in cursor.fetchall()]
