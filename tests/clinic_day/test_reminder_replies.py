import pytest

from channels_app.models import Contact
from scheduling.booking.appointments import move_appointment
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Source
from tests.clinic_day.people import BRUNA, OTAVIO, patient, service, status_of, times_on
from tests.clock import march
from tests.dashboard.staff import Staff
from tests.fakes.model import call
from tests.helpers import attention, booked, times_in


@pytest.fixture
def reminded(aurora, whatsapp, clock):
    appointment = aurora.book(march(12, 15), notify=False)
    clock.jump_to(march(11, 15))
    return appointment


@pytest.fixture
def children(aurora, whatsapp):
    return [
        aurora.book(march(12, hour), patient(name), notify=False)
        for name, hour in (("Pedro Teles", 14), ("Ana Teles", 16))
    ]


@pytest.mark.parametrize("text", ["confirmo", "ss", "blz", "estarei aí", "1", "👍🏽", "Bom dia! Confirmado, obrigada"])
def test_a_yes_in_any_form_confirms_with_no_model_call(reminded, whatsapp, model, text):
    assert "presença confirmada" in whatsapp.say(text)
    assert (status_of(reminded), model.requests) == ("confirmed", [])


@pytest.mark.parametrize(
    ("emoji", "status", "answer"), [("👍", "confirmed", "confirmada"), ("👎", "booked", "O que você prefere?")]
)
def test_a_thumb_on_the_reminder_confirms_or_gets_a_question(reminded, whatsapp, gateway, model, emoji, status, answer):
    assert answer in whatsapp.react(emoji, to=gateway.sent[-1])
    assert (status_of(reminded), model.requests) == (status, [])


def test_a_reaction_on_another_message_or_with_another_emoji_confirms_nothing(reminded, whatsapp, gateway):
    reminder = gateway.sent[-1]
    whatsapp.say("menu")
    assert (whatsapp.react("👍", to=gateway.sent[-1]), whatsapp.react("😂", to=reminder)) == ("", "")
    assert (status_of(reminded), attention()) == ("booked", [])


def test_a_yes_counts_where_the_assistant_is_off_or_an_outside_agent_answers(aurora, whatsapp, agent, clock):
    appointments = [
        aurora.book(march(12, 15), notify=False),
        aurora.book(march(12, 14), patient("Bruna Reis", BRUNA), notify=False),
    ]
    whatsapp.set_rule(False)
    clock.jump_to(march(11, 15))
    assert (whatsapp.say("confirmo"), whatsapp.say("1", by=BRUNA)) == ("", "Olá!")
    assert ([status_of(appointment) for appointment in appointments], attention()) == (["confirmed"] * 2, [])


def test_a_yes_does_not_confirm_a_time_that_the_patient_was_never_shown(reminded, whatsapp):
    move_appointment(reminded, starts_at=march(12, 17), by=Source.STAFF, notify=False)
    assert "agora é:\nMarina: quinta-feira, 12 de março, às 17h" in whatsapp.say("confirmo")
    assert status_of(reminded) == "booked"
    whatsapp.say("1")
    assert status_of(reminded) == "confirmed"


def test_yes_but_later_keeps_the_visit_and_offers_later_times(reminded, whatsapp, model):
    model.will(times_on(12, moving_appointment_id=reminded.pk, time_from="15:01"))
    assert "1. Quinta-feira, 12 de março, às 15h30" in times_in(whatsapp.say("confirmado, mas pode ser mais tarde?"))
    assert (
        f'reminder question, about: {{"goal": "confirm", "appointment_ids": [{reminded.pk}]'
        in model.prompts[0][-1]["content"]
    )
    assert booked() == [march(12, 15)]


def test_yes_but_later_offers_times_with_no_model_too(reminded, whatsapp):
    assert "Tenho estes horários" in whatsapp.say("confirmado, mas pode ser mais tarde?")


