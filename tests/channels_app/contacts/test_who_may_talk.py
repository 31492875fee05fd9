import re

import pytest

from channels_app.contacts.access import approve_code
from channels_app.conversations.silence import reply_as_staff, why_silent
from channels_app.models import Message
from common.errors import Refusal
from tenants.models import Clinic
from tests.fakes.codechat import OWNER
from tests.helpers import attention
from tests.world import STRANGER


@pytest.fixture
def private(whatsapp, clock):
    """Business mode off, and a stranger who has been given a code."""
    whatsapp.set_settings(business_mode=False)
    clock.run()
    return re.search(r"\b\d{6}\b", whatsapp.say("quero marcar", by=STRANGER))[0]


def act_on_stranger(whatsapp, verb):
    before = len(whatsapp.sent)
    assert whatsapp.api.post(f"contacts/{whatsapp.chat(STRANGER).contact_id}/{verb}").status_code == 200
    whatsapp.clock.run()
    return "\n".join(whatsapp.sent[before:])


def test_in_business_mode_a_stranger_is_welcomed_once_and_still_answered(whatsapp, model):
    whatsapp.set_settings(welcome_message="Bem-vindo!")
    model.will("Custa R$ 250.", "De nada!", "Olá, Marina!")
    assert whatsapp.say("quanto custa?", by=STRANGER) == "Bem-vindo!\n\nCusta R$ 250."
    assert whatsapp.say("obrigado", by=STRANGER) == "De nada!"
    assert whatsapp.say("oi") == "Olá, Marina!"
    assert whatsapp.chat(STRANGER).contact.access == "authorized"


def test_otherwise_a_stranger_gets_one_code_and_waits_while_patients_are_answered(whatsapp, private, api):
    assert (whatsapp.say("alô?", by=STRANGER), attention()) == ("", ["pairing"])
    assert [row["pairing_code"] for row in api.get("contacts", access="pending").json()["results"]] == [private]
    assert "Marcar" in whatsapp.say("oi")


def test_approval_answers_what_they_wrote_and_can_be_revoked(whatsapp, private):
    assert "Tenho estes horários" in act_on_stranger(whatsapp, "approve")
    assert attention() == []
    act_on_stranger(whatsapp, "reject")
    assert whatsapp.say("1", by=STRANGER) == ""


def test_a_turn_that_read_the_contact_just_before_they_were_rejected_does_not_answer(whatsapp, clock):
    whatsapp.say("oi", by=STRANGER)
    whatsapp.write("1", by=STRANGER)
    contact, before = whatsapp.chat(STRANGER).contact, len(whatsapp.sent)
    whatsapp.api.post(f"contacts/{contact.pk}/reject")
    contact.update(access="authorized")  # as PostgreSQL shows them to a query that waited for the chat's lock
    clock.shift(seconds=3)
    clock.run()
    assert whatsapp.sent[before:] == []


def test_a_rejected_contact_stays_rejected_in_business_mode(whatsapp, private, clock):
    act_on_stranger(whatsapp, "reject")
    whatsapp.set_settings(business_mode=True)
    clock.run()
    assert (whatsapp.say("oi", by=STRANGER), attention()) == ("", [])


def test_a_code_expires_and_writing_again_gives_another(whatsapp, private, clock):
    clock.shift(hours=1)
    with pytest.raises(Refusal, match="expired"):
        approve_code(private)
    code = re.search(r"\b\d{6}\b", whatsapp.say("oi", by=STRANGER))[0]
    assert approve_code(f"{code[:3]} {code[3:]}").phone == "+5511955550177"


def test_switching_the_mode_tells_the_owner_once(whatsapp, aurora, gateway, clock):
    whatsapp.set_settings(business_mode=False)
    whatsapp.set_settings(business_mode=False)
    Clinic.objects.filter(pk=aurora.clinic.pk).update(owner_phone="+5511955550199")
    whatsapp.set_settings(business_mode=True)
    clock.run()
    assert [(sent.to, sent.text[:28]) for sent in gateway.sent] == [
        (OWNER, "O modo comercial foi desliga"),
        ("5511955550199@s.whatsapp.net", "O modo comercial foi ligado:"),
    ]


def test_staff_pause_and_resume_from_the_phone(whatsapp, clock):
    whatsapp.staff_write("/pause")
    clock.shift(days=3)
    assert whatsapp.say("oi") == ""
    assert Message.objects.filter(text="oi").exists()
    whatsapp.staff_write(" /Resume ")
    assert "Marcar" in whatsapp.say("oi")


def test_a_command_typed_in_the_admin_is_not_sent(whatsapp, aurora, clock):
    whatsapp.say("oi")
    reply_as_staff(whatsapp.chat(), "/pause", by=aurora.owner)
    clock.run()
    assert (len(whatsapp.sent), why_silent(whatsapp.chat()).reason) == (1, "excluded")


def test_a_patient_pauses_and_resumes(whatsapp):
    assert "em pausa" in whatsapp.say("/pause")
    assert (whatsapp.say("/pause"), whatsapp.say("oi")) == ("", "")
    assert "voltou" in whatsapp.say("/resume")
    assert "Marcar" in whatsapp.say("oi")


@pytest.mark.parametrize("staffs_message", ["/pause", "Oi, já te respondo"])
def test_a_patients_resume_does_not_lift_a_pause_that_staff_set(whatsapp, staffs_message):
    whatsapp.staff_write(staffs_message)
    assert [whatsapp.say(text) for text in ("/pause", "/resume", "oi")] == ["", "", ""]


def test_a_staff_message_delivered_late_does_not_swallow_a_newer_question(whatsapp, clock):
    earlier = clock.now
    clock.shift(minutes=5)
    whatsapp.write("e o endereço?")
    whatsapp.write("Até amanhã!", keyFromMe=True, at=earlier)
    clock.run()
    assert (whatsapp.sent, attention()) == ([], ["waiting"])


def test_a_resume_with_nothing_paused_still_gets_an_answer(whatsapp):
    assert whatsapp.say("/resume")
