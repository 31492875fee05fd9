"""A handoff ends by itself once staff have answered and the chat is quiet. A crisis never does."""

import pytest
from django.db import transaction

from channels_app.contacts.merging import merge_contacts
from channels_app.models import Silence, SilenceReason
from tenants.attention import open_items, resolve
from tenants.models import Clinic
from tests.dashboard.staff import Staff, errors
from tests.fakes.model import call
from tests.helpers import attention
from tests.world import STRANGER

CRISIS = "quero me matar"


@pytest.fixture
def answered(whatsapp, clock):
    whatsapp.say("atendente")
    whatsapp.staff_write("Oi! Já corrigi a cobrança.")
    clock.run()


def wait(clock, **duration):
    clock.shift(**duration)
    clock.beat()


def is_handed_off():
    return Silence.objects.filter(reason=SilenceReason.HANDOFF).exists()


def test_it_ends_after_the_quiet_time_and_says_nothing(whatsapp, clock, answered):
    sent = whatsapp.sent
    wait(clock, hours=23, minutes=58)
    assert is_handed_off()
    wait(clock, minutes=2)
    assert not is_handed_off()
    assert whatsapp.sent == sent
    assert whatsapp.say("quero marcar")


def test_a_patient_is_served_days_later_even_if_no_sweep_ran(whatsapp, clock, answered):
    clock.shift(days=3)
    assert whatsapp.say("quero marcar")
    assert attention() == []


def test_a_message_written_in_time_and_read_late_keeps_the_handoff(whatsapp, clock, answered):
    clock.shift(hours=23)
    whatsapp.write("a cobrança voltou")
    clock.lose_wakeups()
    wait(clock, hours=5)
    assert is_handed_off()
    assert attention() == ["waiting"]


@pytest.mark.parametrize("by", ["staff", "patient", "api"])
def test_a_later_message_restarts_the_quiet_time(whatsapp, clock, answered, by):
    wait(clock, hours=20)
    {"staff": whatsapp.staff_write, "patient": whatsapp.say, "api": whatsapp.api_send}[by]("obrigada")
    wait(clock, hours=20)
    assert is_handed_off()
    wait(clock, hours=5)
    assert not is_handed_off()
    assert attention() == []


def test_one_that_staff_never_answered_does_not_end(whatsapp, clock):
    whatsapp.say("atendente")
    wait(clock, days=9)
    assert is_handed_off()
    assert attention() == ["handoff"]


@pytest.mark.parametrize(
    ("staffs", "patients", "ends"),
    [
        ("Já corrigi.", "ok, muito obrigada! 🙏", True),
        ("Já corrigi.", "👍", True),
        ("Fixed.", "great, thanks", True),
        ("Mais alguma coisa?", "não, obrigada", True),
        ("Quer que eu estorne?", "ok", False),
        ("Quer que eu estorne?", "sim, obrigada", False),
        ("Já corrigi.", "obrigada, e o recibo", False),
        ("Já corrigi.", "tudo bem?", False),
    ],
)
def test_a_patient_who_wrote_last_is_waiting_unless_they_signed_off(whatsapp, clock, staffs, patients, ends):
    whatsapp.say("atendente")
    whatsapp.staff_write(staffs)
    whatsapp.say(patients)
    wait(clock, days=3)
    assert is_handed_off() is not ends
    assert attention() == ([] if ends else ["waiting"])


def test_thanks_do_not_hide_an_unanswered_question(whatsapp, clock, answered):
    whatsapp.say("e o recibo?")
    whatsapp.say("obrigada")
    wait(clock, days=3)
    assert is_handed_off()


@pytest.mark.parametrize("said", [[CRISIS], ["atendente", CRISIS], [CRISIS, "atendente"]])
def test_a_crisis_never_ends_even_with_its_task_closed(whatsapp, clock, said):
    for text in said:
        whatsapp.say(text)
    whatsapp.staff_write("Estou aqui com você.")
    resolve(open_items())
    wait(clock, days=40)
    assert whatsapp.say("quero marcar") == ""


def test_a_crisis_in_an_answered_handoff_never_ends(whatsapp, clock, answered):
    whatsapp.say(CRISIS)
    whatsapp.staff_write("Estou aqui com você.")
    resolve(open_items())
    wait(clock, days=40)
    assert whatsapp.say("quero marcar") == ""


def test_a_handoff_does_not_end_while_an_earlier_crisis_is_open(whatsapp, clock):
    whatsapp.say(CRISIS)
    whatsapp.set_rule(None)
    whatsapp.say("atendente")
    whatsapp.staff_write("Estou aqui.")
    wait(clock, days=3)
    assert is_handed_off()


def test_a_crisis_merged_into_an_answered_handoff_never_ends(whatsapp, clock, answered):
    whatsapp.say(CRISIS, by=STRANGER)
    with transaction.atomic():
        merge_contacts(whatsapp.chat(STRANGER).contact, into=whatsapp.chat().contact)
    whatsapp.staff_write("Estou aqui com você.")
    resolve(open_items())
    wait(clock, days=3)
    assert is_handed_off()


def test_a_stored_handoff_of_unknown_cause_does_not_end(whatsapp, clock):
    whatsapp.say("oi")
    Silence.objects.create(chat=whatsapp.chat(), reason=SilenceReason.HANDOFF)
    whatsapp.staff_write("Estou aqui.")
    wait(clock, days=3)
    assert whatsapp.say("quero marcar") == ""


def test_an_outside_agents_handoff_lasts_until_someone_turns_it_on(whatsapp, agent, clock):
    agent.otherwise = {"actions": [{"type": "handoff"}]}
    whatsapp.say("oi")
    whatsapp.staff_write("Oi!")
    wait(clock, days=3)
    assert is_handed_off()


def test_a_chat_turned_off_by_hand_stays_off(whatsapp, clock, answered):
    whatsapp.set_rule(False)
    wait(clock, days=3)
    assert whatsapp.say("quero marcar") == ""


def test_a_handoff_by_the_model_ends_when_another_system_speaks_for_staff(whatsapp, model, clock):
    whatsapp.set_hook(pause_on_api_send=True)
    model.will(call("hand_off", summary="Cobrança"))
    whatsapp.say("me cobraram errado, chama o gerente")
    whatsapp.api_send("Já corrigi.")
    clock.run()
    wait(clock, days=2)
    assert not is_handed_off()


def test_the_owner_turns_it_off_and_on_again(aurora, whatsapp, clock, answered):
    owner, page = Staff(aurora.owner), f"tenants/clinic/{aurora.clinic.pk}/change/"
    chat = f"channels_app/chat/{whatsapp.chat().pk}/change/"
    assert "24 h pass with no message" in owner.read(chat)
    assert set(errors(owner.submit(page, end_handoff_after_hours="0"))) == {"end_handoff_after_hours"}
    owner.save(page, end_handoff_after_hours="")
    assert Clinic.objects.get(pk=aurora.clinic.pk).end_handoff_after_hours is None
    wait(clock, days=3)
    assert "until someone gives the conversation back" in owner.read(chat)
    owner.save(page, end_handoff_after_hours="48")
    clock.beat()
    assert not is_handed_off()
