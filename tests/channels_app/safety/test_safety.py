from datetime import timedelta

import pytest

from channels_app.models import ConsentChange, Instance
from tenants.attention import open_items
from tenants.models import Clinic
from tests.channels_app.safety.conftest import ON_CALL
from tests.clock import march
from tests.fakes.codechat import OWNER
from tests.fakes.model import call
from tests.helpers import attention, booked, error_of
from tests.world import MARINA, STRANGER, WhatsApp, make_clinic

CRISIS = "não aguento mais, queria sumir de vez"


SITUATIONS = {
    "at night": lambda whatsapp: whatsapp.clock.jump_to(march(11, 3)),
    "after an opt-out": lambda whatsapp: whatsapp.say("SAIR"),
    "excluded": lambda whatsapp: whatsapp.set_rule(False),
    "ignored": lambda whatsapp: whatsapp.set_hook(ignore=[MARINA]),
    "with no responder": lambda whatsapp: whatsapp.set_hook(enabled=False),
    "behind a long debounce": lambda whatsapp: whatsapp.set_settings(debounce_ms=60_000),
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_a_crisis_gets_the_approved_text_at_once_and_alerts_the_person_on_call(
    whatsapp, model, gateway, on_call, clock, situation
):
    SITUATIONS[situation](whatsapp)
    gateway.sent.clear()
    whatsapp.write(CRISIS)
    assert open_items().get(kind="crisis").urgent  # before any worker has run
    clock.run(seconds=1)
    assert "CVV" in gateway.texts(MARINA)[0]
    clock.run(minutes=2)
    assert (len(gateway.texts(MARINA)), model.requests) == (1, [])
    (alert,) = on_call()
    assert "Pode estar em crise" in alert
    assert "sumir" not in alert


def test_it_works_with_an_outside_agent_which_is_not_asked(whatsapp, agent, crm):
    assert "192" in whatsapp.say("dor no peito e o braço formigando")
    assert (agent.requests, attention()) == ([], ["emergency"])
    assert crm.events("agent.handoff")[0]["note"] == "emergency"


def test_it_comes_before_pairing_and_lateness(whatsapp, gateway, clock):
    whatsapp.set_settings(business_mode=False)
    whatsapp.say(CRISIS, by=STRANGER, at=clock.now - timedelta(days=1))
    assert ["CVV" in text for text in gateway.texts(STRANGER)] == [True]


def test_while_staff_hold_the_chat_only_the_alert_fires(whatsapp, gateway, on_call):
    whatsapp.staff_write("Oi, Marina")
    whatsapp.say(CRISIS)
    assert (gateway.texts(MARINA), len(on_call()), attention()) == ([], 1, ["crisis"])


def test_no_booking_talk_follows_and_a_reply_under_way_is_discarded(whatsapp, model, gateway, on_call):
    def answer_while_she_types(request):
        whatsapp.post_from_thread(whatsapp.body(CRISIS))
        return call("find_times")

    model.will(answer_while_she_types)
    for text in ("queria um horário", "quero me matar", "tem vaga?"):
        whatsapp.say(text)
    assert ["CVV" in text for text in gateway.texts(MARINA)] == [True] * 3
    assert len(on_call()) == 2  # the second message is a new sign


def test_the_clinics_own_text_is_used_and_with_nobody_on_call_its_own_number_is_alerted(whatsapp, aurora, gateway):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(crisis_text="Estamos com você. Ligue 188.")
    whatsapp.say(CRISIS)
    assert [(sent.to, sent.text[:7]) for sent in gateway.sent] == [(MARINA, "Estamos"), (OWNER, "Urgente")]


def test_the_patient_hears_that_the_team_was_alerted_only_if_a_phone_was(whatsapp, aurora, gateway):
    no_own_phone = whatsapp.body(CRISIS)
    no_own_phone["instance"].pop("ownerJid", None)
    Instance.objects.update(own_address="")
    whatsapp.post(no_own_phone)
    whatsapp.clock.run()
    (text,) = gateway.texts()
    assert "CVV" in text
    assert "avisei" not in text
    assert attention() == ["crisis"]

    Clinic.objects.filter(pk=aurora.clinic.pk).update(on_call_phone="+5511955550199")
    assert "Já avisei a nossa equipe" in whatsapp.say(CRISIS, by=STRANGER)
    assert len(gateway.texts(ON_CALL)) == 1


@pytest.mark.parametrize(
    ("text", "number"), [("I don't want to be here anymore", "988"), ("my baby is struggling to breathe", "Call 911")]
)
def test_a_us_clinic_gives_us_numbers(gateway, clock, text, number):
    maple = make_clinic("Maple Clinic", timezone="America/New_York", language="en")
    assert number in WhatsApp(maple.clinic, gateway, clock, "maple").say(text)


def test_a_figure_of_speech_is_an_ordinary_message(whatsapp):
    assert "\n1. " in whatsapp.say("tô morrendo de vergonha de remarcar de novo")
    assert attention() == []


def test_the_model_has_tools_for_what_the_rules_miss(whatsapp, model, gateway, on_call):
    model.will(call("take_note", what="opt_out"), call("raise_alarm", kind="crisis", lead_in="Quer marcar?"))
    assert "não vamos mais enviar" in whatsapp.say("já deu, né")
    assert whatsapp.chat().contact.opted_out_at
    assert whatsapp.say("tá tudo muito cinza").startswith("Sinto muito")
    assert (attention(), len(on_call())) == (["crisis"], 1)


def test_an_opt_out_is_acknowledged_once_recorded_and_keeps_the_visit(whatsapp, aurora, crm, clock):
    aurora.book(march(12, 15))
    clock.run()
    asked_at = clock.now
    assert "não vamos mais enviar" in whatsapp.say("para de me mandar msg")
    assert whatsapp.say("STOP") == ""
    change = ConsentChange.objects.get()
    assert (change.granted, change.source, change.created_at, change.message.text) == (
        False,
        "message",
        asked_at,
        "para de me mandar msg",
    )
    assert [event["phone"] for event in crm.events("contact.opted_out")] == ["+5511955550101"]
    clock.jump_to(march(11, 15))
    assert (len(whatsapp.sent), booked()) == (2, [march(12, 15)])


def test_what_reads_as_an_opt_out_but_speaks_of_not_coming_is_still_answered(whatsapp):
    assert "\n1. " in whatsapp.say("vou viajar e não vou mais na sexta, pode tirar meu nome")


def test_opting_in_again_brings_reminders_back(whatsapp, aurora, clock):
    whatsapp.say("SAIR")
    aurora.book(march(12, 15))
    assert "voltar a receber" in whatsapp.say("VOLTAR")
    clock.jump_to(march(11, 15))
    assert "Lembrete" in whatsapp.sent[-1]
    assert list(ConsentChange.objects.order_by("pk").values_list("granted", flat=True)) == [False, True]


def test_an_opt_out_is_recorded_in_a_chat_that_staff_hold(whatsapp):
    whatsapp.staff_write("Oi!")
    assert whatsapp.say("SAIR") == ""
    assert whatsapp.chat().contact.opted_out_at


def test_after_an_opt_out_another_system_may_only_answer(whatsapp, clock):
    whatsapp.set_hook(enabled=False)
    whatsapp.api_send("Promoção", delay_ms=15_000)
    assert "Promoção" not in whatsapp.say("SAIR")
    assert error_of(whatsapp.api_send("Promoção")) == (403, "forbidden")
    whatsapp.say("qual o endereço?")
    assert whatsapp.api_send("Rua das Flores").status_code == 202
    clock.shift(hours=25)
    assert whatsapp.api_send("Promoção").status_code == 403


def test_the_api_records_its_own_changes_of_consent(aurora, api):
    path = f"contacts/{aurora.marina.contact_id}"
    assert api.post(f"{path}/opt-out").json()["opted_out_at"]
    assert api.post(f"{path}/opt-in").json()["opted_out_at"] is None
    assert set(ConsentChange.objects.values_list("source", flat=True)) == {"api"}
