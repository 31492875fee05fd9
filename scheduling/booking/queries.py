"""Finding visits."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from channels_app.models import Contact
from scheduling.models import Appointment, Source
from scheduling.models.appointment import ACTIVE, BY_PATIENT, EXPECTED
from tenants.clinics.hours import DAY, after_working_time, day_start
from tenants.models.compiled import compiled
from tenants.scope import current_clinic

Status = Appointment.Status
RECENT = timedelta(days=120)
STILL_OWED_FOR = timedelta(days=30)


def appointments() -> QuerySet[Appointment]:
    related = ["patient__contact", "professional", "service", "location", "health_plan"]
    return Appointment.objects.select_related(*related).order_by("starts_at", "pk")


def lock_appointment(appointment: Appointment) -> None:
    appointment.refresh_from_db(from_queryset=appointments().select_for_update(of=["self"], no_key=True))


def trip_of(appointment: Appointment) -> list[Appointment]:
    """It and the other procedures of its trip that are still to happen that day, or are owed a new time, in order."""
    if appointment.trip_id is None:
        return [appointment]
    is_open = Q(status__in=ACTIVE, starts_at__gt=timezone.now()) | Q(status=Status.DISPLACED)
    others = appointments().filter(is_open, trip=appointment.trip_id).exclude(pk=appointment.pk)
    return sorted([appointment, *(each for each in others if each.outing == appointment.outing)], key=_in_order)


def _in_order(appointment: Appointment) -> tuple[datetime, int]:
    return appointment.starts_at, appointment.pk


def by_outing(visits: Iterable[Appointment]) -> list[list[Appointment]]:
    """In order, with the procedures of a trip together."""
    outings: dict[object, list[Appointment]] = {}
    for visit in sorted(visits, key=_in_order):
        outings.setdefault(visit.outing, []).append(visit)
    return list(outings.values())


def _ahead(now: datetime) -> Q:
    return Q(status__in=ACTIVE) & (Q(starts_at__gt=now) | Q(in_arrival_order=True, ends_at__gt=now))


def upcoming_appointments(contact: Contact) -> QuerySet[Appointment]:
    return appointments().filter(_ahead(timezone.now()), patient__contact=contact)


@compiled
def _upcoming(contact_id: int, now: datetime) -> QuerySet[Appointment]:
    return appointments().filter(_ahead(now), patient__contact=contact_id)


def list_upcoming_appointments(contact: Contact) -> list[Appointment]:
    """`upcoming_appointments` for each step of a booking, which reads them all."""
    return list(_upcoming(contact.pk, timezone.now()))


def passes_future_limit(contact: Contact, more: int) -> bool:
    """Whether `more` visits would pass the limit of those that a phone books by itself. A series or a trip is one."""
    held = [each for each in list_upcoming_appointments(contact) if each.source in BY_PATIENT]
    count = len({each.series_id or each.outing for each in held}) + more
    return count > 1 and count > import_string(settings.FUTURE_VISITS_LIMIT)()


@compiled
def _since(contact_id: int, moment: datetime) -> QuerySet[Appointment]:
    named = appointments().select_related(None).select_related("patient", "professional", "service")
    return named.filter(patient__contact=contact_id, starts_at__gt=moment)


def recent_and_upcoming_appointments(contact: Contact) -> list[Appointment]:
    """Of any status."""
    return list(_since(contact.pk, timezone.now() - RECENT))


def changeable_appointments(*contacts: Contact) -> QuerySet[Appointment]:
    """The contacts' upcoming appointments, and those for which the clinic owes a new time."""
    now = timezone.now()
    return appointments().filter(_ahead(now) | _owed(now - STILL_OWED_FOR), patient__contact__in=contacts)


def _owed(since: datetime) -> Q:
    return Q(status=Status.DISPLACED, starts_at__gt=since)


@compiled
def _changeable(contact_id: int, now: datetime, owed_since: datetime) -> QuerySet[Appointment]:
    return appointments().filter(_ahead(now) | _owed(owed_since), patient__contact=contact_id)


def list_changeable_appointments(contact: Contact) -> list[Appointment]:
    """`changeable_appointments` for the reader, which needs them for most messages."""
    now = timezone.now()
    return list(_changeable(contact.pk, now, now - STILL_OWED_FOR))


def expected_today() -> QuerySet[Appointment]:
    """Today's appointments whose patient has not come in yet, even if their time has passed."""
    today = timezone.localdate()
    day = {"starts_at__gte": day_start(today), "starts_at__lt": day_start(today + DAY)}
    return appointments().filter(status__in=EXPECTED, **day)


def to_call() -> Q:
    """Who has not confirmed up to the end of the next working day, and who still needs a new time."""
    clinic, now = current_clinic(), timezone.now()
    next_opening = after_working_time(clinic, day_start(timezone.localdate() + DAY))
    until = day_start(timezone.localdate(next_opening) + DAY)
    return Q(status=Status.BOOKED, starts_at__gt=now, starts_at__lt=until) | Q(status=Status.DISPLACED)


def booked_between(closed: datetime, opens: datetime) -> Q:
    """What was booked with nobody at the desk, and still stands."""
    by_staff = Q(source__in=[Source.STAFF, Source.IMPORT, Source.AGENDA])
    return Q(created_at__gte=closed, created_at__lt=opens) & ~by_staff & ~Q(status=Status.CANCELLED)
