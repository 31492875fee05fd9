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


def quote(whatsapp, sent, text):
    content = {"text": text, "contextInfo": {"stanzaId": sent.id}}
    return whatsapp.say(text, messageType="extendedTextMessage", content=content)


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


def test_a_yes_to_a_replaced_read_back_of_two_does_not_make_three(aurora, whatsapp, model, scan):
    model.will(calls(propose(scan, "09:00"), propose(aurora.service, "10:00")), propose(aurora.service, "11:00"))
    whatsapp.say("ultrassom quinta 9h e consulta 10h")
    older = whatsapp.gateway.sent[-1]
    whatsapp.say("a consulta às 11")
    whatsapp.react("👍", older)
    whatsapp.say("sim")
    assert booked() == [march(12, 9), march(12, 10)]


def test_a_second_yes_to_a_change_that_was_made_keeps_the_open_request(aurora, whatsapp, model):
    model.will(propose(aurora.service, "09:00"), propose(aurora.service, "10:00", day=13))
    whatsapp.say("quinta 9h")
    older = whatsapp.gateway.sent[-1]
    whatsapp.say("sim")
    whatsapp.say("e outra sexta 10h")
    assert "já está marcad" in whatsapp.react("👍", older)
    whatsapp.say("sim")
    assert booked() == [march(12, 9), march(13, 10)]


def test_an_option_of_an_older_offer_changes_its_own_request(aurora, whatsapp, model, scan):
    thursday = {"date_from": "2026-03-12", "date_to": "2026-03-12", "time_to": "10:00"}
    apart = {**thursday, "with_services": []}
    model.will(calls(*(call("find_times", service_id=each.pk, **apart) for each in (scan, aurora.service))))
    whatsapp.say("ultrassom e consulta quinta cedo, separados")
    older = whatsapp.gateway.sent[-1]
    whatsapp.say("1")
    quote(whatsapp, older, "3")
    whatsapp.say("1")
    whatsapp.say("sim")
    made = Appointment.objects.order_by("starts_at").values_list("service__name", "starts_at")
    assert list(made) == [("Consulta", march(12, 9)), ("Ultrassom", march(12, 10))]


def test_a_yes_about_a_visit_that_staff_cancelled_does_not_turn_to_another(aurora, whatsapp, model):
    first, _second = (aurora.book(march(day, 15), notify=False) for day in (12, 16))
    model.will(call("propose_cancellation", appointment_id=first.pk))
    whatsapp.say("cancela quinta")
    cancel_appointment(first, by=Source.STAFF)
    assert whatsapp.say("sim") == "Esse horário não está mais marcado."


@pytest.mark.parametrize("second", ["cancel", "move"])
def test_of_two_changes_to_one_visit_the_last_is_read_back(aurora, whatsapp, model, second):
    visit = aurora.book(march(12, 15), notify=False)
    last = call("propose_cancellation") if second == "cancel" else move(visit, 17)
    model.will(calls(move(visit, 16), last))
    assert "16 de março, às 15h*" not in whatsapp.say("passa pra segunda. não, espera")
    whatsapp.say("sim")
    assert booked() == ([] if second == "cancel" else [march(17, 15)])


def test_a_request_that_another_replaces_is_named(aurora, whatsapp, model):
    visit = aurora.book(march(16, 15), notify=False)
    model.will(propose(aurora.service, "09:00"), call("propose_cancellation", appointment_id=visit.pk))
    whatsapp.say("quinta 9h")
    assert "Deixei de lado: marcar Consulta para Marina" in whatsapp.say("e cancela a de segunda")


def test_requests_that_the_menu_ends_in_an_outage_are_named(aurora, whatsapp, model, scan, settings, clock):
    model.will(calls(propose(scan, "09:00"), propose(aurora.service, "10:00")))
    whatsapp.say("ultrassom quinta 9h e consulta 10h")
    settings.OPENAI_BASE_URL = settings.OPENAI_API_KEY = ""
    clock.shift(minutes=40)
    assert "Deixei de lado: marcar Ultrassom" in whatsapp.say("menu")


def test_a_yes_after_the_price_changed_says_why_it_is_asked_again(aurora, whatsapp, model):
    model.will(propose(aurora.service, "09:00"))
    whatsapp.say("quinta 9h")
    aurora.service.update(price=Decimal(300))
    assert whatsapp.say("sim").startswith("Algo mudou desde que perguntei")
    assert booked() == []


def test_a_yes_does_not_book_more_weeks_than_were_read_back(aurora, whatsapp, model):
    aurora.service.update(is_weekly=True)
    set_policy(series_weeks=3)
    model.will(propose(aurora.service, "09:00", weekly=True))
    whatsapp.say("toda quinta 9h")
    set_policy(series_weeks=5)
    whatsapp.say("sim")
    assert booked() == []
    whatsapp.say("sim")
    assert len(booked()) == 5


def test_a_yes_does_not_owe_a_deposit_that_was_not_read_back(aurora, whatsapp, model):
    model.will(propose(aurora.service, "09:00"))
    whatsapp.say("quinta 9h")
    aurora.service.update(deposit=Decimal(50))
    assert "50,00" in whatsapp.say("sim")
    assert not Appointment.objects.exists()


def test_a_redelivered_yes_does_not_answer_the_next_read_back(aurora, whatsapp, model, clock):
    model.will(propose(aurora.service, "09:00"), propose(aurora.service, "10:00", day=13))
    whatsapp.say("quinta 9h")
    yes = whatsapp.body("sim")
    whatsapp.post(yes)
    clock.run()
    whatsapp.say("e outra sexta 10h")
    whatsapp.post(yes)
    clock.run()
    assert booked() == [march(12, 9)]


def test_a_read_back_left_open_by_format_1_outlives_a_side_question(aurora, whatsapp, model):
    model.will(propose(aurora.service, "09:00"), "Aceitamos Pix.")
    whatsapp.say("quinta 9h")
    question = whatsapp.chat().questions.get()
    question.update(request={name: value for name, value in question.request.items() if name != "summary"})
    assert "Posso marcar Consulta, quinta-feira" in whatsapp.say("aceita pix?")
    whatsapp.say("sim")
    assert booked() == [march(12, 9)]


def test_a_no_to_a_replaced_read_back_keeps_the_newer_one(aurora, whatsapp, model):
    model.will(propose(aurora.service, "09:00"), propose(aurora.service, "10:00"))
    whatsapp.say("quinta 9h")
    older = whatsapp.gateway.sent[-1]
    whatsapp.say("melhor 10h")
    assert "às 10h?" in quote(whatsapp, older, "não")
    whatsapp.say("sim")
    assert booked() == [march(12, 10)]


def test_a_no_to_a_change_that_was_made_says_that_it_stands(aurora, whatsapp, model):
    model.will(propose(aurora.service, "09:00"))
    whatsapp.say("quinta 9h")
    older = whatsapp.gateway.sent[-1]
    whatsapp.say("sim")
    assert "já está marcad" in quote(whatsapp, older, "não")
