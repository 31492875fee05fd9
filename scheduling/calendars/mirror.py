"""Noting which events may be out of step. Nothing here calls Google, so nothing here can slow a booking."""

import hashlib
import uuid
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.phones import display_phone
from common.wakeups import wake
from scheduling.models import Appointment, LinkedCalendar, MirroredEvent
from tenants.scope import current_clinic

# The statuses whose appointments have no event in Google.
LEFT_OUT = ("cancelled", "displaced")
# We forget an event this long after its visit, and leave it as it is in Google.
REMEMBERED_FOR = timedelta(days=30)


def note_change(appointment: Appointment) -> None:
    """Mark the appointment's events as due.

    Call this in the transaction of every booking, move and change of status.
    """
    calendars = dict(LinkedCalendar.objects.filter(gets_appointments=True).values_list("professional", "google_id"))
    if not calendars:
        return
    request_check(MirroredEvent.objects.filter(appointment=appointment))
    calendar_id = calendars.get(appointment.professional_id)
    if calendar_id and appointment.status not in LEFT_OUT and appointment.ends_at > timezone.now() - REMEMBERED_FOR:
        add_events([appointment], calendar_id)


def add_events(appointments: Iterable[Appointment], calendar_id: str) -> None:
    now = timezone.now()
    events = [
        MirroredEvent(appointment=appointment, calendar_id=calendar_id, event_id=new_event_id(), due_at=now)
        for appointment in appointments
    ]
    if events:
        MirroredEvent.objects.bulk_create(events, ignore_conflicts=True)
        wake_writer()


def request_check(events: QuerySet[MirroredEvent]) -> None:
    if events.update(due_at=timezone.now(), revision=F("revision") + 1):
        wake_writer()


def wake_writer(at: datetime | None = None) -> None:
    wake("scheduling.calendars.tasks.write_next_event", current_clinic().pk, at=at)


def upcoming_events() -> QuerySet[MirroredEvent]:
    return MirroredEvent.objects.filter(appointment__ends_at__gt=timezone.now())


def new_event_id() -> str:
    return current_clinic().uid.hex + uuid.uuid4().hex


def is_ours(event_id: str) -> bool:
    """Another clinic's events in the same calendar are not ours, so they count as busy."""
    return event_id.startswith(current_clinic().uid.hex)


def title_of(appointment: Appointment, *, full_names: bool) -> str:
    patient = appointment.patient
    if patient.is_test:
        with translation.override(current_clinic().language):
            return "[{}] {}".format(_("Test"), patient.first_name)
    if not full_names:
        return patient.first_name
    return f"{patient.name} · {display_phone(patient.phone)}" if patient.phone else patient.name


def wording_digest(appointment: Appointment, *, full_names: bool) -> str:
    """Tells whether an event's text is out of date, with no second copy of a patient's name."""
    text = f"{title_of(appointment, full_names=full_names)}\n{appointment.professional}"
    return hashlib.sha256(text.encode()).hexdigest()
