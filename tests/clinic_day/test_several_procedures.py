"""Several procedures on one trip, in a chat and on the phone."""

import pytest

from scheduling.booking.trips import Placement, book_trip
from scheduling.catalog.coverage import cover
from scheduling.models import Appointment, HealthPlan, Location, Source
from tests.agents.voice.line import Line
from tests.agents.voice.test_calls import MARINA_TELES
from tests.clinic_day.imaging import imaging_clinic, more_ultrasounds, standing
from tests.clinic_day.people import OTAVIO, patient, propose, service, times_on
from tests.clock import march
from tests.fakes.model import call, calls


@pytest.fixture
def exams(aurora):
    return imaging_clinic(aurora)


@pytest.fixture
def trip(aurora, exams):
    placements = [
        Placement(exams.abdomen, aurora.doctor, march(13, 9)),
        Placement(exams.mammography, exams.caio, march(13, 9, 30)),
    ]
    return book_trip(placements, patient=aurora.marina, by=Source.STAFF, notify=False)


def test_three_exams_get_one_read_back_a_total_and_one_preparation(aurora, whatsapp, exams):
    offer = whatsapp.say("quero marcar ultrassom de abdome, de rins e vias urinárias e mamografia na sexta")
    assert "1. 9h (até as 10h05)" in offer
    read_back = whatsapp.say("1")
    assert read_back.count("?") == 1
    assert "• Mamografia com Dr. Caio, às 9h50 (R$\xa0120,00)" in read_back
    assert "Total: R$\xa0470,00" in read_back
    assert standing() == []
    confirmation = whatsapp.say("sim")
    assert confirmation.count("Pedido médico") == 1
    assert "*Mamografia*\nSem desodorante." in confirmation
    assert standing() == [
        (exams.abdomen, march(13, 9)),
        (exams.kidneys, march(13, 9, 30)),
        (exams.mammography, march(13, 9, 50)),
    ]


def test_a_trip_gets_each_reminder_once_and_one_yes_confirms_it(whatsapp, trip, clock):
    clock.jump_to(march(12, 10))
    [reminder] = whatsapp.sent
    assert reminder.count("13 de março") == 1
    assert "São 2 procedimentos em sequência: das 9h às 9h45." in reminder
    assert "Jejum de 8h.\n\nSem desodorante." in reminder
    whatsapp.say("1")
    assert {each.status for each in Appointment.objects.all()} == {"confirmed"}
    before = len(whatsapp.sent)
    for minute in (0, 31, 59):
        clock.jump_to(march(13, 8, minute))
    assert len(whatsapp.sent) - before <= 1


def test_a_model_that_asks_for_each_exam_by_itself_is_offered_a_trip(whatsapp, model, exams):
    model.will(calls(times_on(13, service_id=exams.abdomen.pk), times_on(13, service_name="MMG")), propose(13, "14:00"))
    assert "Ultrassom de abdome total + Mamografia" in whatsapp.say("abdome e mmg na sexta")
    whatsapp.say("melhor depois do almoço, 14h")
    whatsapp.say("sim")
    assert standing() == [(exams.abdomen, march(13, 14)), (exams.mammography, march(13, 14, 30))]


def test_exams_with_a_time_each_still_get_a_total_and_become_a_trip(whatsapp, model, exams):
    first, second = (
        propose(13, "09:00", service_id=exams.abdomen.pk),
        propose(13, "11:00", service_id=exams.mammography.pk),
    )
    model.will(calls(first, second))
    assert "Total: R$\xa0320,00" in whatsapp.say("abdome sexta 9h e mamografia 11h")
    assert whatsapp.say("sim").count("Marina Teles") == 1
    assert len({each.outing for each in Appointment.objects.all()}) == 1


@pytest.mark.parametrize(
    ("text", "is_a_scan"), [("eu tomo remédio cedo", False), ("e uma tomo", True), ("e tc de crânio", True)]
)
def test_taking_a_medicine_is_no_tomography(aurora, whatsapp, exams, text, is_a_scan):
    service("Tomografia de crânio", exams.caio, category="Tomografia")
    assert ("Tomografia" in whatsapp.say(f"quero marcar mamografia {text}")) == is_a_scan


def test_a_vague_exam_in_a_list_is_narrowed_and_the_others_are_kept(aurora, whatsapp, exams):
    thyroid = more_ultrasounds(aurora)[0]
    question = whatsapp.say("preciso marcar mamografia e um ultrassom")
    assert "Anotado: Mamografia. Temos 14 desse tipo" in question
    whatsapp.say("tireoide")
    whatsapp.say("1")
    whatsapp.say("sim")
    assert {each for each, _start in standing()} == {thyroid, exams.mammography}


