"""Hours that do not hold every week. The test's clock starts on Tuesday, 10 March 2026."""

import random
from datetime import date, time, timedelta

import pytest
from dateutil import rrule

from common.errors import Refusal
from scheduling.catalog.hours import set_hours
from scheduling.models import Appointment, WaitlistEntry, WaitlistOffer, WorkingHours
from scheduling.waitlist.entries import join_waitlist
from tenants.clinics.hours import days_between
from tests.clinic_day.people import BRUNA, OTAVIO, free, patient, post_appointment, service
from tests.clock import march
from tests.helpers import message_of

REPEATS = WorkingHours.Repeat.values
NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1}
TODAY, END = date(2026, 3, 10), date(2031, 1, 1)
SATURDAY = {"date": "2026-03-14", "start": "08:00", "end": "09:00"}


def random_period(chance):
    since = TODAY + timedelta(chance.randrange(700))
    period = WorkingHours(weekday=chance.randrange(7), start=time(8), end=time(9), repeat=chance.choice(REPEATS))
    period.first_day = since if period.repeat == "fortnightly" or chance.random() < 0.5 else None
    period.last_day = since + timedelta(chance.randrange(130, 500)) if chance.random() < 0.5 else None
    return period


def by_dateutil(period):
    weekday, since, until = rrule.weekday(period.weekday), period.first_day or TODAY, period.last_day or END
    if period.repeat in NTH:
        days = rrule.rrule(rrule.MONTHLY, since, until=until, byweekday=weekday(NTH[period.repeat]))
    else:
        first = rrule.rrule(rrule.DAILY, since, byweekday=weekday)[0]
        days = rrule.rrule(rrule.WEEKLY, first, until=until, interval=2 if period.repeat == "fortnightly" else 1)
    return [each.date() for each in days]


def add_hours(aurora, *periods):
    path = f"professionals/{aurora.doctor.pk}"
    return aurora.api.patch(path, {"hours": [*aurora.api.get(path).json()["hours"], *periods]})


def test_a_period_holds_on_the_days_of_its_recurrence_rule():
    chance, days = random.Random(3), days_between(TODAY, END)
    for period in (random_period(chance) for _ in range(150)):
        assert list(filter(period.applies_on, days)) == by_dateutil(period), vars(period)


def test_two_periods_are_refused_exactly_when_they_share_a_day(aurora):
    chance = random.Random(4)
    for _ in range(120):
        pair = [random_period(chance), random_period(chance)]
        pair[1].weekday = pair[0].weekday
        if set(by_dateutil(pair[0])) & set(by_dateutil(pair[1])):
            with pytest.raises(Refusal, match="overlaps"):
                set_hours(aurora.doctor, pair)
        else:
            set_hours(aurora.doctor, pair)


def test_what_the_api_reads_can_be_sent_back_and_decides_the_free_times(aurora):
    scan = service("Eco", aurora.doctor)
    rota = [
        SATURDAY,
        {"weekday": 5, "start": "10:00", "end": "10:30", "repeat": "fortnightly", "first_day": "2026-03-16"},
        {"weekday": 5, "start": "11:00", "end": "11:30", "repeat": "last", "last_day": "2026-12-31"},
        {"weekday": 5, "start": "12:00", "end": "12:30", "services": [scan.pk]},
    ]
    assert add_hours(aurora, *rota).json()["hours"][-4:] == rota
    stored = list(WorkingHours.objects.values())
    add_hours(aurora)
    assert list(WorkingHours.objects.values()) == stored
    assert [free(aurora, day) for day in (14, 21, 28)] == [["08:00", "08:30"], ["10:00"], ["11:00"]]
    assert free(aurora, 21, service=scan.pk) == ["10:00", "12:00"]
    assert "kept for other services" in message_of(post_appointment(aurora, march(21, 12)))


@pytest.mark.parametrize(
    ("period", "cause"),
    [
        ({"date": "2026-03-13", "end": "10:00"}, "overlaps"),
        ({"weekday": 1}, "another weekday"),
        ({"repeat": "last"}, "do not repeat"),
        ({"date": "9999-12-31"}, "Check the year"),
        ({"date": None}, "required"),
        ({"date": None, "weekday": 5, "repeat": "fortnightly"}, "give the first day"),
        ({"date": None, "weekday": 5, "first_day": "2026-03-16", "last_day": "2026-03-20"}, "No such day"),
        ({"services": [10**30]}, "does not exist"),
    ],
)
def test_a_period_that_cannot_hold_is_refused(aurora, period, cause):
    assert cause in message_of(add_hours(aurora, {**SATURDAY, **period}))


def test_hours_cannot_end_before_a_booked_visit(aurora):
    aurora.book(march(19, 9))
    thursdays = {"weekday": 3, "start": "09:00", "end": "12:00"}
    path = f"professionals/{aurora.doctor.pk}"
    assert "Marina" in message_of(aurora.api.patch(path, {"hours": [{**thursdays, "last_day": "2026-03-18"}]}))
    assert aurora.api.patch(path, {"hours": [{**thursdays, "last_day": "2026-03-19"}]}).status_code == 200


def test_extra_hours_are_offered_once_to_each_who_waits_while_there_is_room(aurora, whatsapp, clock):
    for who in (aurora.marina, patient("Otávio Reis", OTAVIO), patient("Bruna Reis", BRUNA)):
        join_waitlist(WaitlistEntry(patient=who, service=aurora.service))
    add_hours(aurora, SATURDAY)
    clock.run(seconds=120)
    offers = WaitlistOffer.objects.order_by("pk").values_list("entry__patient__name", "starts_at")
    assert list(offers) == [("Marina Teles", march(14, 8)), ("Otávio Reis", march(14, 8, 30))]
    whatsapp.say("2")
    clock.run(seconds=120)
    assert list(offers.all())[2:] == [("Bruna Reis", march(14, 8))]
    whatsapp.say("sim", by=OTAVIO)
    assert Appointment.objects.get().starts_at == march(14, 8, 30)


def test_extra_hours_that_are_lengthened_are_not_offered_again(aurora, whatsapp, clock):
    join_waitlist(WaitlistEntry(patient=aurora.marina, service=aurora.service))
    usual = add_hours(aurora, SATURDAY).json()["hours"][:-1]
    clock.run()
    whatsapp.say("2")
    aurora.api.patch(f"professionals/{aurora.doctor.pk}", {"hours": [*usual, {**SATURDAY, "end": "12:00"}]})
    clock.run(seconds=120)
    assert WaitlistOffer.objects.count() == 1


def test_removing_extra_hours_takes_back_their_offer(aurora, whatsapp, clock):
    join_waitlist(WaitlistEntry(patient=aurora.marina, service=aurora.service))
    usual = add_hours(aurora, SATURDAY).json()["hours"][:-1]
    clock.run()
    assert WaitlistOffer.objects.exists()
    aurora.api.patch(f"professionals/{aurora.doctor.pk}", {"hours": usual})
    whatsapp.say("sim")
    assert not WaitlistOffer.objects.exists()
    assert not Appointment.objects.exists()
