"""Recognising our own sends in Evolution's history, which does not tell them from what staff typed."""

from dataclasses import replace
from datetime import timedelta

from channels_app.models import Instance, Kind, Message, Origin, Status
from channels_app.providers.events import Event, Written

# How far the gateway's clock may be behind ours.
CLOCK_DRIFT = timedelta(minutes=1)
# How long a gateway that hangs may sit on a send before it carries it out.
LONGEST_HANG = timedelta(hours=1)
UNCONFIRMED = (Status.IN_FLIGHT, Status.UNKNOWN, Status.FAILED)


def is_copy_of(message: Message, event: Written) -> bool:
    if event.origin == Origin.CONTACT or message.chat.address not in (event.party.address, event.party.alias):
        return False
    is_timely = message.sent_at is not None and -CLOCK_DRIFT <= event.at - message.sent_at <= LONGEST_HANG
    has_its_words = message.kind != Kind.TEXT or message.text.split() == event.content.text.split()
    return is_timely and message.kind == event.content.kind and has_its_words


def as_echoes(instance: Instance, events: list[Event]) -> list[Event]:
    """Mark the copies of sends whose id we never learned, or each would be taken for a person's takeover."""
    outgoing = [event for event in events if isinstance(event, Written) and event.origin == Origin.HUMAN]
    if not outgoing:
        return events
    since = min(event.at for event in outgoing) - LONGEST_HANG
    sends = Message.objects.filter(instance=instance, status__in=UNCONFIRMED, sent_at__gte=since).select_related("chat")
    return [
        replace(event, origin=Origin.API)
        if isinstance(event, Written) and any(is_copy_of(send, event) for send in sends)
        else event
        for event in events
    ]