@pytest.mark.parametrize("words", ["só a mamografia", "tira o ultrassom"])
def test_an_exam_can_be_left_out_before_the_yes(whatsapp, exams, words):
    whatsapp.say("quero marcar ultrassom de abdome e mamografia sexta às 9h")
    assert "Ultrassom" not in whatsapp.say(words)
    whatsapp.say("sim")
    assert standing() == [(exams.mammography, march(13, 9))]


def test_what_the_plan_does_not_cover_is_read_back_as_private(aurora, whatsapp, exams):
    unimed = HealthPlan.objects.create(name="Unimed")
    cover(exams.abdomen, unimed)
    read_back = whatsapp.say("marcar ultrassom de abdome e mamografia pela unimed sexta às 9h")
    assert "(R$\xa0120,00, particular: o convênio não cobre aqui)" in read_back
    whatsapp.say("sim")
    assert [each.health_plan for each in Appointment.objects.order_by("starts_at")] == [unimed, None]


def test_exams_in_two_units_are_booked_one_at_a_time(aurora, whatsapp, exams):
    for person, name in ((aurora.doctor, "Centro"), (exams.caio, "Norte")):
        person.hours.update(location=Location.objects.create(name=name))
    assert "vamos ver um de cada vez" in whatsapp.say("quero marcar ultrassom de abdome e mamografia")
    for answer in ("1", "2", "sim"):
        whatsapp.say(answer)
    assert {each for each, _start in standing()} == {exams.abdomen, exams.mammography}


def test_if_one_time_is_taken_before_the_yes_none_is_booked(aurora, whatsapp, exams, clock):
    whatsapp.say("quero marcar ultrassom de abdome e mamografia sexta às 9h")
    clock.jump_to(march(10, 10, 25))
    other = {"professional": exams.caio, "service": exams.mammography, "notify": False}
    aurora.book(march(13, 9, 30), patient("Otávio Lins", OTAVIO), **other)
    assert "Pronto" not in whatsapp.say("sim")
    assert not aurora.marina.appointments.exists()


def test_a_trip_moves_as_a_whole_even_onto_its_own_time(whatsapp, exams, trip):
    assert "remarcar todos os procedimentos" in whatsapp.say("quero remarcar para sexta às 9h30")
    whatsapp.say("sim")
    assert standing() == [(exams.abdomen, march(13, 9, 30)), (exams.mammography, march(13, 10))]


def test_one_procedure_moves_or_is_cancelled_by_itself(whatsapp, exams, trip):
    assert "Isto não muda: Ultrassom de abdome total." in whatsapp.say("remarcar a mamografia para quinta às 15h")
    whatsapp.say("sim")
    whatsapp.say("cancela o ultrassom")
    whatsapp.say("sim")
    assert standing() == [(exams.mammography, march(12, 15))]


def test_cannot_come_to_a_reminder_cancels_all_on_one_yes(whatsapp, trip, clock):
    clock.jump_to(march(12, 10))
    assert "Posso cancelar todos estes?" in whatsapp.say("3")
    whatsapp.say("sim")
    assert standing() == []


def test_a_trip_that_staff_changed_since_the_read_back_is_read_back_again(aurora, whatsapp, model, trip):
    model.will(call("propose_cancellation", appointment_id=trip[1].pk, whole_trip=True))
    whatsapp.say("não vou poder fazer os exames")
    aurora.api.patch(f"appointments/{trip[1].pk}", {"starts_at": march(13, 10), "notify": False})
    assert "às 10h" in whatsapp.say("sim")
    assert len(standing()) == 2


def test_a_caller_books_a_trip_and_cancels_it(aurora, exams):
    ringing, wanted = Line(aurora, "number-1").ring(), {"service_name": "abdome", "with_services": ["mamografia"]}
    assert "até as nove e 45 da manhã" in ringing.tool("check_availability", date="2026-03-13", **wanted)
    read_back = ringing.tool("book_appointment", starts_at=march(13, 9), **wanted, **MARINA_TELES)
    assert "Total: R$ 320,00" in read_back
    ringing.agree(read_back)
    assert len(standing()) == 2
    ringing.agree(ringing.tool("cancel_appointment"))
    assert standing() == []


def test_an_offer_says_when_there_is_a_wait_between_two(aurora, whatsapp, exams):
    aurora.doctor.hours.update(start="09:00", end="09:30")
    exams.caio.hours.update(start="10:00", end="10:15")
    assert "30 min de espera" in whatsapp.say("quero marcar ultrassom de abdome e mamografia na sexta")
