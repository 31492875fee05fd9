"""A chat for every contact of a busy clinic. The database itself multiplies the messages, as a million is many."""

from datetime import timedelta
from itertools import count
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from benchmarks.clinics import analyze
from channels_app.models import Chat, Contact, Instance, Message, Origin, Status
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind, User

MESSAGES_EACH = 10
WAITING = 40


def fill_inbox(user: User, *, long_chat: int) -> Chat:
    """Returns the one chat that has `long_chat` messages more than the others."""
    number, now = Instance.objects.create(name="aurora", base_url="http://gateway.invalid"), timezone.now()
    longest = Chat.objects.create(instance=number, contact=Contact.objects.earliest("pk"), last_message_at=now)
    of_each_contact = {
        "contact_id": "other.id",
        "last_message_at": "other.created_at",
        "last_received_at": "other.created_at",
        "message_count": str(MESSAGES_EACH),
        "unread_count": "other.id %% 2",
        "assignee_id": f"CASE WHEN other.id %% 500 = 0 THEN {user.pk} END",
    }
    copy_for_each(Chat.objects.all(), Contact.objects.exclude(pk=longest.contact_id), of_each_contact)
    for chat in Chat.objects.select_related("contact").order_by("-last_message_at")[:WAITING]:
        ask_for_attention(AttentionKind.HANDOFF, chat, "Quero falar com alguém")
    serials = count()

    def said() -> Message:
        serial = next(serials)
        side = (Origin.AGENT, Status.READ) if serial % 2 else (Origin.CONTACT, Status.RECEIVED)
        return Message(
            instance=number,
            chat=longest,
            provider_id=f"m{serial}",
            origin=side[0],
            status=side[1],
            text="Bom dia! Tem horário na quinta à tarde com a Dra. Helena?",
            written_at=now - timedelta(minutes=long_chat + MESSAGES_EACH - serial),
        )

    Message.objects.bulk_create(said() for _ in range(MESSAGES_EACH))
    of_each_chat = {"chat_id": "other.id", "provider_id": "original.provider_id || '-' || other.id"}
    of_each_chat |= dict.fromkeys(["written_at", "created_at", "updated_at"], "other.last_message_at")
    copy_for_each(Message.objects.all(), Chat.objects.exclude(pk=longest.pk), of_each_chat)
    Message.objects.bulk_create((said() for _ in range(long_chat)), 2000)
    analyze()
    return longest


def copy_for_each(originals: QuerySet[Any], others: QuerySet[Any], changed: dict[str, str]) -> None:
    """Copy each of `originals` once for each of `others`. `changed` gives some columns' values, in SQL."""
    meta = originals.model._meta
    columns = [str(field.column) for field in meta.concrete_fields if not field.primary_key]
    values = [changed.get(column, f'original."{column}"') for column in columns]
    (first, first_values), (second, second_values) = (rows.query.sql_with_params() for rows in (originals, others))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))}) "
            f"SELECT {', '.join(values)} FROM ({first}) original CROSS JOIN ({second}) other "
            "ORDER BY other.id, original.id",
            [*first_values, *second_values],
        )
