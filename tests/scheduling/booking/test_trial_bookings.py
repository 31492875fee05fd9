from datetime import date

import pytest

from scheduling.models import Appointment, Patient, Resource


def try_it(owner, clock, *texts):
    for text in texts:
        owner.press("try-it/", text=text)
        clock.run()


def free_times(aurora):
    query = f"service={aurora.service.pk}&from=2026-03-10&to=2026-03-13"
    return aurora.api.get(f"availability?{query}").json()["results"]


def test_a_trial_takes_a_time_only_from_other_trials(aurora, owner, clock):
    free = free_times(aurora)
    try_it(owner, clock, "oi", "1", "1", "Joana Prado")
    assert free_times(aurora) == free  # while it is read back
    try_it(owner, clock, "1")
    assert free_times(aurora) == free
    owner.press("try-it/start-over/")
    try_it(owner, clock, "oi", "1", "1", "Rita Prado", "1")
    first, second = Appointment.objects.order_by("pk")
    assert first.starts_at != second.starts_at
    aurora.book(first.starts_at)

    # Given a phone, a test patient is a real one, and may not share a time.
    phone = {"phone": "+5511955550123"}
    assert aurora.api.patch(f"patients/{first.patient_id}", phone).status_code == 409
    assert aurora.api.patch(f"patients/{second.patient_id}", phone).status_code == 200
    assert len(free_times(aurora)) == len(free) - 2


def test_a_trial_does_not_become_real_over_a_visit_that_takes_no_seat(aurora, owner, clock):
    try_it(owner, clock, "oi", "1", "1", "Joana Prado", "1")
    trial = Appointment.objects.get()
    aurora.doctor.update(max_age=17)
    aurora.marina.update(birth_date=date(1990, 3, 12))
    aurora.book(trial.starts_at, overbooking_reason="Past the age limit")
    assert aurora.api.patch(f"patients/{trial.patient_id}", {"phone": "+5511955550123"}).status_code == 409


@pytest.mark.parametrize(("real_visits", "status"), [(1, 200), (2, 409)])
def test_a_trial_becomes_real_in_an_arrival_order_block_that_has_room(aurora, owner, clock, real_visits, status):
    aurora.doctor.hours.update(capacity=2)
    aurora.service.resources.add(Resource.objects.create(name="Sala 1"))
    try_it(owner, clock, "oi", "1", "1", "Joana Prado", "1")
    trial = Appointment.objects.get()
    for number in range(real_visits):
        aurora.book(trial.starts_at, Patient.objects.create(name=f"Real {number}"))
    assert aurora.api.patch(f"patients/{trial.patient_id}", {"phone": "+5511955550123"}).status_code == status
    assert [row.seat for row in trial.reservations.all()] == [1 if status == 200 else 0] * 2
