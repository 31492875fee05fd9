from contextlib import suppress
from datetime import timedelta

from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from channels_app.conversations import handoff, transfers
from channels_app.inbound import missed_calls
from channels_app.inbound.backlog import note_downtime
from channels_app.instances import health
from channels_app.models import ChatJob, Instance, Lane, Message, Origin
from channels_app.outbound import sender
from channels_app.outbound.send_rules import INITIATED
from channels_app.providers.base import ProviderError
from channels_app.providers.registry import provider_for
from tenants.models import AttentionItem
from tenants.work.clinic_tasks import bulk_task, clinic_task
from tenants.work.sweeps import sweep


@clinic_task
def send_next(instance_id: int) -> None:
    sender.send_next(instance_id)


@bulk_task(threads=24)
def send_in_bulk(instance_id: int) -> None:
    sender.send_next(instance_id)


@shared_task
def sweep_outbox() -> None:
    note_downtime()
    rested = ~Q(instance__next_send_at__gt=timezone.now())
    sweep(Message, send_next.name, "instance_id", only=rested & Q(lane__in=[Lane.URGENT, Lane.LIVE]))
    sweep(Message, send_in_bulk.name, "instance_id", only=rested & Q(lane__in=INITIATED), together=20)


@clinic_task
def send_read_receipts(chat_id: int, count: int) -> None:
    """Read receipts are a courtesy, so they are tried once and have no sweep."""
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


@clinic_task
def check_number(instance_id: int) -> None:
    health.check(instance_id)


@clinic_task
def run_errand(job_id: int) -> None:
    """Run a chat job. A broker may hold wake-ups under this name, so it stays."""
    job = ChatJob.objects.select_related("chat__instance").filter(pk=job_id, due_at__isnull=False).first()
    if job and job.kind == ChatJob.Kind.TRANSFER:
        transfers.transfer(job)
    elif job:
        missed_calls.answer_missed_call(job)


@shared_task
def sweep_numbers() -> None:
    # Spread the checks until the next sweep: dozens at once would hold up the replies of that moment.
    sweep(Instance, check_number.name, "pk", together=4, over=timedelta(seconds=5))
    sweep(ChatJob, run_errand.name, "pk")
