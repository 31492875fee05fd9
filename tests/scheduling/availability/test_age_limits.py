"""The patient's age on the day of the visit decides."""

from datetime import date

import pytest

from scheduling.availability import rules
from scheduling.availability.need import Need
from scheduling.models import Appointment, Patient
from tests.clinic_day.people import colleague, free, post_appointment
from tests.clock import march
from tests.helpers import message_of
from tests.scheduling.backends.test_outside_agenda import outside  # noqa: F401


@pytest.fixture
def turning_18(aurora):
    """Dra. Helena sees children, and Marina turns 18 on 12 March."""
    aurora.doctor.update(max_age=17)
    aurora.marina.update(birth_date=date(2008, 3, 12))


@pytest.fixture(params=["ours", "outside"])
def either_agenda(request, aurora):
    if request.param == "outside":
        request.getfixturevalue("outside")


def test_times_end_on_the_birthday_that_passes_the_limit(aurora, turning_18, either_agenda):
    assert free(aurora, 11, patient=aurora.marina.pk)
    assert free(aurora, 12, patient=aurora.marina.pk) == []
    assert free(aurora, 12)
    assert "Dra. Helena only sees patients aged up to 17" in message_of(post_appointment(aurora, march(12, 9)))


def test_staff_override_a_limit_on_record(aurora, turning_18, either_agenda):
    assert aurora.book(march(12, 9), overbooking_reason="Last review").overbooking_reason == "Last review"


def test_a_booked_visit_can_be_moved_but_not_to_another_who_excludes_the_patient(aurora, turning_18):
    visit, caio = aurora.book(march(11, 9)), colleague("Dr. Caio", aurora.service)
    caio.update(min_age=60)
    assert aurora.api.patch(f"appointments/{visit.pk}", {"starts_at": march(13, 9)}).status_code == 200
    refused = aurora.api.patch(f"appointments/{visit.pk}", {"starts_at": march(13, 10), "professional": caio.pk})
    assert "aged 60 or over" in message_of(refused)
    assert Appointment.objects.get().starts_at == march(13, 9)


def test_a_birth_date_is_wanted_only_where_it_decides(aurora):
    caio, need = colleague("Dr. Caio", aurora.service), Need(aurora.service, Patient())
    assert not rules.age_decides(need)
    caio.update(min_age=60)
    assert rules.age_decides(need)
    assert not rules.age_decides(Need(aurora.service, professional=aurora.doctor))
    assert not rules.age_decides(Need(aurora.service, Patient(birth_date=date(1990, 1, 1))))


def test_an_objection_needs_every_candidate_on_every_day(aurora, turning_18):
    caio, adult = colleague("Dr. Caio", aurora.service), Patient(birth_date=date(1990, 1, 1))
    assert rules.age_objection(Need(aurora.service, adult)) is None
    caio.update(min_age=60)
    assert "60" in rules.age_objection(Need(aurora.service, adult))
    caio.update(min_age=18)
    assert rules.age_objection(Need(aurora.service, aurora.marina, caio)) is None
    aurora.service.update(min_age=40, max_age=75)
    assert "Consulta" in rules.age_objection(Need(aurora.service, adult))