def test_two_visits_on_one_phone_get_one_message_and_can_be_answered_apart(children, whatsapp, model, clock):
    clock.jump_to(march(11, 14))
    clock.jump_to(march(11, 16))
    assert len(whatsapp.sent) == 1
    assert "às 14h (Pedro) e quinta-feira, 12 de março, às 16h (Ana)" in whatsapp.sent[0]
    model.will(call("confirm_visits", appointment_ids=[children[0].pk]))
    assert "E esta?\nAna: quinta-feira" in whatsapp.say("só o menor vai")
    assert "Ana Teles" in whatsapp.say("3")
    whatsapp.say("sim")
    assert [status_of(appointment) for appointment in children] == ["confirmed", "cancelled"]


def test_a_shared_reminder_recalled_for_one_visit_still_goes_for_the_other(children, whatsapp, gateway, clock):
    gateway.instances["clinica-aurora"].state = "close"
    clock.jump_to(march(11, 14))
    cancel_appointment(children[0], by=Source.STAFF)
    gateway.instances["clinica-aurora"].state = "open"
    clock.jump_to(march(11, 14, 5))
    [text] = whatsapp.sent
    assert "Ana" in text
    assert "Pedro" not in text


def test_an_unconfirmed_visit_stays_and_is_on_the_call_list(aurora, reminded, whatsapp):
    aurora.book(march(13, 9), patient("Otávio Brandão", OTAVIO), notify=False)
    owner = Staff(aurora.owner)
    calls = owner.read("scheduling/appointment/", show="to-call")
    assert "Marina Teles +55 11 95555-0101" in calls
    assert "Otávio" not in calls
    assert "To call" in owner.read()
    whatsapp.say("confirmo")
    assert "Marina" not in owner.read("scheduling/appointment/", show="to-call")


def test_reminders_follow_the_clinics_offsets_and_each_goes_once(aurora, reminded, whatsapp, clock):
    aurora.book(march(16, 15), patient("Otávio Brandão", OTAVIO), notify=False)
    Staff(aurora.owner).save("scheduling/policy/", first_reminder_hours=12, last_reminder_minutes="")
    for moment in (march(12, 9), march(12, 14), march(15, 15)):
        clock.jump_to(moment)
    assert len(whatsapp.sent) == 1
    clock.jump_to(march(16, 8))
    clock.jump_to(march(16, 14))
    assert len(whatsapp.heard_by(OTAVIO)) == 1


def test_a_reminder_never_names_the_exam(aurora, whatsapp, clock):
    aurora.book(march(12, 15), service=service("Teste de HIV", aurora.doctor))
    for moment in (march(10, 11), march(11, 15), march(12, 14)):
        clock.jump_to(moment)
    assert ["HIV" in text or "Teles" in text for text in whatsapp.sent] == [False] * 3


def test_cancelar_in_answer_to_a_reminder_means_that_visit_and_messages_stay_on(aurora, reminded, whatsapp, model):
    aurora.book(march(20, 9), notify=False)
    assert "12 de março" in whatsapp.say("cancelar")
    whatsapp.say("sim")
    assert (booked(), Contact.objects.get(pk=aurora.marina.contact_id).opted_out_at, model.requests) == (
        [march(20, 9)],
        None,
        [],
    )


def test_cancelar_with_no_visit_asks_what_is_meant(whatsapp, model):
    assert "O que você gostaria de fazer?" in whatsapp.say("cancelar")
    assert "lembretes" in whatsapp.choose("Parar de receber")


def test_after_sair_nothing_that_the_clinic_starts_goes_and_the_visit_stays(aurora, reminded, whatsapp, clock):
    assert "continuam marcadas" in whatsapp.say("SAIR")
    clock.jump_to(march(12, 13))
    aurora.api.post(f"professionals/{aurora.doctor.pk}/running-late", {"minutes": 30})
    clock.jump_to(march(12, 14))
    assert (len(whatsapp.sent), booked()) == (2, [march(12, 15)])


def test_an_english_reminder_never_asks_for_the_word_cancel(aurora, whatsapp, clock):
    aurora.marina.contact.update(language="en")
    aurora.book(march(12, 15))
    for moment in (march(10, 11), march(11, 15), march(12, 14)):
        clock.jump_to(moment)
    assert "3. I cannot make it" in whatsapp.sent[1]
    assert "cancel" not in " ".join(whatsapp.sent).lower()
