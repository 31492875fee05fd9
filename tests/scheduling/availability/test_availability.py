"""Offers are compared with a naive oracle that walks the clock minute by minute, around clock changes."""

import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduling.availability.need import Need
from scheduling.backends import agenda_for
from scheduling.booking.absences import save_time_off
from scheduling.booking.appointments import book_appointment
from scheduling.catalog.records import save_professional, save_service
from scheduling.errors import TimeRefused
from scheduling.models import Professional, Service, Source, TimeOff, WorkingHours
from tenants.clinics.hours import quiet_period
from tenants.models import Clinic
from tenants.scope import clinic_scope
from tests.world import make_clinic, set_policy

CLOCK_CHANGES = [
    ("America/New_York", date(2026, 3, 8)),
    ("America/New_York", date(2026, 11, 1)),
    ("America/Santiago", date(2026, 9, 6)),  # at midnight
    ("Australia/Lord_Howe", date(2026, 4, 5)),  # by half an hour
    ("America/Sao_Paulo", date(2026, 3, 15)),  # none
]
MINUTE = timedelta(minutes=1)


def first_minute_at(day, clock, zone):
    """The first instant at which the wall clock shows this time or later."""
    moment = datetime.combine(day, time.min, UTC) - timedelta(hours=15)
    while moment.astimezone(zone).replace(tzinfo=None) < datetime.combine(day, clock):
        moment += 5 * MINUTE
    return moment


def oracle(hours, days, zone, service, busy):
    for day in days:
        for period in (period for period in hours if period.weekday == day.weekday()):
            start, end = first_minute_at(day, period.start, zone), first_minute_at(day, period.end, zone)
            for minute in range(0, int((end - start) / MINUTE) - service.duration_minutes + 1, service.step // MINUTE):
                begins = start + minute * MINUTE
                if not any(
                    begins < until and since < begins + timedelta(minutes=service.duration_minutes)
                    for since, until in busy
                ):
                    yield begins


@pytest.mark.parametrize(("zone_name", "change_day"), CLOCK_CHANGES)
def test_offers_match_the_oracle_and_every_offer_can_be_booked(clock, zone_name, change_day):
    zone, chance = ZoneInfo(zone_name), random.Random(f"{zone_name}{change_day}")
    days = [change_day + timedelta(days=offset) for offset in (-1, 0, 1)]
    clock.traveller.move_to(datetime.combine(days[0], time.min, UTC) - timedelta(days=2))
    example = make_clinic("Anywhere", timezone=zone_name)
    with clinic_scope(example.clinic):
        set_policy(closes_on_holidays=False)
        for _ in range(8):
            lengths = {"duration_minutes": chance.choice([20, 45, 60]), "step_minutes": chance.choice([None, 30])}
            service = save_service(Service(name="S", **lengths))
            edges = [time(mark // 2, mark % 2 * 30) for mark in sorted(chance.sample([*range(9), 18, 24, 46, 47], 4))]
            hours = [
                WorkingHours(weekday=day.weekday(), start=edges[at], end=edges[at + 1]) for day in days for at in (0, 2)
            ]
            person = save_professional(Professional(name="P"), services=[service], hours=hours)
            away = first_minute_at(change_day, time(chance.randrange(12)), zone)
            busy = [(away, away + 50 * MINUTE)]
            save_time_off(TimeOff(professional=person, starts_at=away, ends_at=busy[0][1]))
            appointment = {"patient": example.marina, "professional": person, "service": service, "by": Source.API}

            for _ in range(4):
                offered = [slot.starts_at for slot in agenda_for().find_times(Need(service), days[0], days[-1])]
                assert offered == sorted(oracle(hours, days, zone, service, busy))
                if not offered:
                    break
                made = book_appointment(starts_at=chance.choice(offered), **appointment)
                assert made.ends_at - made.starts_at == timedelta(minutes=service.duration_minutes)
                busy.append((made.starts_at, made.ends_at))
                with pytest.raises(TimeRefused):
                    book_appointment(starts_at=made.ends_at - MINUTE, **appointment)


def test_opening_hours_keep_their_local_time_across_a_clock_change(clock):
    clock.traveller.move_to(datetime(2026, 3, 1, tzinfo=UTC))
    example = make_clinic("Maple Clinic", timezone="America/New_York", language="en")
    query = {"service": example.service.pk, "from": "2026-03-06", "to": "2026-03-09"}
    starts = [slot["starts_at"] for slot in example.api.get("availability", **query).json()["results"]]
    assert (starts[0], starts[14]) == ("2026-03-06T09:00:00-05:00", "2026-03-09T09:00:00-04:00")


@given(st.sampled_from(CLOCK_CHANGES), st.integers(-2000, 3000), st.integers(4, 23), st.integers(4, 22))
def test_quiet_hours_follow_the_wall_clock(change, minutes, start, end):
    clinic = Clinic(timezone=change[0], quiet_from=time(start), quiet_until=time(end))
    moment = datetime.combine(change[1], time.min, UTC) + minutes * MINUTE
    hour = moment.astimezone(clinic.zone).hour
    expected = start <= hour < end if start <= end else hour >= start or hour < end
    assert (quiet_period(clinic, moment) is not None) == expected
