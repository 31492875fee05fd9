"""What a provider reports of a message after taking it."""

from channels_app.contacts.consent import opt_out
from channels_app.contacts.records import link_alias
from channels_app.conversations.chats import locked_message
from channels_app.instances.connection import record_failure
from channels_app.models import ConsentSource, Instance, Message, Origin, Status
from channels_app.outbound.delivery import ON_ITS_WAY, retry_after_refusal
from channels_app.outbound.outbox import record_status
from channels_app.providers.base import Disconnected
from channels_app.providers.events import StatusChanged

NOT_SENT_BY_US = (Origin.CONTACT, Origin.HISTORY)


def note_status(instance: Instance, event: StatusChanged) -> None:
    # These two come first because they lock the number or several chats, and a message is locked last.
    named = Message.objects.filter(instance=instance, provider_id__in=[event.provider_id, event.our_id])
    if isinstance(event.error, Disconnected) and named.filter(status__in=ON_ITS_WAY).exists():
        record_failure(instance, event.error)
    if event.alias and (known := named.select_related("chat__contact").first()):
        link_alias(known.chat.contact, event.alias)

    # Our own id first: while we wait for the row, the sender may be giving it the provider's.
    message = locked_message(instance, event.our_id) if event.our_id else None
    if message and message.origin not in NOT_SENT_BY_US:
        message.update(provider_id=event.provider_id)
    message = message or locked_message(instance, event.provider_id)
    if message is None or message.origin in NOT_SENT_BY_US or "by_the_app" in message.details:
        return
    if not (event.status == Status.FAILED and retry_after_refusal(message, event.error)):
        record_status(message, event.status, event.reason)
    if event.opted_out:
        opt_out(message.chat.contact, ConsentSource.CARRIER)
