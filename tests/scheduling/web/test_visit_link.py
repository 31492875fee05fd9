import re

import pytest
from icalendar import Calendar

from scheduling.booking.appointments import move_appointment
from scheduling.models import Appointment, Source
from scheduling.patients.records import save_patient
from tests.channels_app.providers.lines import on
from tests.clinic_day.people import status_of
from tests.clock import march
from tests.helpers import booked
from tests.isolation.routes import all_of
from tests.scheduling.web.visitor import Visitor
from tests.world import set_policy


@pytest.fixture
def visit(aurora, visitor, whatsapp, clock):
    visit = aurora.book(march(12, 15), notify=False)
    clock.jump_to(march(11, 15))
    return visit


@pytest.fixture
def link(visit, whatsapp):
    """As the first reminder gives it."""
    return re.search(r"http\S+/visit/\S+", whatsapp.sent[-1])[0]


def test_opening_any_page_of_the_link_changes_nothing_and_its_preview_says_nothing(aurora, link):
    before, marina = all_of(aurora), Visitor(link)
    assert re.search("<title>(.*)</title>", marina.response.text)[1] == "Seu horário · Clínica Aurora"
    assert "Teles" not in marina.text
    event = Calendar.from_ical(marina.follow("Adicionar ao calendário").response.content).walk("VEVENT")[0]
    assert (event.decoded("dtstart"), event["summary"]) == (march(12, 15), "Horário: Clínica Aurora")
    marina.open(link).follow("Cancelar").follow("Mudar").pick(march(13, 9))
    assert marina.browser.head(link).status_code == 200
    assert all_of(aurora) == before


def test_the_link_confirms_moves_and_cancels_its_visit(visit, link, whatsapp, clock):
    set_policy(late_change_text="Cobramos metade.")
    marina = Visitor(link).send()
    assert (status_of(visit), "confirmada" in marina.text) == ("confirmed", True)
    assert "Cobramos metade." in marina.follow("Mudar").pick(march(13, 9)).text
    url, fields = marina.url, marina.fields
    assert all("foi remarcado" in marina.post(url, **fields).text for _click in range(2))
    clock.run()
    assert (booked(), len(whatsapp.sent), link in whatsapp.sent[-1]) == ([march(13, 9)], 2, True)
    assert "está cancelado" in marina.follow("Cancelar").send().text
    assert Appointment.objects.get().cancelled_by == "web"


def test_a_form_from_before_the_visit_moved_does_nothing_and_shows_it_as_it_is(visit, link):
    stale = [Visitor(link), Visitor(link).follow("Cancelar"), Visitor(link).follow("Mudar").pick(march(13, 9))]
    move_appointment(visit, starts_at=march(16, 10), by=Source.STAFF)
    for marina in stale:
        assert (marina.send().status, "16 de março" in marina.text) == (409, True)
    assert (booked(), status_of(visit)) == ([march(16, 10)], "booked")


def test_a_time_taken_under_the_question_leaves_the_visit_where_it_was(aurora, link):
    marina = Visitor(link).follow("Mudar").pick(march(13, 9))
    aurora.book(march(13, 9), notify=False)
    assert (marina.send().status, bool(marina.times), booked()) == (409, True, [march(12, 15), march(13, 9)])


def test_the_link_ends_with_the_visit_the_phone_or_the_page(aurora, api, link, clock):
    assert Visitor(link[:-1] + ("a" if link[-1] != "a" else "b")).status == 404
    api.put("booking-page", {"enabled": False})
    assert Visitor(link).status == 404
    api.put("booking-page", {"enabled": True})
    save_patient(aurora.marina, phone="+5511955550177")
    assert Visitor(link).status == 404
    save_patient(aurora.marina, phone="+5511955550101")

    cancel = Visitor(link).follow("Cancelar")
    clock.shift(hours=25)
    assert (cancel.send().status, "Mudar" in Visitor(link).text) == (409, False)
    clock.shift(hours=12)
    assert Visitor(link).status == 404


def test_reminders_carry_no_link_if_the_owner_says_so(aurora, api, visitor, whatsapp, clock):
    api.put("booking-page", {"links_in_notices": False})
    aurora.book(march(12, 15))
    clock.run()
    assert "http" not in whatsapp.sent[-1]


@on("meta")
def test_an_approved_template_can_carry_the_link(aurora, line, visitor, owner, clock):
    line.fake.templates["marcado", "pt_BR"] = ("{{1}}: {{2}}", 0)
    template = {"instance": line.instance.pk, "purpose": "booked", "name": "marcado", "language": "pt_BR"}
    owner.save("channels_app/template/add/", **template, parameters="{when}, {link}")
    aurora.book(march(12, 15))
    clock.run()
    assert "12 de março" in Visitor(line.sent[-1].text.split()[-1]).text
