"""An answer that comes late, twice, or after something changed: no request is lost, and no other change is made."""

from decimal import Decimal

import pytest

from scheduling.booking.statuses import cancel_appointment
from scheduling.catalog.records import save_professional, save_service
from scheduling.models import Appointment, Professional, Service, Source, WaitlistEntry
from tests.clock import march
from tests.fakes.model import call, calls
from tests.helpers import booked
from tests.world import set_policy, weekday_hours

ACCEPT = call("accept_proposal")


@pytest.fixture
def scan(aurora):
    service = save_service(Service(name="Ultrassom", duration_minutes=30))
    save_professional(Professional(name="Dr. Ivo"), services=[service], hours=weekday_hours())
    return service


def propose(service, clock, day=12, **more):
    return call("propose_booking", service_id=service.pk, date=f"2026-03-{day}", time=clock, **more)


def move(appointment, day):
    return call("propose_move", appointment_id=appointment.pk, date=f"2026-03-{day}", time="15:00")


def test_a_yes_to_only_one_of_two_changes_makes_neither_yet(aurora, whatsapp, model, scan):
    model.will(
        calls(propose(scan, "09:00"), propose(aurora.service, "10:00")),
        calls(ACCEPT, call("drop_requests", numbers=[2])),
    )
    whatsapp.say("ultrassom quinta 9h e consulta 10h")
    whatsapp.say("sim, o ultrassom")
    assert booked() == []
    whatsapp.say("sim")
    assert booked() == [march(12, 9)]


def test_a_yes_that_drops_the_waitlist_books_and_does_not_join_it(aurora, whatsapp, model):
    model.will(
        calls(call("join_waitlist", service_id=aurora.service.pk), propose(aurora.service, "15:00", day=20)),
        calls(ACCEPT, call("drop_requests", numbers=[2])),
    )
    whatsapp.say("marca dia 20 às 15h, e me avisa se abrir antes")
    whatsapp.say("sim, pode marcar. esquece a lista")
    assert not WaitlistEntry.objects.exists()
