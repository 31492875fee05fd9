from contextlib import suppress

from celery import shared_task

from channels_app import handoff, sender
from channels_app.models import Message, Origin
from channels_app.providers import provider_for
from channels_app.providers.base import ProviderError
from tenants.background import clinic_task, sweep
from tenants.models import AttentionItem


@clinic_task
def send_next(instance_id: int) -> None:
    sender.send_next(instance_id)


@shared_task
def sweep_outbox() -> None:
    sweep(Message, send_next.name, "instance_id")


@clinic_task
def send_read_receipts(chat_id: int, count: int) -> None:
    """A courtesy, so it is tried once and has no sweep."""
    received = Message.objects.filter(chat=chat_id, origin=Origin.CONTACT).select_related("instance")
    if messages := list(received.order_by("-pk")[: min(count, 100)]):
        with suppress(ProviderError):
            provider_for(messages[0].instance).mark_read(messages)


@clinic_task
def escalate(item_id: int) -> None:
    handoff.escalate(item_id)


@shared_task
def sweep_escalations() -> None:
    sweep(AttentionItem, escalate.name, "pk")
