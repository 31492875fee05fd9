"""Booking, moving and cancelling. The admin, the API and the assistant all come through here."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Contact
from common.errors import Conflict
from scheduling.models import Appointment, Patient, Professional, Reminder, Service, Source
from scheduling.models.appointment import ACTIVE
from scheduling.reminder_plan import drop_reminders, plan_reminders
from scheduling.reservations import claim_time, lock_professional, reserve


def visits() -> QuerySet[Appointment]:
    return Appointment.objects.select_related("patient__contact", "professional", "service").order_by("starts_at", "pk")


def upcoming_visits(contact: Contact) -> QuerySet[Appointment]:
    return visits().filter(patient__contact=contact, status__in=ACTIVE, starts_at__gt=timezone.now())


@transaction.atomic
def book_appointment(
    *, patient: Patient, professional: Professional, service: Service, starts_at: datetime, by: Source
) -> Appointment:
    slot = claim_time(professional, service, starts_at, contact=_asker(patient, by))
    appointment = Appointment.objects.create(
        patient=patient,
        professional=professional,
        service=service,
        starts_at=slot.starts_at,
        ends_at=slot.ends_at,
        source=by,
    )
    reserve(slot, appointment=appointment)
    plan_reminders(appointment, notice=_notice(Reminder.Kind.BOOKED, by))
    return appointment


@transaction.atomic
def move_appointment(
    appointment: Appointment, *, starts_at: datetime, professional: Professional | None = None, by: Source
) -> None:
    """Give a visit a new time in one step. It keeps its id, and its old time if the new one is refused."""
    target = professional or appointment.professional
    lock_professional(target)
    _lock(appointment)
    if not appointment.is_active:
        raise Conflict(_("This appointment is no longer active, so it cannot be moved."))
    if (appointment.starts_at, appointment.professional_id) == (starts_at, target.pk):
        return
    slot = claim_time(
        target, appointment.service, starts_at, contact=_asker(appointment.patient, by), moving=appointment
    )
    appointment.reservations.all().delete()
    reserve(slot, appointment=appointment)
    appointment.update(professional=target, starts_at=slot.starts_at, ends_at=slot.ends_at)
    drop_reminders(appointment)
    plan_reminders(appointment, notice=_notice(Reminder.Kind.MOVED, by))


@transaction.atomic
def cancel_appointment(appointment: Appointment, *, by: Source) -> None:
    """Free the time and stop the reminders. Cancelling twice changes nothing."""
    _lock(appointment)
    if appointment.status == Appointment.Status.CANCELLED:
        return
    appointment.update(status=Appointment.Status.CANCELLED, cancelled_by=by)
    appointment.reservations.all().delete()
    drop_reminders(appointment)


def _lock(appointment: Appointment) -> None:
    appointment.refresh_from_db(from_queryset=visits().select_for_update(of=["self"], no_key=True))


def _asker(patient: Patient, by: Source) -> Contact | None:
    return patient.contact if by == Source.ASSISTANT else None


def _notice(kind: Reminder.Kind, by: Source) -> Reminder.Kind | None:
    """The assistant's own reply is its confirmation."""
    return None if by == Source.ASSISTANT else kind
