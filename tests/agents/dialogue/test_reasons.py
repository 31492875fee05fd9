"""What a patient is told when things are not as they asked."""

from scheduling.models import Patient
from scheduling.patients.records import save_patient
from tests.clock import march
from tests.fakes.model import call


def test_a_free_time_with_no_room_after_it_is_refused_for_the_visits_length(aurora, whatsapp, model):
    aurora.book(march(12, 15, 30), save_patient(Patient(name="Outra Pessoa")))
    aurora.service.update(duration_minutes=60)
    model.will(*(call("propose_booking", date="2026-03-12", time=clock) for clock in ("15:00", "15:30")))
    assert "Consulta leva 60 minutos, e não cabe nesse horário." in whatsapp.say("quinta 15h")
    assert "já está ocupado" in whatsapp.say("e quinta 15h30?")


def test_preparation_in_another_language_comes_with_its_translation(aurora, whatsapp, model):
    aurora.service.update(preparation="Jejum de 8 horas.")
    asking = {"service_id": aurora.service.pk, "language": "en"}
    model.will(
        call("send_preparation", **asking),
        call("send_preparation", **asking, translated=True, lead_in="Fast for 8 hours."),
    )
    answer = whatsapp.say("can I have breakfast before?")
    assert "Jejum de 8 horas." in model.prompts[1][-1]["content"]
    assert answer.startswith("Fast for 8 hours.")
    assert answer.endswith("Jejum de 8 horas.")
