"""Booking, moving and cancelling. The admin, the API and the assistant all come through here."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Contact
from common.errors import Conflict
from scheduling.calendars.mirror import note_change
from scheduling.external_ids import unique_external_id
from scheduling.models import Appointment, Patient, Professional, Reminder, Service, Source
from scheduling.models.appointment import ACTIVE
from scheduling.reminder_plan import drop_reminders, plan_reminders
from scheduling.reservations import claim_time, lock_professional, reserve
from scheduling.wire import announce

Status = Appointment.Status
# Completed and no-show may replace each other, to undo a wrong click.
MAY_FOLLOW = {
    Status.CONFIRMED: [Status.BOOKED],
    Status.CANCELLED: ACTIVE,
    Status.COMPLETED: [*ACTIVE, Status.NO_SHOW],
    Status.NO_SHOW: [*ACTIVE, Status.COMPLETED],
}


def visits() -> QuerySet[Appointment]:
    return Appointment.objects.select_related("patient__contact", "professional", "service").order_by("starts_at", "pk")


def upcoming_visits(contact: Contact) -> QuerySet[Appointment]:
    return visits().filter(patient__contact=contact, status__in=ACTIVE, starts_at__gt=timezone.now())


@transaction.atomic
def book_appointment(
    *,
    patient: Patient,
    professional: Professional,
    service: Service,
    starts_at: datetime,
    by: Source,
    external_id: str = "",
    notify: bool = True,
) -> Appointment:
    slot = claim_time(professional, service, starts_at, contact=_asker(patient, by))
    with unique_external_id():
        appointment = Appointment.objects.create(
            patient=patient,
            professional=professional,
            service=service,
            starts_at=slot.starts_at,
            ends_at=slot.ends_at,
            source=by,
            external_id=external_id,
        )
    reserve(slot, appointment=appointment)
    plan_reminders(appointment, notice=_notice(Reminder.Kind.BOOKED, by) if notify else None)
    note_change(appointment)
    announce("created", appointment, by)
    return appointment


@transaction.atomic
def move_appointment(
    appointment: Appointment,
    *,
    starts_at: datetime,
    professional: Professional | None = None,
    by: Source,
    notify: bool = True,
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
    previous = timezone.localtime(appointment.starts_at).isoformat()
    # A confirmation was of the old time.
    appointment.update(professional=target, starts_at=slot.starts_at, ends_at=slot.ends_at, status=Status.BOOKED)
    drop_reminders(appointment)
    plan_reminders(appointment, notice=_notice(Reminder.Kind.MOVED, by) if notify else None)
    note_change(appointment)
    announce("rescheduled", appointment, by, previous_starts_at=previous)


def cancel_appointment(appointment: Appointment, *, by: Source) -> None:
    set_status(appointment, Status.CANCELLED, by=by)


@transaction.atomic
def set_status(appointment: Appointment, status: Appointment.Status, *, by: Source) -> None:
    """Confirm, complete or cancel a visit, or mark it a no-show. A repeat changes nothing."""
    _lock(appointment)
    if appointment.status == status:
        return
    if appointment.status not in MAY_FOLLOW[status]:
        names = {"old": appointment.get_status_display(), "new": status.label}
        raise Conflict(_("The status cannot go from “%(old)s” to “%(new)s”.") % names)
    if is_too_early(appointment, status):
        raise Conflict(_("The day of this visit has not come yet."))
    appointment.update(status=status, cancelled_by=by if status == Status.CANCELLED else "")
    if status == Status.CANCELLED:
        appointment.reservations.all().delete()
    if not appointment.is_active:
        drop_reminders(appointment)
    note_change(appointment)
    announce(status, appointment, by)


def is_too_early(appointment: Appointment, status: Appointment.Status) -> bool:
    is_ahead = timezone.localdate(appointment.starts_at) > timezone.localdate()
    return is_ahead and status in (Status.COMPLETED, Status.NO_SHOW)


def set_external_id(appointment: Appointment, external_id: str) -> None:
    with unique_external_id():
        appointment.update(external_id=external_id)


def _lock(appointment: Appointment) -> None:
    appointment.refresh_from_db(from_queryset=visits().select_for_update(of=["self"], no_key=True))


def _asker(patient: Patient, by: Source) -> Contact | None:
    return patient.contact if by == Source.ASSISTANT else None


def _notice(kind: Reminder.Kind, by: Source) -> Reminder.Kind | None:
    """The assistant's own reply is its confirmation."""
    return None if by == Source.ASSISTANT else kind
