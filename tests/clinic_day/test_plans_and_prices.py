from datetime import time
from decimal import Decimal

import pytest

from scheduling.booking.statuses import set_status
from scheduling.catalog.records import save_professional
from scheduling.models import Appointment, Rate, Source, WorkingHours
from tenants.attention import open_items
from tenants.models import Clinic, FaqEntry
from tests.clinic_day.people import BRUNA, OTAVIO, colleague, free, patient, plan, post_appointment, propose, service
from tests.clock import march
from tests.dashboard.staff import Staff, words
from tests.fakes.model import call
from tests.helpers import booked, message_of


@pytest.fixture
def unimed(aurora):
    """A health plan that Dr. Caio takes, and Dra. Helena does not."""
    aurora.service.update(price=Decimal(250))
    return plan("Unimed", colleague("Dr. Caio", aurora.service))


def test_a_doctor_who_does_not_take_the_plan_leads_to_a_colleague_or_her_private_price(aurora, whatsapp, model, unimed):
    Rate.objects.create(professional=aurora.doctor, service=aurora.service, price=300)
    model.will(call("find_times", professional_id=aurora.doctor.pk, health_plan_id=unimed.pk))
    answer = whatsapp.say("a dra atende unimed? queria marcar")
    assert (
        "Dra. Helena não atende Unimed para Consulta.\n\n1. Dr. Caio, que atende\n2. Particular: R$\xa0300,00" in answer
    )
    assert "Dr. Caio; services" in model.prompts[0][0]["content"]
    assert "takes Unimed for all" in model.prompts[0][0]["content"]
    whatsapp.say("1")
    assert "Convênio: Unimed, sujeito a autorização" in whatsapp.say("1")
    whatsapp.say("sim")
    appointment = Appointment.objects.get()
    assert (appointment.professional.name, appointment.health_plan, appointment.price) == ("Dr. Caio", unimed, None)
    assert appointment.patient.health_plan == unimed


def test_the_api_and_the_admin_refuse_a_plan_that_the_doctor_does_not_take(aurora, unimed):
    aurora.marina.update(health_plan=unimed)
    assert "does not take Unimed" in message_of(post_appointment(aurora, march(12, 15)))
    form = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "starts_at": "2026-03-12T15:00"}
    assert "does not take Unimed" in words(Staff(aurora.owner).submit("scheduling/appointment/add/", **form))
    Staff(aurora.owner).save("scheduling/appointment/add/", **form, payer="private")
    assert post_appointment(aurora, march(12, 16), health_plan=None).json()["price"] == "250.00"


def test_a_plan_patient_is_offered_only_plan_hours_and_a_private_one_only_private_hours(aurora, whatsapp):
    unimed = plan("Unimed", aurora.doctor)
    hours = [
        WorkingHours(weekday=3, start=time(9), end=time(10), payer="plan"),
        WorkingHours(weekday=3, start=time(14), end=time(15), payer="private"),
    ]
    save_professional(aurora.doctor, hours=hours)
    assert (free(aurora, 12, health_plan=unimed.pk), free(aurora, 12)) == (["09:00", "09:30"], ["14:00", "14:30"])
    assert "private visits only" in message_of(post_appointment(aurora, march(12, 14), health_plan=unimed.pk))
    assert "health plans only" in message_of(post_appointment(aurora, march(12, 9)))
    whatsapp.say("oi")
    assert "particular ou por convênio" in whatsapp.say("1")
    offer = whatsapp.choose("Unimed")
    assert ". 9h" in offer
    assert ". 14h" not in offer


def test_an_unknown_plan_goes_to_staff(whatsapp, unimed):
    whatsapp.say("oi")
    whatsapp.say("1")
    whatsapp.choose("Outro convênio")
    assert open_items().get().detail.startswith("Perguntou por um convênio que não está na lista.")


def test_a_first_visit_takes_double_length_and_fits_before_lunch(aurora, whatsapp, model):
    aurora.service.update(first_visit_minutes=60)
    aurora.book(march(12, 10), patient("Otávio Brandão", OTAVIO, seen_before=True), notify=False)
    assert free(aurora, 12, patient=aurora.marina.pk)[:4] == ["09:00", "10:30", "11:00", "14:00"]
    model.will(propose(12, "11:30", patient_name="Bruna Reis", first_visit=True))
    assert "leva 60 minutos, e não cabe" in whatsapp.say("nunca passei aí, pode ser quinta 11h30?", by=BRUNA)
    whatsapp.choose(". 11h", by=BRUNA)
    whatsapp.say("sim", by=BRUNA)
    first = Appointment.objects.get(patient__name="Bruna Reis")
    second = aurora.book(march(13, 9), first.patient)
    assert (first.ends_at, second.ends_at) == (march(12, 12), march(13, 9, 30))


@pytest.mark.parametrize(
    ("outcome", "day", "with_whom", "told"),
    [
        ("completed", "2026-04-09", "Dra. Helena", "Sem custo"),
        ("completed", "2026-04-10", "Dra. Helena", "Valor: R$\xa0150,00"),
        ("completed", "2026-04-09", "Dr. Caio", "Valor: R$\xa0150,00"),
        ("no_show", "2026-04-09", "Dra. Helena", "Valor: R$\xa0150,00"),
    ],
)
def test_a_return_is_free_only_within_30_days_of_being_seen_by_the_same_doctor(
    aurora, whatsapp, model, outcome, day, with_whom, told
):
    people = {"Dra. Helena": aurora.doctor, "Dr. Caio": colleague("Dr. Caio")}
    back = service("Retorno", *people.values(), is_return=True, price=150)
    set_status(aurora.book(march(10, 11), notify=False), Appointment.Status(outcome), by=Source.STAFF)
    model.will(
        call("propose_booking", service_id=back.pk, professional_id=people[with_whom].pk, date=day, time="15:00")
    )
    assert told in whatsapp.say("é só retorno, pra mostrar os exames")


def test_a_price_that_changes_before_the_yes_is_read_back_again(aurora, whatsapp, model):
    aurora.service.update(price=Decimal(250))
    model.will(propose(12, "15:00"))
    whatsapp.say("quinta às 15h")
    aurora.service.update(price=Decimal(300))
    assert "R$\xa0300,00" in whatsapp.say("sim")
    assert booked() == []
    whatsapp.say("sim")
    assert Appointment.objects.get().price == 300


def test_price_payment_and_parking_all_come_from_the_clinics_data(aurora, whatsapp, model):
    aurora.service.update(price=Decimal(250))
    Clinic.objects.filter(pk=aurora.clinic.pk).update(prices="Aceitamos Pix.")
    FaqEntry.objects.create(question="Tem estacionamento?", answer="Sim, no prédio.")

    def answer_from_the_prompt(request):
        data = request["messages"][0]["content"]
        return " ".join(fact for fact in ("R$\xa0250,00", "Aceitamos Pix.", "Sim, no prédio.") if fact in data)

    model.will(answer_from_the_prompt)
    assert (
        whatsapp.say("qnt tá a consulta? aceita pix? tem onde estacionar?")
        == "R$\xa0250,00 Aceitamos Pix. Sim, no prédio."
    )
