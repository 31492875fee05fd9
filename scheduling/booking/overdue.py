"""Visits whose wait has run out: for a deposit, or for the patient to choose a new time."""

from contextlib import suppress

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Kind, Message, Origin
from common.phones import display_phone
from common.round_trips import with_round_trips
from scheduling.booking.queries import appointments
from scheduling.booking.series import cancel_following
from scheduling.errors import AgendaUnavailable
from scheduling.models import Appointment, Notice, Source
from scheduling.notices.plan import drop_notices, plan_notice
from tenants.attention import ask_for_attention, report_after_restore
from tenants.models import AttentionKind
from tenants.scope import current_clinic


@with_round_trips
@transaction.atomic
def settle_overdue(appointment_id: int) -> None:
    due = (
        appointments().select_for_update(of=["self"], no_key=True).filter(pk=appointment_id, due_at__lte=timezone.now())
    )
    appointment = due.first()
    if appointment is None:
        return
    appointment.update(due_at=None)
    if appointment.status == Appointment.Status.DISPLACED:
        ask_for_attention(AttentionKind.NEEDS_NEW_TIME, appointment, display_phone(appointment.patient.phone))
    elif current_clinic().notices_held_since:
        # It may have been paid since the backup, or its request may be among the held notices.
        drop_notices(appointment, Notice.DEPOSIT)
        report_after_restore(appointment, _("The deposit's deadline has passed. Mark it paid, or cancel the visit."))
    elif _sent_a_file(appointment):
        ask_for_attention(AttentionKind.CHECK_DEPOSIT, appointment)
    else:
        # If the outside agenda does not answer, that opens its own needs-attention item.
        with suppress(AgendaUnavailable):
            cancel_following(appointment, by=Source.CLINIC, by_clinic=True)
            plan_notice(appointment, Notice.DEPOSIT_LAPSED)


def _sent_a_file(appointment: Appointment) -> bool:
    """Whether the patient sent a file since booking. It may be the receipt, and a paid time must not be given away."""
    files = Message.objects.filter(origin=Origin.CONTACT, kind__in=[Kind.IMAGE, Kind.DOCUMENT])
    return files.filter(chat__contact__patients=appointment.patient, created_at__gt=appointment.created_at).exists()
