import pytest

from scheduling.booking.appointments import move_appointment
from scheduling.catalog.records import save_professional, save_service
from scheduling.models import Appointment, Patient, Professional, Service, Source
from scheduling.patients.records import save_patient
from tenants.attention import open_items
from tenants.models import FaqEntry
from tests.clock import march
from tests.fakes.codechat import error
from tests.helpers import attention, booked, times_in
from tests.world import STRANGER, weekday_hours


def walk(whatsapp, *texts, **data):
    return [whatsapp.say(text, **data) for text in texts][-1]


def test_option_one_is_always_the_way_to_a_booking(whatsapp, aurora):
    assert "1. Marcar um horário" in whatsapp.say("oi")
    assert "1. Terça-feira, 10 de março, às 14h" in times_in(whatsapp.say("1"))
    assert "Marina Teles\nConsulta com Dra. Helena\n*Terça-feira, 10 de março, às 14h*" in whatsapp.say("1")
    assert booked() == []
    assert whatsapp.say("1").startswith("Pronto, está marcado!")
    appointment = Appointment.objects.get()
    assert (appointment.patient, appointment.starts_at, appointment.source) == (
        aurora.marina,
        march(10, 14),
        "assistant",
    )


def test_with_several_services_and_professionals_it_asks_and_one_still_leads_on(whatsapp, aurora):
    exam = save_service(Service(name="Exame", duration_minutes=60))
    save_professional(Professional(name="Dr. Caio"), services=[aurora.service, exam], hours=weekday_hours())
    assert "2. Exame" in walk(whatsapp, "oi", "1")
    assert "3. Dr. Caio" in whatsapp.say("1")
    walk(whatsapp, "1", "1", "1")
    assert booked() == [march(10, 14)]


def test_an_unknown_contact_is_asked_for_the_full_name_before_the_read_back(whatsapp):
    assert walk(whatsapp, "oi", "1", "1", by=STRANGER) == "Qual é o nome completo do paciente?"
    assert "nome e do sobrenome" in whatsapp.say("Zé", by=STRANGER)
    assert "José da Silva" in whatsapp.say("meu nome é josé da silva", by=STRANGER)
    assert Patient.objects.count() == 1
    whatsapp.say("sim", by=STRANGER)
    patient = Appointment.objects.get().patient
    assert (patient.name, patient.phone) == ("José da Silva", "+5511955550177")


def test_the_profile_name_is_offered_as_option_one(whatsapp):
    walk(whatsapp, "oi", "1", "1", "1", "1", by=STRANGER, pushName="José Lima")
    assert Appointment.objects.get().patient.name == "José Lima"


def test_one_phone_books_for_several_people(whatsapp, aurora):
    walk(whatsapp, "oi", "1", "1", "4", "Theo Teles", "sim")
    assert "1. Marina Teles\n2. Theo Teles" in walk(whatsapp, "oi", "1", "1")
    walk(whatsapp, "1", "sim")
    assert [appointment.patient.name for appointment in Appointment.objects.order_by("starts_at")] == [
        "Theo Teles",
        "Marina Teles",
    ]


def test_any_free_time_can_be_reached(whatsapp):
    assert "3. Quinta-feira, 12 de março\n" in walk(whatsapp, "oi", "1", "7")
    assert "2. Quinta-feira, 12 de março, às 17h30" in times_in(walk(whatsapp, "3", "7", "7"))
    walk(whatsapp, "pode ser às 5 e meia", "sim")
    assert booked() == [march(12, 17, 30)]


def test_moving_keeps_the_visit_and_its_old_time_until_the_yes(whatsapp, aurora):
    appointment = aurora.book(march(13, 9))
    whatsapp.clock.run()
    assert "horário de sexta-feira, 13 de março, às 9h" in walk(whatsapp, "oi", "3", "1")
    assert booked() == [march(13, 9)]
    whatsapp.say("pode remarcar")
    assert (Appointment.objects.get(), booked()) == (appointment, [march(10, 14)])


def test_with_two_visits_cancelling_asks_which(whatsapp, aurora):
    aurora.book(march(12, 9))
    aurora.book(march(12, 10), save_patient(Patient(name="Theo Teles"), phone="11955550101"))
    whatsapp.clock.run()
    assert "2. Theo Teles" in walk(whatsapp, "oi", "4")
    assert "foi cancelado" in walk(whatsapp, "2", "sim")
    assert booked() == [march(12, 9)]


def test_a_contact_sees_only_their_own_visits(whatsapp, aurora):
    aurora.book(march(12, 9))
    whatsapp.clock.run()
    assert "Marina Teles: Consulta" in walk(whatsapp, "oi", "2")
    for option in "234":
        assert "Não encontrei" in walk(whatsapp, "menu", option, by=STRANGER)


@pytest.mark.parametrize(
    "answer", ["não", "2", "sim, mas pode ser mais tarde?", "sim?", "pode cancelar", "acho que sim"]
)
def test_anything_but_a_yes_changes_nothing(whatsapp, answer):
    walk(whatsapp, "oi", "1", "1", answer)
    assert booked() == []


