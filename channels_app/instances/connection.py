"""Following a number's connection, and telling staff and the owner when it stays down."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import ConnectionState, Instance
from channels_app.outbound.outbox import wake_sender
from channels_app.outbound.staff_alerts import tell_owner_elsewhere
from channels_app.providers.base import Disconnected, OutcomeUnknown, ProviderError, TryLater
from channels_app.providers.events import Connection
from channels_app.providers.registry import provider_for
from common.wakeups import wake
from tenants.accounts.mail import mail
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.events.emitting import emit
from tenants.models import AttentionKind
from tenants.scope import current_clinic

# An outage shorter than this is not reported: gateways often drop their link and mend it by themselves.
BRIEF_OUTAGE = timedelta(minutes=2)
# WhatsApp delivers what was written meanwhile just after the link is back.
RESYNC = timedelta(minutes=1)
NEEDS_A_PERSON = (ConnectionState.LOGGED_OUT, ConnectionState.BLOCKED)


def connect(instance: Instance) -> None:
    """Create or recover the instance at its gateway, register our webhook, and fetch a QR code if one is needed."""
    connection = provider_for(instance).connect()
    back_in_use = {"state": ConnectionState.UNKNOWN, "due_at": timezone.now(), "caught_up_at": timezone.now()}
    Instance.objects.filter(pk=instance.pk, state=ConnectionState.RETIRED).update(**back_in_use)
    record_connection(instance, connection)


@transaction.atomic
def retire(instance: Instance) -> None:
    """Stop using a number and keep its conversations. The sender passes its queue to the clinic's other numbers."""
    record_connection(instance, Connection(ConnectionState.RETIRED))
    instance.update(due_at=None, down_since=None, alert_at=None, behind_until=None, next_send_at=None)
    instance.update(unread_since=None, refused_at=None, holds_notices=False)
    resolve(open_items(instance))
    wake_sender(instance)


def refresh_connection(instance: Instance) -> None:
    """Ask the provider how the number is. A failure is recorded too, and then raised."""
    try:
        connection = provider_for(instance).connection()
    except ProviderError as error:
        record_failure(instance, error)
        raise
    is_as_known = connection.state == instance.state and connection.own_address in ("", instance.own_address)
    if instance.is_down or instance.problem or connection.problem or not is_as_known:
        record_connection(instance, connection)


def poll_connection(instance: Instance) -> None:
    with suppress(ProviderError):
        refresh_connection(instance)


def record_failure(instance: Instance, error: ProviderError) -> None:
    """Take the number down if this error shows that nothing can be sent."""
    # A hosted provider may refuse its check for a permission that sending does not need. A gateway has no such case.
    has_broken = instance.traits.is_gateway and instance.first_connected_at
    if isinstance(error, Disconnected):
        record_connection(instance, Connection(error.state, problem=str(error)))
    elif isinstance(error, TryLater | OutcomeUnknown) or has_broken:
        record_connection(instance, Connection(ConnectionState.CLOSED, problem=str(error)))


@transaction.atomic
def record_connection(instance: Instance, connection: Connection) -> None:
    instance.refresh_from_db(from_queryset=Instance.objects.select_for_update(no_key=True))
    state, was, was_down, now = connection.state, instance.state, instance.is_down, timezone.now()
    if instance.is_retired:
        return
    if (was, state) == (ConnectionState.LOGGED_OUT, ConnectionState.CLOSED):
        return  # still logged out: this answer only leaves out why it is closed
    if instance.awaits_reconnecting and state == ConnectionState.CLOSED:
        return  # a closed number is polled, and its next good answer would lift the block
    is_open = state == ConnectionState.OPEN
    if state != was:
        data = {"state": state, "reason": "" if is_open else connection.problem or str(state.label)}
        emit("instance.status", lambda: data, instance_id=instance.pk)
    instance.update(
        state=state,
        problem=connection.problem[:300],
        qr_code=(connection.qr_code or instance.qr_code) if state == ConnectionState.CONNECTING else "",
        own_address=connection.own_address or instance.own_address,
        first_connected_at=instance.first_connected_at or (now if is_open else None),
        paired_at=now if is_open and (instance.qr_code or was == ConnectionState.LOGGED_OUT) else instance.paired_at,
    )
    is_first_pairing = state == ConnectionState.CONNECTING and not instance.first_connected_at
    if is_open and (was_down or instance.down_since):
        resolve(open_items(instance).filter(kind=AttentionKind.DISCONNECTED))
        if instance.down_since and now - instance.down_since > BRIEF_OUTAGE and instance.traits.is_gateway:
            instance.update(behind_until=max(now + RESYNC, instance.behind_until or now))
        instance.update(next_send_at=None, down_since=None, alert_at=None)
        wake_sender(instance)
    elif instance.is_down and state != was and not (is_first_pairing or instance.is_retired):
        _plan_alert(instance)


def _plan_alert(instance: Instance) -> None:
    now = timezone.now()
    if instance.down_since is None:
        instance.update(down_since=now, alert_at=now + BRIEF_OUTAGE)
    if instance.state in NEEDS_A_PERSON:
        _report_outage(instance)
        instance.update(alert_at=instance.alert_at and now)
    if instance.alert_at:
        instance.update(due_at=min(instance.alert_at, instance.due_at or instance.alert_at))
        wake("channels_app.tasks.check_number", instance.clinic_id, instance.pk, at=instance.due_at)


def _report_outage(instance: Instance) -> None:
    advice = _("Scan a new QR code.") if instance.state == ConnectionState.LOGGED_OUT else ""
    ask_for_attention(AttentionKind.DISCONNECTED, instance, instance.problem or advice, urgent=True)


def alert_owner_once(instance: Instance) -> None:
    clinic = current_clinic()
    link = settings.PUBLIC_BASE_URL + reverse("admin:channels_app_instance_connection", args=[instance.pk])
    subject = _("%(clinic)s: number %(number)s is disconnected") % {"clinic": clinic, "number": instance}
    text = _("%(subject)s. Answers and reminders are waiting. Connect it again: %(link)s") % {
        "subject": subject,
        "link": link,
    }
    with transaction.atomic():
        if not Instance.objects.filter(pk=instance.pk, alert_at__lte=timezone.now()).update(alert_at=None):
            return
        _report_outage(instance)
        tell_owner_elsewhere(instance, text)
    if clinic.owner_email:
        mail(clinic.owner_email, subject, text)
