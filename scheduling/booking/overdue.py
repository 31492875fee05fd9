"""Visits whose wait has run out: for a deposit, or for the patient to choose a new time."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from channels_app.inbound.backlog import Reading, reading_of
from channels_app.models import Kind, Message, Origin
from channels_app.outbound.outbox import PROGRESS
from common.phones import display_phone
from common.round_trips import with_round_trips
from scheduling.booking.queries import appointments
from scheduling.booking.series import cancel_following
from scheduling.errors import AgendaRefused, AgendaUnavailable
from scheduling.models import Appointment, Notice, Policy, Source
from scheduling.notices.plan import drop_notices, plan_notice
from scheduling.payments.deposits import deposit_deadline
from tenants.attention import add_to_item, ask_for_attention, report_after_restore
from tenants.models import AttentionKind
from tenants.scope import current_clinic

Status = Appointment.Status
# A request that left later than this took some of the patient's time to pay.
PROMPTLY = timedelta(minutes=2)


def settle_overdue(appointment_id: int) -> bool:
    """Return False if it must wait, because something that the patient wrote in time may still be unread."""
    appointment = appointments().filter(pk=appointment_id, due_at__lte=timezone.now()).first()
    if appointment is None or appointment.due_at is None:
        return True
    contact, reading = appointment.patient.contact, Reading.DONE
    if contact and appointment.status == Status.AWAITING_DEPOSIT and not current_clinic().notices_held_since:
        reading = reading_of(contact, appointment.created_at, appointment.due_at)
    if reading != Reading.UNDER_WAY:
        _settle(appointment_id, is_in_doubt=reading == Reading.IN_DOUBT)
    return reading != Reading.UNDER_WAY


@with_round_trips
@transaction.atomic
def _settle(appointment_id: int, *, is_in_doubt: bool) -> None:
    now = timezone.now()
    appointment = (
        appointments().select_for_update(of=["self"], no_key=True).filter(pk=appointment_id, due_at__lte=now).first()
    )
    if appointment is None:
        return
    appointment.update(due_at=None)
    if appointment.status == Status.DISPLACED:
        ask_for_attention(AttentionKind.NEEDS_NEW_TIME, appointment, display_phone(appointment.patient.phone))
    elif current_clinic().notices_held_since:
        # It may have been paid since the backup, or its request may be among the held notices.
        drop_notices(appointment, Notice.DEPOSIT)
        report_after_restore(appointment, _("The deposit's deadline has passed. Mark it paid, or cancel the visit."))
    elif _sent_a_file(appointment) or _said_it_is_paid(appointment):
        ask_for_attention(AttentionKind.CHECK_DEPOSIT, appointment)
    elif (deadline := _fair_deadline(appointment)) is None:
        drop_notices(appointment, Notice.DEPOSIT)
        line = _("The request for the deposit never reached the patient, so the time is still held.")
        add_to_item(AttentionKind.CALL_PATIENT, appointment, line)
    elif deadline > now:
        appointment.update(due_at=deadline)
    elif is_in_doubt:
        line = _("The deadline has passed, but the patient may have written something that nobody has read.")
        ask_for_attention(AttentionKind.CHECK_DEPOSIT, appointment, line)
    else:
        try:
            cancel_following(appointment, by=Source.CLINIC, by_clinic=True)
            plan_notice(appointment, Notice.DEPOSIT_LAPSED)
        except AgendaRefused as refusal:
            line = _("The deposit was not paid, and the visit could not be cancelled.")
            ask_for_attention(AttentionKind.CHECK_AGENDA, appointment, f"{line} {refusal}")
        except AgendaUnavailable:
            pass  # an unclear answer opens its own item


def _fair_deadline(appointment: Appointment) -> datetime | None:
    """When the patient will have had the full time to pay, or None if our request never went to their phone."""
    if notice := appointment.reminders.filter(kind=Notice.DEPOSIT).order_by("pk").last():
        owed_at, parts = notice.planned_for, [notice.message]
        if notice.pix_message and not Policy.current().payment_link:  # the code is the only way to pay
            parts.append(notice.pix_message)
    elif appointment.source in (Source.ASSISTANT, Source.WAITLIST):
        replies = Message.objects.filter(chat__contact__patients=appointment.patient, is_confirmation=True)
        owed_at = appointment.created_at
        parts = [replies.filter(created_at__gte=owed_at).order_by("pk").first()]
    else:  # whoever booked it with no notice asked for the deposit themselves
        return appointment.created_at
    theirs = [part for part in parts if part and part.chat.contact_id == appointment.patient.contact_id]
    sent = [part.sent_at for part in theirs if part.sent_at and part.status in PROGRESS]
    if len(sent) < len(parts):
        return None
    return deposit_deadline(appointment.starts_at, max(sent)) if max(sent) - owed_at > PROMPTLY else owed_at


def _sent_a_file(appointment: Appointment) -> bool:
    """Whether the patient sent a file since booking. It may be the receipt, and a paid time must not be given away."""
    files = Message.objects.filter(origin=Origin.CONTACT, kind__in=[Kind.IMAGE, Kind.DOCUMENT])
    return files.filter(chat__contact__patients=appointment.patient, created_at__gt=appointment.created_at).exists()


def _said_it_is_paid(appointment: Appointment) -> bool:
    """Whether the patient said so since they were last asked. A model or an outside agent may have let it pass."""
    request = appointment.reminders.filter(kind=Notice.DEPOSIT).order_by("pk").last()
    since, contact = request.planned_for if request else appointment.created_at, appointment.patient.contact
    return contact is not None and import_string(settings.PAYMENT_CLAIM)(contact, since)
