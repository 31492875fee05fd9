"""Telling the vendor's system which patients have confirmed."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from scheduling.backends.systems.base import Vendor
from scheduling.errors import AgendaUnavailable
from scheduling.models import Appointment, RemoteStatus
from scheduling.syncing.connection import copies
from scheduling.syncing.copies import UNCONFIRMED, Directory, Reading
from tenants.attention import ask_for_attention, items_about
from tenants.models import AttentionKind

# More than this wait for the next reading, so that a backlog cannot outlast its lease.
AT_A_TIME = 30
# One that keeps failing while the rest of the system works then goes to staff.
TRIED_FOR = timedelta(minutes=10)


def _owed() -> QuerySet[Appointment]:
    with_staff = items_about(Appointment).filter(
        kind=AttentionKind.CHECK_AGENDA, subject_id=OuterRef("pk"), created_at__gte=OuterRef("confirmed_at")
    )
    confirmed = copies().filter(status=Appointment.Status.CONFIRMED, starts_at__gt=timezone.now())
    return confirmed.filter(~Exists(with_staff), remote_status__in=UNCONFIRMED)


def write_confirmations(vendor: Vendor) -> None:
    """One that meets an outage stays owed, and each later reading tries it again."""
    owed = list(_owed().order_by("starts_at")[:AT_A_TIME])
    if not owed:
        return
    directory = Directory()
    for copy in owed:
        try:
            _write(Reading(vendor, directory), copy)
        except AgendaUnavailable as refusal:
            if refusal.is_an_outage:
                vendor.account()  # raises if the fault is not in this visit
                if copy.confirmed_at and timezone.now() - copy.confirmed_at < TRIED_FOR:
                    continue
            line = _("The patient confirmed. Mark it there by hand.")
            ask_for_attention(AttentionKind.CHECK_AGENDA, copy, f"{line} {refusal}")


def _write(reading: Reading, copy: Appointment) -> None:
    """The visit is read first: confirming one that their desk has cancelled would bring it back."""
    visit = reading.vendor.visit(copy.remote_id)
    if visit is None or reading.has_changed(visit, copy):
        reading.apply(copy.remote_id, visit)
    if not (visit and visit.starts_at):
        return
    same = _owed().filter(pk=copy.pk, remote_id=visit.id, starts_at=visit.starts_at, remote_status=visit.status)
    if same.exists():
        reading.vendor.confirm(visit.id)
        # `updated_at` tells a reading under way that what it read is older than this.
        same.update(remote_status=RemoteStatus.CONFIRMED, updated_at=timezone.now())
