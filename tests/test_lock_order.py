"""Every test on PostgreSQL fails if the product locks out of order. These take the paths that most easily do."""

import pytest
from django.db import connection, transaction

from channels_app.conversations.chats import lock_chat
from channels_app.models import Message, Origin
from common.locks import lock_rows
from scheduling.models import Resource
from tests import lock_order
from tests.clock import march

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no row locks")


def test_a_lock_out_of_order_is_noticed(whatsapp):
    whatsapp.write("oi")
    with transaction.atomic():
        lock_rows(Message.objects.all())
        lock_chat(whatsapp.chat().pk)
    assert lock_order.breaches.pop().startswith("channels_app_chat was locked after channels_app_message")


def test_a_move_locks_the_rooms_before_the_appointment(aurora, api):
    aurora.service.resources.add(Resource.objects.create(name="Sala 1"))
    appointment = aurora.book(march(12, 9))
    assert api.patch(f"appointments/{appointment.pk}", {"starts_at": march(12, 10)}).status_code == 200
    assert lock_order.breaches == []


def test_a_message_that_a_sync_stored_first_is_locked_after_its_chat(whatsapp):
    body = whatsapp.body("oi")
    whatsapp.post(body)
    Message.objects.update(origin=Origin.HISTORY)
    whatsapp.post(body)
    assert Message.objects.get().origin == Origin.CONTACT
    assert lock_order.breaches == []
