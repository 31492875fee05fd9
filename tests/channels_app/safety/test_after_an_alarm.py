import pytest

from channels_app.safety.alarm import MOST_REMINDERS
from tenants.attention import open_items, resolve
from tenants.models import Clinic
from tests.helpers import attention
from tests.world import MARINA, WhatsApp, make_clinic

CHEST_PAIN = "dor no peito e o braço formigando"


@pytest.fixture
def alarmed(whatsapp, on_call):
    assert "192" in whatsapp.say(CHEST_PAIN)
    return whatsapp


@pytest.mark.parametrize("text", ["prefiro esperar", "quero marcar uma consulta", "1", CHEST_PAIN])
def test_a_further_message_gets_a_short_reminder_and_no_new_alert(alarmed, on_call, text):
    answer = alarmed.say(text)
    assert answer.startswith("Por favor, não espere")
    assert "192" in answer
    assert len(on_call()) == 1
    assert attention() == ["emergency"]


@pytest.mark.parametrize("text", ["tá piorando", "agora estou vomitando sangue"])
def test_a_new_sign_alerts_again_once(alarmed, on_call, text):
    assert "Avisei a nossa equipe de novo" in alarmed.say(text)
    assert "de novo" not in alarmed.say(text)
    assert len(on_call()) == 2
    assert open_items().get().detail.splitlines()[:2] == [CHEST_PAIN, f"· {text}"]


def test_a_crisis_after_an_emergency_gets_its_own_text(alarmed):
    assert "CVV" in alarmed.say("eu quero morrer")
    assert "CVV" in alarmed.say("não sei")


def test_reminders_end_when_staff_write_but_a_new_sign_still_alerts(alarmed, gateway, on_call):
    alarmed.staff_write("Marina, estou ligando para você")
    alarmed.say("tá piorando")
    assert len(gateway.texts(MARINA)) == 1
    assert len(on_call()) == 2


def test_reminders_end_when_the_item_is_closed(alarmed):
    resolve(open_items())
    assert "192" not in alarmed.say("obrigada")


def test_an_automatic_reply_gets_no_reminder(alarmed):
    assert alarmed.say("Esta é uma mensagem automática. Em caso de emergência ligue 192.") == ""


def test_a_machine_that_answers_every_reminder_is_not_answered_for_ever(alarmed):
    for _ in range(MOST_REMINDERS + 2):
        alarmed.say("recebido")
    assert len([text for text in alarmed.sent if "não espere:" in text]) == MOST_REMINDERS


def test_an_opt_out_is_still_obeyed(alarmed):
    alarmed.say("SAIR")
    assert alarmed.chat().contact.opted_out_at


def test_a_us_patient_who_would_rather_wait_is_reminded_in_english(gateway, clock):
    maple = make_clinic("Maple Clinic", timezone="America/New_York", language="en")
    line = WhatsApp(maple.clinic, gateway, clock, "maple")
    line.say("I have chest pain and my arm is numb")
    assert line.say("I'd rather wait").startswith("Please do not wait: call 911")
    assert "alerted our team again" in line.say("it's getting worse")


@pytest.mark.parametrize("burst", [("estou com uma dor", "no peito"), ("não quero mais", "viver")])
def test_a_burst_is_read_as_a_whole(whatsapp, on_call, burst):
    whatsapp.write(burst[0])
    assert "192" in whatsapp.say(burst[1])
    assert len(on_call()) == 1
    assert open_items().get().detail == " ".join(burst)
    assert whatsapp.chat().contact.opted_out_at is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [("mi papá no puede respirar", "Llame ahora al 911"), ("ya no quiero vivir", "988"), ("no me manden más", "Listo")],
)
def test_a_spanish_speaker_is_answered_in_spanish_from_the_first_message(gateway, clock, text, answer):
    maple = make_clinic("Maple Clinic", timezone="America/New_York", language="en")
    Clinic.objects.filter(pk=maple.clinic.pk).update(patient_languages=["en", "es"])
    said = WhatsApp(maple.clinic, gateway, clock, "maple").say(text)
    assert answer in said
    assert " you" not in said
