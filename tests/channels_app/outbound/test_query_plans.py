"""PostgreSQL keeps a statement's plan. One made while the send queue is empty must also suit a morning's reminders."""

import pytest
from django.db import connection

from benchmarks.chats import copy_for_each
from channels_app.models import Message

LEADING_COLUMN = {"queue_of_chat": "chat_id", "queue_of_number": "instance_id", "message_due": "none"}


def steps_of(plan):
    yield plan
    for inner in plan.get("Plans", []):
        yield from steps_of(inner)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite plans by the indexes alone")
def test_a_reply_never_reads_the_whole_send_queue(whatsapp):
    whatsapp.say("oi")
    for copies in range(3):
        new_id = f"original.id || '-{copies}-' || other.id"
        copy_for_each(Message.objects.all(), Message.objects.all(), {"provider_id": new_id})
    statements = []

    def note(execute, sql, params, *rest):
        if '"channels_app_message"."due_at"' in sql:
            statements.append((sql, params))
        return execute(sql, params, *rest)

    with connection.execute_wrapper(note):
        whatsapp.say("quero marcar")
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE channels_app_message")
        cursor.execute("REINDEX TABLE channels_app_message")
        scans = []
        for sql, params in statements:
            cursor.execute(f"EXPLAIN (FORMAT JSON) {sql}", params)
            scans += [step for step in steps_of(cursor.fetchone()[0][0]["Plan"]) if "Index Name" in step]
    of_the_queue = [scan for scan in scans if scan["Index Name"] in LEADING_COLUMN]
    assert of_the_queue
    assert [scan for scan in of_the_queue if LEADING_COLUMN[scan["Index Name"]] not in scan.get("Index Cond", "")] == []