def test_a_second_yes_books_nothing_more(whatsapp, gateway):
    walk(whatsapp, "oi", "1", "1")
    read_back = gateway.sent[-1].id
    whatsapp.say("sim")
    assert "já está marcado" in whatsapp.say("sim", quoting=read_back)
    assert booked() == [march(10, 14)]


def test_a_yes_written_before_the_read_back_was_sent_is_not_a_yes_to_it(whatsapp, clock):
    walk(whatsapp, "oi", "1")
    written = clock.now
    whatsapp.say("1")
    assert "Posso marcar" in whatsapp.say("1", at=written)
    assert booked() == []


def test_a_number_answers_the_question_that_it_quotes(whatsapp, gateway):
    walk(whatsapp, "oi", "1")
    offer = gateway.sent[-1].id
    whatsapp.say("1")
    assert "*Quarta-feira, 11 de março, às 9h*" in whatsapp.say("3", quoting=offer)


def test_a_yes_to_a_read_back_that_was_replaced_is_asked_again(whatsapp, gateway):
    walk(whatsapp, "oi", "1", "1")
    first = gateway.sent[-1].id
    walk(whatsapp, "3", "4")
    assert "Posso marcar" in whatsapp.say("sim", quoting=first)
    assert booked() == []


def test_a_yes_after_some_other_message_from_the_clinic_is_not_a_yes_to_the_read_back(whatsapp, aurora, clock):
    walk(whatsapp, "oi", "1", "1")
    aurora.book(march(20, 9))
    clock.run()
    whatsapp.say("ok")
    assert booked() == [march(20, 9)]


def test_a_proposed_time_is_held_briefly(whatsapp, clock):
    walk(whatsapp, "oi", "1", "1")
    assert "1. Terça-feira, 10 de março, às 14h30" in times_in(walk(whatsapp, "oi", "1", by=STRANGER))
    clock.shift(minutes=11)
    assert "1. Terça-feira, 10 de março, às 14h" in times_in(walk(whatsapp, "oi", "1", by=STRANGER))


def test_a_time_taken_meanwhile_is_said_to_be_and_others_are_offered(whatsapp, aurora, clock):
    walk(whatsapp, "oi", "1", "1")
    clock.shift(minutes=11)
    aurora.book(march(10, 14), save_patient(Patient(name="Outra Pessoa")))
    answer = whatsapp.say("sim")
    assert "acabou de ser ocupado" in answer
    assert ". 14h30" in answer
    assert not aurora.marina.appointments.exists()


def test_a_visit_that_staff_changed_since_the_read_back_is_read_back_again(whatsapp, aurora, gateway, clock):
    appointment = aurora.book(march(12, 9))
    clock.run()
    walk(whatsapp, "oi", "4")
    read_back = gateway.sent[-1].id
    move_appointment(appointment, starts_at=march(13, 9), by=Source.STAFF)
    assert "Posso cancelar" in whatsapp.say("sim", quoting=read_back)
    assert booked() == [march(13, 9)]


def test_a_confirmation_that_cannot_be_delivered_reaches_staff(whatsapp, gateway):
    walk(whatsapp, "oi", "1", "1")
    gateway.faults.append(error(400, {"property": "text", "message": "invalid"}))
    whatsapp.say("sim")
    assert (booked(), attention()) == ([march(10, 14)], ["confirmation_undelivered"])


def test_patients_owe_two_hours_notice(whatsapp, clock):
    clock.jump_to(march(10, 12, 31))
    assert "1. Terça-feira, 10 de março, às 15h" in times_in(walk(whatsapp, "oi", "1"))


def test_the_clinics_facts_and_common_questions(whatsapp, aurora):
    aurora.service.update(price=250)
    FaqEntry.objects.create(question="Tem estacionamento?", answer="Sim, no subsolo.")
    facts = walk(whatsapp, "oi", "5")
    assert "Segunda-feira: 8h–18h" in facts
    assert "Consulta: R$\xa0250,00" in facts
    assert whatsapp.say("2").startswith("Sim, no subsolo.")


def test_asking_for_a_person_after_hours_says_when_the_desk_opens(whatsapp, clock):
    clock.jump_to(march(13, 19))
    assert "A recepção abre segunda-feira, 16 de março, às 8h" in walk(whatsapp, "deu tudo errado", "6")
    assert "deu tudo errado" in open_items().get(kind="handoff").detail
    assert whatsapp.say("oi?") == ""


def test_an_empty_calendar_goes_to_staff(whatsapp, aurora):
    aurora.doctor.hours.all().delete()
    assert "não tenho horários livres" in walk(whatsapp, "oi", "1")
    assert attention() == ["handoff"]


def test_the_patient_can_switch_to_english_and_is_reminded_in_it(whatsapp, clock):
    assert "1. Book a visit" in walk(whatsapp, "oi", "7")
    assert "*Thursday, March 12 at 2:00 PM*" in walk(whatsapp, "1", "6", "yes please")
    clock.jump_to(march(11, 14))
    assert whatsapp.sent[-1].startswith("Hello, Marina! A reminder")
