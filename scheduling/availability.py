"""Which times are free. Booking checks a time against the same windows that offers are cut from."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from channels_app.models import Contact
from scheduling.calendars.busy import busy_intervals
from scheduling.models import Appointment, Professional, Reservation, Service, TimeOff, WorkingHours
from tenants.hours import DAY, instant
from tenants.scope import current_clinic

Interval = tuple[datetime, datetime]


@dataclass(frozen=True, slots=True)
class Slot:
    professional: Professional
    starts_at: datetime
    ends_at: datetime


def earliest_start(*, for_patient: bool) -> datetime:
    return timezone.now() + timedelta(minutes=current_clinic().notice_minutes if for_patient else 0)


def last_bookable_day() -> date:
    return timezone.localdate() + timedelta(days=current_clinic().horizon_days)


def providers_of(service: Service) -> QuerySet[Professional]:
    return Professional.objects.filter(services=service, active=True)


def windows(hours: Iterable[WorkingHours], day: date) -> list[Interval]:
    zone = current_clinic().zone
    return [
        (instant(day, period.start, zone), instant(day, period.end, zone))
        for period in hours
        if period.weekday == day.weekday()
    ]


def blocking_reservations(contact: Contact | None, moving: Appointment | None) -> QuerySet[Reservation]:
    """Everything that takes up time, but for lapsed holds, the asker's own holds and the visit being moved."""
    reservations = Reservation.objects.filter(Q(held_until=None) | Q(held_until__gt=timezone.now()))
    if contact:
        reservations = reservations.exclude(held_for=contact)
    return reservations.exclude(appointment=moving) if moving else reservations


def free_slots(
    service: Service,
    first_day: date,
    last_day: date,
    *,
    professional: Professional | None = None,
    contact: Contact | None = None,
    moving: Appointment | None = None,
) -> Iterator[Slot]:
    """Free times on these local dates, earliest first. With a `contact`, the notice owed by patients applies."""
    first_day, last_day = max(first_day, timezone.localdate()), min(last_day, last_bookable_day())
    if first_day > last_day or not service.active:
        return
    people = providers_of(service).prefetch_related("hours")
    professionals = list(people.filter(pk=professional.pk) if professional else people)
    zone, earliest = current_clinic().zone, earliest_start(for_patient=contact is not None)
    span = instant(first_day, time.min, zone), instant(last_day + DAY, time.max, zone)
    busy = _busy_times(professionals, span, blocking_reservations(contact, moving))
    duration, step = service.duration, service.step

    for day in (first_day + DAY * offset for offset in range((last_day - first_day).days + 1)):
        slots = []
        for person in professionals:
            starts = {start for window in windows(person.hours.all(), day) for start in _grid(window, duration, step)}
            slots += [
                Slot(person, start, start + duration)
                for start in starts
                if start >= earliest and busy[person.resource].is_free(start, start + duration)
            ]
        yield from sorted(slots, key=lambda slot: (slot.starts_at, slot.professional.pk))


def _grid(window: Interval, duration: timedelta, step: timedelta) -> Iterator[datetime]:
    start, end = window
    while start + duration <= end:
        yield start
        start += step


class _Busy:
    """Intervals merged and sorted, so that each question is one binary search."""

    def __init__(self, intervals: Iterable[Interval]) -> None:
        self.starts: list[datetime] = []
        self.ends: list[datetime] = []
        for start, end in sorted(intervals):
            if self.ends and start <= self.ends[-1]:
                self.ends[-1] = max(self.ends[-1], end)
            else:
                self.starts.append(start)
                self.ends.append(end)

    def is_free(self, start: datetime, end: datetime) -> bool:
        following = bisect_right(self.ends, start)
        return following == len(self.ends) or self.starts[following] >= end


def _busy_times(
    professionals: Sequence[Professional], span: Interval, reservations: QuerySet[Reservation]
) -> dict[str, _Busy]:
    within = {"ends_at__gt": span[0], "starts_at__lt": span[1]}
    resources = {person.pk: person.resource for person in professionals}
    intervals: dict[str, list[Interval]] = defaultdict(list)
    taken = reservations.filter(resource__in=resources.values(), **within)
    for resource, start, end in taken.values_list("resource", "starts_at", "ends_at"):
        intervals[resource].append((start, end))
    away = TimeOff.objects.filter(professional__in=professionals, **within)
    in_google = busy_intervals(professionals, *span)
    for professional_id, start, end in [*away.values_list("professional", "starts_at", "ends_at"), *in_google]:
        intervals[resources[professional_id]].append((start, end))
    return {resource: _Busy(intervals[resource]) for resource in resources.values()}
