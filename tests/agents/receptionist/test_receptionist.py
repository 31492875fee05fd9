import json
import os

import pytest
from redis import Redis

from agents.assistant import save_assistant
from agents.models import Assistant, ModelUsage
from common.errors import Refusal
from scheduling.models import Appointment
from tenants.attention import open_items
from tenants.models import Clinic, FaqEntry
from tests.clock import march
from tests.fakes.model import KEY, FakeModel, call, notes_in, patient_said, raw_call
from tests.helpers import attention, booked, times_in
from tests.world import STRANGER

THURSDAY_AFTERNOON = call(
    "find_times", date_from="2026-03-12", date_to="2026-03-12", time_from="12:00", time_to="17:59"
)
PROPOSE = call("propose_booking", date="2026-03-12", time="15:00")
CUT_SHORT = {"content": "Olá, em que", "finish_reason": "length"}


def last_result(model):
    return next(message["content"] for message in reversed(model.prompts[-1]) if message["role"] == "tool")


def test_three_messages_book_once_with_one_model_call_and_both_reminders_follow(whatsapp, model, clock):
    model.will(THURSDAY_AFTERNOON)
    assert "2. Quinta-feira, 12 de março, às 15h" in times_in(whatsapp.say("tem horário quinta à tarde?"))
    assert "Posso marcar assim?" in whatsapp.say("pode ser às 15h")
    assert "está marcado" in whatsapp.say("sim")
    assert (booked(), len(model.requests)) == ([march(12, 15)], 1)

    clock.jump_to(march(11, 15))
    clock.jump_to(march(12, 14))
    assert [text[:24] for text in whatsapp.sent[3:]] == ["Olá, Marina! Lembrete do", "Marina, seu horário na C"]


def test_after_a_cancellation_in_the_chat_no_reminder_goes(whatsapp, model, clock):
    model.will(PROPOSE, call("propose_cancellation"))
    for text in ("marca quinta 15h", "sim", "preciso desmarcar", "sim"):
        whatsapp.say(text)
    clock.jump_to(march(11, 15))
    clock.jump_to(march(12, 14))
    assert booked() == []
    assert "foi cancelado" in whatsapp.sent[-1]


def test_a_visit_is_moved_by_its_id_from_the_list(whatsapp, model, aurora, clock):
    appointment = aurora.book(march(12, 15))
    clock.run()
    model.will(
        call("list_my_visits"), call("propose_move", appointment_id=appointment.pk, date="2026-03-13", time="16:00")
    )
    whatsapp.say("joga pra sexta às 4")
    assert json.loads(last_result(model))[0]["starts"] == "Thursday 2026-03-12 15:00"
    whatsapp.say("👍🏽")
    assert (Appointment.objects.get(), booked()) == (appointment, [march(13, 16)])


def test_a_less_plain_yes_is_judged_by_the_model(whatsapp, model):
    model.will(PROPOSE, call("accept_proposal", lead_in="Temos estacionamento, sim."))
    whatsapp.say("marca quinta 15h")
    assert whatsapp.say("fechado! vocês têm estacionamento?").startswith("Temos estacionamento, sim.\n\nPronto")
    assert booked() == [march(12, 15)]


def test_an_unknown_contact_is_asked_for_the_name_even_if_the_model_forgets(whatsapp, model):
    model.will(PROPOSE, call("propose_booking", date="2026-03-12", time="15:00", patient_name="José Lima"))
    assert whatsapp.say("marca quinta 15h", by=STRANGER) == "Qual é o nome completo do paciente?"
    assert "José Lima\nConsulta" in whatsapp.say("José Lima", by=STRANGER)
    assert '"starts": "2026-03-12 15:00"' in model.prompts[-1][-1]["content"]


def test_code_writes_in_the_language_that_the_patient_uses(whatsapp, model):
    model.will(call("propose_booking", date="2026-03-12", time="15:00", language="en"))
    assert whatsapp.say("Thursday at 3pm please").startswith("Shall I book this?")


