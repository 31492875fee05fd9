"""Free times: those of Feegow's schedule, less those that its desk has blocked."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Annotated, NamedTuple

from django.utils import timezone
from pydantic import BaseModel

from scheduling.backends.systems.base import FreeTime, Wanted
from scheduling.backends.systems.feegow.api import Api, NotFound
from scheduling.backends.systems.feegow.formats import Id, Keyed, Text, Texts, between, clock_from, day_from, spans
from scheduling.backends.systems.feegow.rooms import Rooms
from tenants.clinics.hours import instant
from tenants.scope import current_clinic

# No source says how many days one search may span.
DAYS_AT_A_TIME = 60


class TimesByRoom(BaseModel):
    local_id: Annotated[dict[Id, Annotated[dict[date, list[time]], Keyed]], Keyed] = {}


class Schedule(BaseModel):
    profissional_id: Annotated[dict[Id, TimesByRoom], Keyed] = {}


class Lock(BaseModel):
    date_start: Text = ""
    date_end: Text = ""
    time_start: Text = ""
    time_end: Text = ""
    professional_id: Text = ""
    week_day: Texts = []
    units: Texts = []


class Opening(NamedTuple):
    time: FreeTime
    room: str


def find_openings(
    api: Api, rooms: Rooms, wanted: Wanted, professionals: list[str], first: date, last: date
) -> list[Opening]:
    parts = spans(first, last, DAYS_AT_A_TIME)
    return [each for span in parts for each in _openings(api, rooms, wanted, professionals, *span)]


def _openings(
    api: Api, rooms: Rooms, wanted: Wanted, professionals: list[str], first: date, last: date
) -> list[Opening]:
    query = {
        "tipo": "P",
        "procedimento_id": wanted.service,
        **between(first, last),
        "unidade_id": wanted.unit,  # 0 is the main unit, and none is every unit
        "convenio_id": wanted.plan,
        "profissional_id": "" if professionals[1:] else professionals[0],
    }
    schedule = Schedule()
    with suppress(NotFound):
        schedule = api.get("appoints/available-schedule", Annotated[Schedule, Keyed], **query)
    found = [
        Opening(FreeTime(doctor, instant(day, clock, current_clinic().zone), rooms.unit_of(room)), room)
        for doctor, times in schedule.profissional_id.items()
        for room, days in times.local_id.items()
        for day, clocks in days.items()
        for clock in clocks
        if doctor in professionals and first <= day <= last
    ]
    # The schedule may still list the times that the desk has blocked.
    locks = api.rows("lock/list", Lock, date_start=str(first), date_end=str(last)) if found else []
    return [each for each in found if not any(_blocks(lock, each.time, wanted.minutes) for lock in locks)]


def _blocks(lock: Lock, free: FreeTime, minutes: int) -> bool:
    start = timezone.localtime(free.starts_at)
    day, units, weekdays = start.date(), set(filter(None, lock.units)), set(filter(None, lock.week_day))
    if lock.professional_id not in ("", "0", free.professional) or (units and free.unit not in units):
        return False
    first, last = day_from(lock.date_start), day_from(lock.date_end)
    # No source says whether 1 is Sunday or Monday, so a day is blocked if either reading blocks it.
    is_that_weekday = not weekdays or bool(weekdays & {str(day.isoweekday()), str(day.isoweekday() % 7 + 1)})
    if not (first and first <= day <= (last or first) and is_that_weekday):
        return False
    opens, closes = clock_from(lock.time_start) or time.min, clock_from(lock.time_end)
    is_over = closes is not None and time.min < closes <= start.time()  # 00:00 is the end of the day
    return not is_over and start + timedelta(minutes=minutes) > datetime.combine(day, opens, start.tzinfo)
