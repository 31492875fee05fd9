"""Announcing a change. The event is stored in the change's own transaction, so neither exists without the other."""

import json
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from ulid import ULID

from common.wakeups import wake
from tenants.api.ids import public_id
from tenants.models import Delivery, Webhook

EMITTED = [
    *(f"message.{name}" for name in ("received", "sent", "reaction", "status", "edited", "revoked", "transcribed")),
    *(f"appointment.{name}" for name in ("created", "rescheduled", "confirmed", "cancelled", "no_show", "completed")),
    *(f"appointment.{name}" for name in ("arrived", "displaced", "deposit_paid", "reopened", "updated")),
    *(f"patient.{name}" for name in ("created", "updated", "deleted", "merged")),
    "call.ended",
    "agent.failed",
    "agent.handoff",
    "contact.opted_out",
    "contact.opted_in",
    "instance.status",
]
# Programs written for LiteZap may subscribe to these. They never fire here.
ACCEPTED = [
    *(f"agent.{name}" for name in ("lead", "appointment_requested", "order_draft")),
    *(f"call.{name}" for name in ("received", "accepted")),
    *(f"instance.{name}" for name in ("qr", "pair_code", "paired")),
    "message.poll_vote",
    "message.button_reply",
    "chat.updated",
    "chat.presence",
    "group.updated",
    "history.synced",
]
SUBSCRIBABLE = {"*", *EMITTED, *ACCEPTED, *(f"{name.partition('.')[0]}.*" for name in EMITTED + ACCEPTED)}
# Whether the clinic has any webhook: one annotation for a query of clinics, one for a query of a clinic's rows.
HAS_WEBHOOKS, CLINIC_HAS_WEBHOOKS = (
    Exists(QuerySet(Webhook).filter(clinic=OuterRef(clinic))) for clinic in ("pk", "clinic")
)


def utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def emit(
    event_type: str, data: Callable[[], dict[str, Any]], *, instance_id: int | None = None, event_id: str = ""
) -> None:
    """Queue the event for each webhook that wants it. `data` is only called if one does."""
    if webhooks := _subscribers(event_type, instance_id):
        _queue(webhooks, event_type, data(), instance_id, event_id)


def emit_each(event_type: str, data: Iterable[dict[str, Any]]) -> None:
    """`data` is only walked if a webhook wants the events."""
    if webhooks := _subscribers(event_type, None):
        for each in data:
            _queue(webhooks, event_type, each, None, "")


def _subscribers(event_type: str, instance_id: int | None) -> list[Webhook]:
    return [
        webhook
        for webhook in Webhook.objects.defer("secret")
        if _wants(webhook.events, event_type) and webhook.only_instance in (None, instance_id)
    ]


def _queue(
    webhooks: list[Webhook], event_type: str, data: dict[str, Any], instance_id: int | None, event_id: str
) -> None:
    now, event_id = timezone.now(), event_id or f"evt_{ULID()}"
    envelope = {
        "id": event_id,
        "type": event_type,
        "version": 1,
        "instance_id": public_id("inst", instance_id) if instance_id else None,
        "timestamp": int(now.timestamp() * 1000),
        "data": data,
    }
    body = json.dumps(envelope, ensure_ascii=False)
    for webhook in webhooks:
        due_at = now if webhook.enabled else None
        Delivery.objects.create(webhook=webhook, event_id=event_id, event_type=event_type, body=body, due_at=due_at)
        wake_courier(webhook)


def wake_courier(webhook: Webhook, at: datetime | None = None) -> None:
    if webhook.enabled:
        wake("tenants.tasks.deliver_next", webhook.clinic_id, webhook.pk, at=at)


def _wants(patterns: Iterable[str], event_type: str) -> bool:
    return any(pattern in ("*", event_type, f"{event_type.partition('.')[0]}.*") for pattern in patterns)