def test_a_handoff_carries_the_models_summary(whatsapp, model):
    model.will(call("hand_off", summary="Quer renovar a receita."))
    assert "Passei esta conversa" in whatsapp.say("renova minha receita?")
    assert open_items().get(kind="handoff").detail == "Quer renovar a receita."


def test_the_prompt_has_the_clinics_data_first_and_the_date_last(whatsapp, model, clock):
    FaqEntry.objects.create(question="Tem estacionamento?", answer="Sim, no subsolo.")
    model.will("Olá!", "Sim, no subsolo.")
    whatsapp.say("oi")
    clock.shift(hours=14, minutes=18)
    whatsapp.say("tem estacionamento?")
    first, second = model.prompts
    assert "Sim, no subsolo." in first[0]["content"]
    assert "Boreal" not in json.dumps(second)
    assert second[0] == first[0]
    assert first[1]["content"].startswith(second[1]["content"])
    assert notes_in(second)[-1].startswith("Now: Wednesday 2026-03-11 00:20 (America/Sao_Paulo).")


def test_history_is_bounded(whatsapp, model, clock):
    for number in range(30):
        model.will(call("list_my_visits"), f"Resposta {number}")
        whatsapp.say(f"pergunta {number}")
        clock.shift(minutes=2)
    said = patient_said(model.prompts[-1])
    assert 10 <= len(said) <= 20
    assert said[-1] == "pergunta 29"
    assert len({patient_said(prompt)[0] for prompt in model.prompts}) <= 3  # the window's start rarely moves


def test_staff_and_automatic_messages_are_background_and_not_the_models_own_words(whatsapp, model, aurora, clock):
    aurora.book(march(12, 15))
    clock.run()
    whatsapp.staff_write("Traga os exames")
    clock.shift(hours=1)
    model.will("De nada!")
    whatsapp.say("obrigada pelo aviso")
    assert [message["role"] for message in model.prompts[0]] == ["system", "user"]
    assert patient_said(model.prompts[0]) == ["obrigada pelo aviso"]
    assert notes_in(model.prompts[0])[1] == 'A staff member wrote to the patient: "Traga os exames"'


def test_tokens_are_recorded_once_for_each_request(whatsapp, model):
    model.will(call("list_my_visits"), "Não há consultas.", "De nada!")
    whatsapp.say("tenho consulta?")
    whatsapp.say("obrigada")
    usage = ModelUsage.objects.values_list("chat", "model", "input_tokens", "cached_tokens", "output_tokens")
    assert list(usage) == [(whatsapp.chat().pk, "gpt-5.4-mini", 1200, 1024, 30)] * 3


def test_temperature_and_effort_are_sent_only_when_set(whatsapp, model, settings):
    model.will("Olá!", "Olá!")
    whatsapp.say("oi")
    settings.OPENAI_TEMPERATURE, settings.OPENAI_REASONING_EFFORT = 0.0, "none"
    whatsapp.say("oi")
    plain, tuned = (request.json for request in model.requests)
    assert not {"temperature", "reasoning_effort"} & set(plain)
    assert (tuned["temperature"], tuned["reasoning_effort"]) == (0.0, "none")


