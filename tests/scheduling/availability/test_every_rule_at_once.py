"""Random clinics with plans, rooms, blocks, locations and holidays, against an oracle that checks each rule naively."""

import random
from datetime import UTC, datetime, time, timedelta
from itertools import combinations, product
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction

from common.errors import Refusal
from scheduling.availability.need import Need
from scheduling.backends import agenda_for
from scheduling.booking.absences import save_holiday, save_time_off
from scheduling.booking.appointments import book_appointment, move_appointment
from scheduling.booking.statuses import cancel_appointment
from scheduling.catalog.records import save_professional, save_service
from scheduling.models import (
    HealthPlan,
    Holiday,
    Location,
    Professional,
    Rate,
    Resource,
    Service,
    Source,
    TimeOff,
    WorkingHours,
)
from tenants.scope import clinic_scope
from tests.dashboard.staff import Staff, errors
from tests.helpers import count_queries, message_of
from tests.scheduling.availability.test_availability import CLOCK_CHANGES, MINUTE, first_minute_at
from tests.world import make_clinic, set_policy, weekday_hours


class RandomClinic:
    def __init__(self, chance, zone, days):
        self.zone, self.days, self.visits = zone, days, []
        places = [Location.objects.create(name=name) for name in "AB"]
        self.rooms = [
            Resource.objects.create(name="R", kind=kind, location=place, cleaning_minutes=chance.choice([0, 10, 25]))
            for kind, place in (("room", places[0]), ("room", None), ("equipment", None))
        ][: chance.choice([2, 3])]
        lengths = {"duration_minutes": chance.choice([30, 45]), "first_visit_minutes": 60, "step_minutes": 30}
        self.service = save_service(Service(name="S", **lengths), resources=self.rooms)
        self.plan, self.hours = HealthPlan.objects.create(name="U"), {}
        for _ in range(3):
            edges = [time(mark // 2, mark % 2 * 30) for mark in sorted(chance.sample(range(12), 4))]
            rules = {"payer": ["any", "any", "private", "plan"], "capacity": [None, None, None, 2], "location": places}
            hours = [
                WorkingHours(
                    weekday=day.weekday(),
                    start=edges[at],
                    end=edges[at + 1],
                    **{name: chance.choice(values) for name, values in rules.items()},
                )
                for day, at in product(days, (0, 2))
            ]
            self.hours[save_professional(Professional(name="P"), services=[self.service], hours=hours)] = hours
        self.takers = list(self.hours)[:2]
        Rate.objects.bulk_create(Rate(professional=person, plan=self.plan) for person in self.takers)
        self.holiday = save_holiday(Holiday(name="H", day=days[0], location=places[1]))
        since = first_minute_at(days[1], time(chance.randrange(5)), zone)
        self.away = save_time_off(TimeOff(professional=self.takers[0], starts_at=since, ends_at=since + 50 * MINUTE))

    def candidates(self, need):
        """Every step of every period, with whether it can be had."""
        for day, (person, hours) in product(self.days, self.hours.items()):
            for period in (period for period in hours if period.weekday == day.weekday()):
                opens, closes = (first_minute_at(day, clock, self.zone) for clock in (period.start, period.end))
                steps = range(0, (closes - opens) // MINUTE, 30)
                for start in (opens + MINUTE * minutes for minutes in steps[: 1 if period.capacity else None]):
                    end = closes if period.capacity else start + need.duration
                    yield person, start, end <= closes and self.allows(need, person, period, day, start, end)

    def allows(self, need, person, period, day, start, end):
        if period.payer == ("private" if need.plan else "plan") or (need.plan and person not in self.takers):
            return False
        if (day, period.location) == (self.holiday.day, self.holiday.location):
            return False
        if person == self.away.professional and start < self.away.ends_at and self.away.starts_at < end:
            return False
        theirs = [
            appointment
            for appointment in self.visits
            if appointment.professional == person and overlap(appointment, start, end)
        ]
        if len(theirs) >= (period.capacity or 1):
            return False
        usable = [room for room in self.rooms if room.location in (None, period.location)]
        free = {
            room.kind for room in usable if all(appointment in theirs for appointment in self.users(room, start, end))
        }
        return free == {room.kind for room in self.rooms}

    def users(self, room, start, end):
        return [
            appointment
            for appointment in self.visits
            if room.pk in appointment.rooms and overlap(appointment, start, end, room.cleaning)
        ]


def overlap(appointment, start, end, cleaning=timedelta(0)):
    return appointment.starts_at < end + cleaning and start < appointment.ends_at + cleaning


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("zone_name", "change_day"), CLOCK_CHANGES)
def test_exactly_the_offered_times_can_be_booked_and_nothing_overlaps(clock, zone_name, change_day, seed):
    chance, days = random.Random(f"{zone_name}{change_day}{seed}"), [change_day - timedelta(days=1), change_day]
    clock.traveller.move_to(datetime.combine(days[0], time.min, UTC) - timedelta(days=2))
    example = make_clinic("Anywhere", timezone=zone_name)
    with clinic_scope(example.clinic):
        set_policy(closes_on_holidays=False)
        world = RandomClinic(chance, ZoneInfo(zone_name), days)
        for _ in range(10):
            need = Need(world.service, plan=chance.choice([None, world.plan]), is_first_visit=chance.random() < 0.3)
            candidates = list(world.candidates(need))
            offered = [(slot.professional, slot.starts_at) for slot in agenda_for().find_times(need, *days)]
            assert len(offered) == len({*offered})
            assert {*offered} == {(person, start) for person, start, is_free in candidates if is_free}

            for person, start, is_free in chance.sample(candidates, min(3, len(candidates))):
                with transaction.atomic():
                    assert bool(try_to_book(example, need, person, start)) == is_free
                    transaction.set_rollback(True)
            if offered:
                world.visits.append(try_to_book(example, need, *chance.choice(offered)))
            if world.visits and chance.random() < 0.3:
                move_or_cancel(world, chance)
            for appointment in world.visits:
                appointment.rooms = set(appointment.reservations.values_list("room", flat=True))

        for one, other in combinations(world.visits, 2):
            if not (
                one.in_arrival_order and (one.professional, one.starts_at) == (other.professional, other.starts_at)
            ):
                shared = [room.cleaning for room in world.rooms if room.pk in one.rooms & other.rooms]
                gaps = shared + [timedelta(0)] * (one.professional == other.professional)
                assert not any(overlap(one, other.starts_at, other.ends_at, gap) for gap in gaps)


def try_to_book(example, need, person, start):
    terms = {"service": need.service, "payer": need.plan, "first_visit": need.is_first_visit}
    try:
        return book_appointment(patient=example.marina, professional=person, starts_at=start, by=Source.API, **terms)
    except Refusal:
        return None


def move_or_cancel(world, chance):
    appointment = chance.choice(world.visits)
    slots = list(agenda_for().find_times(Need.to_move(appointment), *world.days))
    if chance.random() < 0.7:
        slot = chance.choice(slots)
        move_appointment(appointment, starts_at=slot.starts_at, professional=slot.professional, by=Source.API)
    else:
        cancel_appointment(appointment, by=Source.API)
        world.visits.remove(appointment)


def test_availability_takes_the_same_queries_for_twenty_professionals_as_for_one(aurora):
    def queries():
        with count_queries() as statements:
            query = {"service": aurora.service.pk, "from": "2026-03-10", "to": "2026-04-08", "limit": 20_000}
            slots = aurora.api.get("availability", **query).json()["results"]
        return len(statements), len({slot["professional"] for slot in slots})

    save_service(aurora.service, resources=[Resource.objects.create(name="R")])
    one = queries()
    for _ in range(19):
        hours = weekday_hours(location=Location.objects.create(name="L"))
        save_professional(Professional(name="P"), services=[aurora.service], hours=hours)
    assert (one, queries()) == ((one[0], 1), (one[0], 20))


@pytest.mark.parametrize(
    ("wall", "cause"), [("2026-03-08T02:30", "does not exist"), ("2026-11-01T01:30", "happens twice")]
)
def test_a_time_that_a_clock_change_skips_or_repeats_gets_a_clear_message(clock, wall, cause):
    maple = make_clinic("Maple Clinic", timezone="America/New_York", language="en")
    appointment = {
        "patient": maple.marina.pk,
        "professional": maple.doctor.pk,
        "service": maple.service.pk,
        "starts_at": wall,
    }
    assert cause in message_of(maple.api.post("appointments", appointment))
    assert cause in errors(Staff(maple.owner).submit("scheduling/appointment/add/", **appointment))["starts_at"]
