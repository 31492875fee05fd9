"""Turning an outside agenda on and off."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common import http
from common.errors import Conflict, Refusal
from common.round_trips import round_trip, with_round_trips
from scheduling.backends.client import read_soon
from scheduling.backends.systems import vendor_of
from scheduling.backends.systems.base import Vendor
from scheduling.errors import AgendaUnavailable
from scheduling.models import Appointment, Connector, RemotePatient, RemoteRecord, RemoteStatus
from scheduling.models.connector import NOT_THERE
from scheduling.notices.agenda_check import release_reminders
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.events.webhooks import new_secret
from tenants.models import AttentionKind

LONGEST_TOKEN = 4096


@with_round_trips
@transaction.atomic
def save_connector(connector: Connector, *, token: str = "") -> str | None:
    """Save it, with a new `token` if one is given.

    If the clinic's own server has no secret, make one and return it: it is not shown again.
    """
    stored = Connector.objects.select_for_update(no_key=True).first() or Connector()
    # A vendor's token is never sent to another.
    connector.token = token.strip() or (stored.token if stored.system == connector.system else "")
    vendor, made = vendor_of(connector), None
    if vendor is None:
        if token:
            raise Refusal(_("Choose the system that this token is for."), field="system")
        if connector.url or connector.enabled:
            http.check_url(connector.url, field="url")
        made = None if connector.secret else new_secret()
        connector.secret = made or connector.secret
    if connector.enabled or token:
        _enter_account(connector, stored, f"{connector.system}:{_account_at(vendor)}" if vendor else "")
    connector.due_at = timezone.now() if vendor and connector.enabled else None
    connector.failing_since, connector.problem = None, ""
    connector.save()
    resolve(open_items(connector).filter(kind=AttentionKind.AGENDA_FAILING))
    if vendor and connector.enabled:
        if not stored.enabled:
            _report_cancelled_while_off()
        read_everything_again(connector)
    else:
        release_reminders()
    return made


def _account_at(vendor: Vendor) -> str:
    token = vendor.connector.token
    if not token:
        raise Refusal(_("Paste the token that %(system)s gave you.") % {"system": vendor.name}, field="new_token")
    if len(token) > LONGEST_TOKEN or not (token.isascii() and token.isprintable()) or " " in token:
        raise Refusal(_("This is not a token. Copy it again, with nothing before or after it."), field="new_token")
    try:
        return round_trip("account", vendor.account)
    except AgendaUnavailable as error:
        raise Refusal(str(error), field="new_token") from error


def _enter_account(connector: Connector, stored: Connector, account: str) -> None:
    """Another account uses the same ids for other people and visits, so every id of the last one is forgotten."""
    if account == stored.account:
        return
    if stored.enabled:
        text = _("The agenda is connected to another system or account. To change that, switch it off and save first.")
        raise Conflict(text)
    copies().update(remote_id="", remote_status="")
    RemoteRecord.objects.all().delete()
    RemotePatient.objects.all().delete()
    connector.account, connector.notes, connector.left_out, connector.read_at = account, {}, {}, None


def copies() -> QuerySet[Appointment]:
    """The appointments that stand for a visit in the other system, oldest first."""
    return Appointment.objects.exclude(remote_id__in=["", NOT_THERE]).order_by("pk")


def _report_cancelled_while_off() -> None:
    cancelled = copies().filter(status=Appointment.Status.CANCELLED, starts_at__gt=timezone.now())
    for appointment in cancelled.exclude(remote_status=RemoteStatus.CANCELLED).select_related("patient"):
        detail = gettext_lazy("It was cancelled here while the connection was off. Cancel it there too.")
        ask_for_attention(AttentionKind.CHECK_AGENDA, appointment, detail)


def read_everything_again(connector: Connector) -> None:
    Connector.objects.filter(pk=connector.pk).update(catalog_read_at=None, later_days_due_at=None)
    read_soon()


@transaction.atomic
def forget_token() -> None:
    connector = Connector.objects.select_for_update(no_key=True).get()
    connector.update(token="", enabled=False)
    save_connector(connector)


def lock_connection(connector: Connector) -> bool:
    """Whether it is still on, for the same account. What was read before it changed must not be written."""
    same = Connector.objects.filter(pk=connector.pk, enabled=True, system=connector.system, account=connector.account)
    return bool(same.select_for_update(no_key=True).values_list("pk"))
