"""Free times as the page shows them: some days at once, and each time once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import groupby

from django.utils import timezone

from scheduling.availability.need import Need, Slot
from scheduling.availability.rules import bookable_day, last_bookable_day
from scheduling.backends import agenda_for
from scheduling.booking.queries import list_upcoming_appointments
from scheduling.errors import SlotTaken
from scheduling.models import Appointment, Professional
from tenants.clinics.hours import DAY

READ_AT_ONCE = timedelta(days=14)
DAYS_SHOWN = 5
TIMES_SHOWN = 120


@dataclass(frozen=True)
class FreeDays:
    days: list[tuple[date, list[Slot]]]
    # The first day with free times that is not shown.
    next_day: date | None


def free_days(need: Need, first_day: date) -> FreeDays:
    days: list[tuple[date, list[Slot]]] = []
    for day, slots in groupby(_slots_from(need, first_day), lambda slot: timezone.localdate(slot.starts_at)):
        if len(days) == DAYS_SHOWN or sum(len(times) for _day, times in days) >= TIMES_SHOWN:
            return FreeDays(days, day)
        days.append((day, [next(same) for _start, same in groupby(slots, lambda slot: slot.starts_at)]))
    return FreeDays(days, None)


def _slots_from(need: Need, first_day: date) -> Iterator[Slot]:
    day = max(first_day, timezone.localdate())
    while day <= last_bookable_day():
        yield from _slots(need, day, day + READ_AT_ONCE)
        day += READ_AT_ONCE + DAY


def _slots(need: Need, first_day: date, last_day: date) -> Iterator[Slot]:
    moving, others = need.moving, other_visits(need)
    current = (moving.starts_at, moving.professional) if moving and moving.is_active else None
    for slot in agenda_for(moving).find_times(need, first_day, last_day):
        if (slot.starts_at, slot.professional) != current and not clashes(slot, others):
            yield slot


def offered_slot(need: Need, professional: Professional, starts_at: datetime) -> Slot:
    """Only a time that the page would list: one between them would spoil two."""
    day = bookable_day(starts_at)
    for slot in _slots(replace(need, professional=professional), day, day):
        if slot.starts_at == starts_at:
            return slot
    raise SlotTaken


def other_visits(need: Need) -> list[Appointment]:
    ahead = list_upcoming_appointments(need.holder) if need.holder else []
    return [each for each in ahead if each.patient == need.patient and each != need.moving]


def clashes(slot: Slot, visits: list[Appointment]) -> bool:
    """Nobody can be with two professionals at once. A block in order of arrival leaves time for other visits."""
    timed = (each for each in visits if not (each.in_arrival_order or slot.places_left))
    return any(each.starts_at < slot.ends_at and slot.starts_at < each.ends_at for each in timed)
