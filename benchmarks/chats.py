"""A chat for every contact of a busy clinic. The database itself multiplies the messages, as a million is many."""

from datetime import timedelta
from itertools import count

from django.db import connection
from django.db.models import Model
from django.utils import timezone

from channels_app.models import Chat, Contact, Instance, Message, Origin, Status
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind, User

MESSAGES_EACH = 10
WAITING = 40


def fill_inbox(user: User, *, long_chat: int) -> Chat:
    """Returns the one chat that has `long_chat` messages more than the others."""
    number, now = Instance.objects.create(name="aurora", base_url="http://gateway.invalid"), timezone.now()
    Chat.objects.bulk_create(
        (
            Chat(
                instance=number,
                contact=contact,
                message_count=MESSAGES_EACH,
                last_message_at=now - timedelta(minutes=5 * age),
                unread_count=age % 3 == 0,
                assignee=user if age % 500 == 0 else None,
            )
            for age, contact in enumerate(Contact.objects.all())
        ),
        2000,
    )
    longest, *others = Chat.objects.select_related("contact").order_by("-last_message_at")[:WAITING]
    for chat in others:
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
    columns = [str(field.column) for field in Message._meta.concrete_fields if not field.primary_key]
    changed = {"chat_id": "chat.id", "provider_id": "message.provider_id || '-' || chat.id"}
    values = [changed.get(column, f'message."{column}"') for column in columns]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {_table(Message)} ({', '.join(map(connection.ops.quote_name, columns))}) "
            f"SELECT {', '.join(values)} FROM {_table(Message)} message CROSS JOIN {_table(Chat)} chat "
            "WHERE chat.id <> %s",
            [longest.pk],
        )
        Message.objects.bulk_create((said() for _ in range(long_chat)), 2000)
        cursor.execute("ANALYZE")
    return longest


def _table(model: type[Model]) -> str:
    return model._meta.db_table
