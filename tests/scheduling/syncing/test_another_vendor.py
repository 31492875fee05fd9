"""A second vendor is one class and one line, as docs/contributor/agenda-vendors.md says."""

from scheduling.backends.systems import SYSTEMS
from scheduling.backends.systems.base import Catalog, Entry, FreeTime, Offer, Person, Placed, Vendor, Visit
from scheduling.models import Appointment
from tests.clinic_day.people import agenda, free, post_appointment
from tests.clock import march
from tests.scheduling.syncing.conftest import PAGE

VISITS = {}


class Acme(Vendor):
    name = "Acme"

    def account(self):
        return self.connector.token

    def catalog(self):
        people, services = [Entry("h", {"name": "Helena"})], [Entry("c", {"name": "Consulta"})]
        return Catalog([], people, services, [], {"h": Offer({"c": None}, [], [])}, {})

    def free_times(self, wanted, professionals, first, last):
        return [FreeTime("h", march(12, 7))]

    def patient_id(self, person):
        return person.name

    def book(self, booking, *, call_id):
        return self.move(call_id, booking, call_id=call_id)

    def move(self, visit_id, booking, *, call_id):
        VISITS[visit_id] = Visit(visit_id, "booked", booking.patient, booking.professional, "c", booking.starts_at)
        return Placed(visit_id)

    def cancel(self, visit_id, by_clinic, *, call_id):
        del VISITS[visit_id]

    def confirm(self, visit_id):
        VISITS[visit_id] = VISITS[visit_id]._replace(status="confirmed")

    def visits(self, first, last):
        return [visit for visit in VISITS.values() if first <= visit.starts_at.date() <= last]

    def visit(self, visit_id):
        return VISITS.get(visit_id)

    def person(self, patient_id):
        return Person(patient_id)


def test_it_is_offered_booked_in_and_followed(aurora, owner, poll, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "acme", Acme)
    VISITS["v"] = Visit("v", "booked", "Bruna Reis", "h", "c", march(12, 8))
    owner.save(PAGE, enabled="on", system="acme", new_token="key")
    poll()
    assert (free(aurora, 12), post_appointment(aurora, march(12, 7)).status_code) == (["07:00"], 201)
    aurora.api.post(f"appointments/{Appointment.objects.get(remote_id='v').pk}/confirm")
    poll()
    assert agenda() == [("Marina", march(12, 7)), ("Bruna", march(12, 8))]
    assert [visit.status for visit in VISITS.values()] == ["confirmed", "booked"]