@pytest.mark.parametrize("own_key", ["clinic-key", ""])
def test_a_clinics_own_endpoint_never_gets_the_operators_key(whatsapp, model, monkeypatch, own_key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Proxy-Key: {KEY}\nAuthorization: Bearer {KEY}")
    with FakeModel(key=own_key) as own:
        own.will("Olá!")
        save_assistant(Assistant(base_url=f"{own.url}/v1", api_key=own_key, model="local"))
        assert whatsapp.say("oi") == "Olá!"
    assert (own.requests[0].json["model"], model.requests) == ("local", [])
    assert "operator" not in str(own.requests[0].headers)


def test_a_clinic_cannot_choose_the_model_on_the_operators_key(aurora):
    with pytest.raises(Refusal, match="your own address or key"):
        save_assistant(Assistant(model="the-dearest"))


def test_a_handoff_after_an_error_lapses_and_its_item_stays(whatsapp, model, clock):
    model.will(CUT_SHORT, "Olá!")
    whatsapp.say("oi")
    clock.shift(minutes=30)
    assert (whatsapp.say("oi"), attention()) == ("Olá!", ["assistant_failed"])


def test_a_handoff_after_an_error_does_not_lapse_once_staff_took_the_chat(whatsapp, model, clock):
    model.will(CUT_SHORT)
    whatsapp.say("oi")
    whatsapp.staff_write("Oi, já te ajudo")
    clock.shift(hours=2)
    assert whatsapp.say("oi") == ""


@pytest.mark.parametrize(
    ("bad_call", "told"),
    [
        (raw_call("find_times", '{"date_from": '), "Invalid JSON"),
        (raw_call("find_times", "[]"), "Invalid arguments"),
        (raw_call("drop_tables", "{}"), "No such tool"),
        (call("propose_booking", date="quinta", time="15:00"), "date:"),
        (call("propose_booking", date="9999-12-31", time="23:59"), "date:"),
        (call("propose_booking", date="2026-03-12"), "time: Field required"),
        (call("find_times", service_id=10**30), "service_id:"),
        (call("find_times", service_id=999_999), "No such service"),
        (call("find_times", professional_id=999_999), "does not offer"),
        (call("find_times", date_from="2026-03-12", date_to="2026-03-11"), "before date_from"),
    ],
)
def test_invalid_arguments_go_back_to_the_model(whatsapp, model, bad_call, told):
    model.will(bad_call, THURSDAY_AFTERNOON)
    assert "Tenho estes horários" in whatsapp.say("quinta")
    assert told in last_result(model)


def test_a_local_servers_call_with_no_id_and_object_arguments_works(whatsapp, model):
    model.will({"tool_calls": [{"function": {"name": "find_times", "arguments": {"date_from": "2026-03-12"}}}]})
    assert "*Quinta-feira, 12 de março*\n1. " in whatsapp.say("quinta")


def test_a_voice_note_gets_a_request_to_type_with_no_model_call(whatsapp, model, clock):
    whatsapp.post_file("voice.json")
    clock.run()
    assert "Pode escrever" in whatsapp.sent[0]
    assert (model.requests, attention()) == ([], ["attachment"])


@pytest.mark.skipif(not os.environ.get("REDIS_URL"), reason="without Redis, the cache is the process's own")
def test_the_description_is_shared_as_json_which_unlike_a_pickle_runs_no_code(whatsapp, aurora, model, settings):
    model.will("Sim.")
    whatsapp.say("tem estacionamento?")
    with Redis.from_url(settings.REDIS_URL) as redis:
        (key,) = redis.keys(f"*_set_up:*:{Clinic.objects.get(pk=aurora.clinic.pk).revision}:*")
        assert json.loads(redis.get(key)) in model.prompts[0][0]["content"]


def test_the_next_turn_sees_each_change_to_the_set_up(whatsapp, model, aurora, api):
    def told_next():
        model.will("Certo.")
        whatsapp.say("tem estacionamento?")
        return json.dumps(model.requests[-1].json, ensure_ascii=False)

    assert "health_plan_id" not in told_next()
    plan = api.post("health-plans", {"name": "Unimed"}).json()["id"]
    assert "health_plan_id" in told_next()
    api.patch(f"professionals/{aurora.doctor.pk}", {"hours": [{"weekday": 5, "start": "07:10", "end": "09:00"}]})
    assert "Sat 07:10-09:00" in told_next()
    api.patch(f"health-plans/{plan}", {"active": False})
    assert "Unimed" not in told_next()
    assert "Dedetização" not in told_next()
    api.post("holidays", {"day": "2026-03-17", "name": "Dedetização"})
    assert "Dedetização" in told_next()
