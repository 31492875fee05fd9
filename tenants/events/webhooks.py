"""Setting up webhooks, and delivering their events at least once."""

import secrets
from datetime import timedelta

import httpx2
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from common import http
from common.errors import Conflict, Refusal
from common.signed_calls import post_signed
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.events.emitting import SUBSCRIBABLE, wake_courier
from tenants.models import AttentionKind, Delivery, Webhook
from tenants.scope import all_clinics

MAX_WEBHOOKS = 20
TIMEOUT_SECONDS = 10
LEASE = timedelta(seconds=30)
LONGEST_WAIT_SECONDS = 3600
RETRY_FOR = timedelta(hours=24)
# A receiver that fails for less than this is probably restarting.
BRIEF_OUTAGE = timedelta(minutes=15)
KEPT_FOR = timedelta(days=30)
# A worker holds a timed wake-up in memory, so longer waits are left to the sweep.
LONGEST_TIMER = timedelta(minutes=1)


def new_secret() -> str:
    return f"whsec_{secrets.token_urlsafe(32)}"


@transaction.atomic
def save_webhook(webhook: Webhook) -> str | None:
    """Save the webhook. If its secret is empty, make one and return it: it is not shown again."""
    http.check_url(webhook.url, field="url")
    if not webhook.events:
        raise Refusal(_("Choose at least one event."), field="events")
    if unknown := [name for name in webhook.events if name not in SUBSCRIBABLE]:
        raise Refusal(_("Unknown event: %(name)s") % {"name": unknown[0]}, field="events")
    if webhook.pk is None and Webhook.objects.count() >= MAX_WEBHOOKS:
        raise Conflict(_("A clinic can have at most %(count)s webhooks.") % {"count": MAX_WEBHOOKS})
    made = None if webhook.secret else new_secret()
    webhook.secret = made or webhook.secret
    # Name the fields, so as not to overwrite `busy_until`, which a delivery under way may be writing.
    webhook.save(update_fields=["url", "events", "secret", "enabled"] if webhook.pk else None)

    waiting = webhook.deliveries.filter(status=Delivery.Status.PENDING)
    waiting.update(due_at=timezone.now() if webhook.enabled else None, gives_up_at=None)
    wake_courier(webhook)
    return made


@transaction.atomic
def remove_webhook(webhook: Webhook) -> None:
    resolve(open_items(webhook))
    webhook.delete()


@transaction.atomic
def replay(delivery: Delivery) -> None:
    """Send an event again, with the same id and a fresh day of retries."""
    due_at = timezone.now() if delivery.webhook.enabled else None
    delivery.update(status=Delivery.Status.PENDING, due_at=due_at, attempts=0, gives_up_at=None)
    wake_courier(delivery.webhook)


@transaction.atomic
def replay_failed(webhook: Webhook) -> None:
    """Send every failed delivery of the webhook again, as after an outage."""
    due_at = timezone.now() if webhook.enabled else None
    failed = webhook.deliveries.filter(status=Delivery.Status.FAILED)
    failed.update(status=Delivery.Status.PENDING, due_at=due_at, attempts=0, gives_up_at=None)
    wake_courier(webhook)


def deliver_next(webhook_id: int) -> None:
    now = timezone.now()
    due = (
        Delivery.objects.filter(webhook=webhook_id, due_at__lte=now).select_related("webhook").order_by("due_at", "pk")
    )
    idle = Webhook.objects.filter(Q(busy_until=None) | Q(busy_until__lte=now), pk=webhook_id, enabled=True)
    with transaction.atomic():
        if not (due.exists() and idle.update(busy_until=now + LEASE)):
            return
        delivery = due.first()
        if delivery is not None:
            gives_up_at = delivery.gives_up_at or now + RETRY_FOR
            delivery.update(attempts=delivery.attempts + 1, due_at=now + LEASE, gives_up_at=gives_up_at)
    if delivery is not None:
        _record(delivery, *_post(delivery))


def _post(delivery: Delivery) -> tuple[int | None, str]:
    """The receiver's status code, and what went wrong if anything did."""
    try:
        response = post_signed(
            delivery.webhook.url,
            delivery.webhook.secret,
            delivery.body.encode(),
            event_id=delivery.event_id,
            event_type=delivery.event_type,
            user_agent="LiteZap-Webhook/1",
            timeout=TIMEOUT_SECONDS,
        )
    except httpx2.HTTPError as error:
        return None, str(http.explain(error))
    return response.status_code, "" if response.is_success else f"HTTP {response.status_code}"


@transaction.atomic
def _record(delivery: Delivery, status_code: int | None, error: str) -> None:
    webhook, now = delivery.webhook, timezone.now()
    if not Webhook.objects.filter(pk=webhook.pk).update(busy_until=None):
        return  # the webhook was removed during the delivery
    retry_at = now + timedelta(seconds=min(2 ** (delivery.attempts - 1), LONGEST_WAIT_SECONDS))
    outcome = {"last_status_code": status_code, "last_error": error}
    if not error:
        delivery.update(status=Delivery.Status.DELIVERED, due_at=None, **outcome)
    elif delivery.gives_up_at and retry_at > delivery.gives_up_at:
        delivery.update(status=Delivery.Status.FAILED, due_at=None, **outcome)
        ask_for_attention(AttentionKind.WEBHOOK_FAILED, webhook, error)
    else:
        delivery.update(due_at=retry_at, **outcome)
        if retry_at - now <= LONGEST_TIMER:
            wake_courier(webhook, at=retry_at)
    _note_health(webhook, error)
    if webhook.deliveries.filter(due_at__lte=now).exists():
        wake_courier(webhook)


def _note_health(webhook: Webhook, error: str) -> None:
    """Staff have an item while the receiver keeps failing, or lacks an event that we gave up on."""
    now = timezone.now()
    if error:
        since = webhook.failing_since or now
        webhook.update(failing_since=since, last_error=error)
        if now - since >= BRIEF_OUTAGE:
            ask_for_attention(AttentionKind.WEBHOOK_FAILED, webhook, error)
        return
    if webhook.failing_since:
        webhook.update(failing_since=None, last_error="")
    if open_items(webhook).exists() and not webhook.deliveries.filter(status=Delivery.Status.FAILED).exists():
        resolve(open_items(webhook))


def forget_old_deliveries() -> None:
    with all_clinics():
        old = Delivery.objects.filter(created_at__lt=timezone.now() - KEPT_FOR - RETRY_FOR)
        old.filter(due_at=None).delete()
