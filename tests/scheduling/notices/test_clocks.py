"""No clock runs against a patient who was not told, or whose answer we have not read."""

from decimal import Decimal

import pytest

from channels_app.inbound.backlog import note_start
from scheduling.booking.appointments import move_appointment
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Source, WaitlistEntry, WaitlistOffer
from scheduling.waitlist.entries import join_waitlist
from tests.channels_app.providers.lines import on
from tests.clinic_day.people import BRUNA, OTAVIO, agenda, patient, status_of
from tests.clock import march
from tests.fakes.codechat import FakeCodeChat, error
from tests.helpers import attention, item_about
from tests.world import MARINA, WhatsApp, set_policy

RECEIPT = {"messageType": "imageMessage", "content": {"mediaKey": "a2V5"}}


@pytest.fixture
def deposits(aurora):
    set_policy(payment_link="https://pay.example/aurora")
    aurora.service.update(deposit=Decimal(50))


@pytest.fixture
def owing(aurora, deposits, whatsapp, clock):
    """Marina was asked at 10:02 to pay by 12:02."""
    appointment = aurora.book(march(12, 15))
    clock.run()
    return appointment


def write_unheard(whatsapp, text, at, **data):
    """The gateway gets the message, and its webhook is lost."""
    whatsapp.gateway.history.append(whatsapp.body(text, at=at, **data)["data"])


def set_link(whatsapp, state):
    whatsapp.gateway.instances[whatsapp.instance.name].state = state


def test_the_request_asks_for_the_receipt_and_the_page_shows_the_deadline(owing, whatsapp, owner):
    assert "comprovante" in whatsapp.sent[0]
    assert "March 10 at 12:02 PM" in owner.read(f"scheduling/appointment/{owing.pk}/change/")


@pytest.mark.parametrize("how", ["come_back_at", "jump_to"])
def test_a_receipt_whose_webhook_was_missed_keeps_the_visit(owing, whatsapp, clock, how):
    write_unheard(whatsapp, "", march(10, 11), **RECEIPT)
    getattr(clock, how)(march(10, 13))
    assert status_of(owing) == "awaiting_deposit"
    assert item_about(owing).kind == "check_deposit"


def test_with_nothing_missed_the_deposit_lapses_after_downtime(owing, clock):
    clock.come_back_at(march(10, 13))
    assert status_of(owing) == "cancelled"


def test_a_history_that_cannot_be_read_leaves_the_deposit_to_staff(owing, clock, monkeypatch):
    monkeypatch.setitem(FakeCodeChat.ROUTES, ("POST", "chat/findMessages"), lambda *_: error(500))
    clock.come_back_at(march(10, 13))
    clock.jump_to(march(10, 13, 6))
    assert status_of(owing) == "awaiting_deposit"
    assert item_about(owing).kind == "check_deposit"


@on("meta")
@pytest.mark.parametrize(("how", "status"), [("come_back_at", "awaiting_deposit"), ("jump_to", "cancelled")])
def test_where_missed_webhooks_cannot_be_fetched_staff_decide_after_downtime(
    aurora, deposits, line, clock, how, status
):
    line.say("oi")
    appointment = aurora.book(march(12, 15))
    clock.run()
    getattr(clock, how)(march(10, 13))
    clock.jump_to(march(10, 13, 6))
    assert status_of(appointment) == status


def test_words_that_wait_for_staff_stop_the_clock(owing, whatsapp, clock):
    whatsapp.staff_write("Oi, Marina!")
    whatsapp.say("fiz agora, viu")
    clock.jump_to(march(10, 12, 5))
    assert item_about(owing).kind == "check_deposit"


def test_a_move_does_not_restart_the_clock_of_a_deposit_that_staff_are_checking(owing, whatsapp, clock):
    whatsapp.say("", **RECEIPT)
    clock.jump_to(march(10, 13))
    move_appointment(owing, starts_at=march(13, 15), by=Source.STAFF)
    clock.run()
    assert "foi remarcado" in whatsapp.sent[-1]
    assert Appointment.objects.get().due_at is None
    assert item_about(owing).kind == "check_deposit"


def test_no_reminder_goes_after_an_opt_out_that_was_written_during_downtime(aurora, whatsapp, clock):
    aurora.book(march(12, 15), notify=False)
    write_unheard(whatsapp, "SAIR", march(11, 14))
    clock.come_back_at(march(11, 16))
    assert not any("Lembrete" in text for text in whatsapp.sent)


def test_even_a_brief_restart_reads_the_backlog_first(aurora, whatsapp, clock):
    aurora.book(march(12, 15), notify=False)
    clock.jump_to(march(11, 14, 59))
    write_unheard(whatsapp, "SAIR", clock.now)
    clock.shift(seconds=45)
    note_start()
    clock.beat()
    assert not any("Lembrete" in text for text in whatsapp.sent)


@on("meta")
@pytest.mark.parametrize(("wrote", "reminders"), [("SAIR", 0), ("", 1)])
def test_after_downtime_reminders_wait_for_the_provider_to_repeat_its_webhooks(aurora, line, clock, wrote, reminders):
    line.approve_reminders()
    aurora.book(march(12, 15), notify=False)
    clock.come_back_at(march(11, 16))
    clock.jump_to(march(11, 16, 4))
    if wrote:
        line.say(wrote)
    clock.jump_to(march(11, 16, 6))
    assert sum("Lembrete" in text for text in line.fake.texts()) == reminders


def test_a_deposit_that_was_never_asked_for_does_not_lapse_and_can_be_asked_for_again(
    aurora, deposits, whatsapp, clock, owner
):
    set_link(whatsapp, "close")
    appointment = aurora.book(march(12, 15))
    clock.run()
    clock.jump_to(march(10, 13))
    assert status_of(appointment) == "awaiting_deposit"
    for phone in ("+5511955550103", "+5511955550101"):
        aurora.api.patch(f"patients/{aurora.marina.pk}", {"phone": phone})
    assert item_about(appointment).kind == "call_patient"

    set_link(whatsapp, "open")
    clock.jump_to(march(10, 14))
    for _click in range(2):
        owner.press(f"scheduling/appointment/{appointment.pk}/ask-for-deposit/")
    clock.jump_to(march(10, 14, 2))
    assert ["às 16h" in text for text in whatsapp.heard_by(MARINA)] == [True]
    assert attention() == []


def test_a_request_that_left_late_gives_the_full_time_to_pay(aurora, deposits, whatsapp, clock):
    set_link(whatsapp, "close")
    appointment = aurora.book(march(12, 15))
    clock.run()
    set_link(whatsapp, "open")
    for moment in (march(10, 11, 50), march(10, 11, 52), march(10, 12, 5), march(10, 13, 45)):
        clock.jump_to(moment)
    assert status_of(appointment) == "awaiting_deposit"
    clock.jump_to(march(10, 14))
    assert status_of(appointment) == "cancelled"


@pytest.fixture
def free_a_time(aurora, whatsapp, clock):
    """Marina and then Bruna wait for Otávio's time."""
    taken = aurora.book(march(12, 15), patient("Otávio Brandão", OTAVIO), notify=False)
    for who in (aurora.marina, patient("Bruna Reis", BRUNA)):
        join_waitlist(WaitlistEntry(patient=who, service=aurora.service))

    def free():
        cancel_appointment(taken, by=Source.STAFF)
        clock.run()

    return free


def test_nobody_loses_their_turn_on_the_waitlist_while_the_number_is_down(free_a_time, whatsapp, clock):
    set_link(whatsapp, "close")
    free_a_time()
    for hour in (11, 12, 13):
        clock.jump_to(march(10, hour))
    set_link(whatsapp, "open")
    for minute in (0, 3):
        clock.jump_to(march(10, 14, minute))
    assert list(WaitlistOffer.objects.values_list("entry__patient__name", "outcome")) == [("Marina Teles", "open")]
    assert "está marcado" in whatsapp.say("sim")


def test_an_offer_that_cannot_be_delivered_passes_on_at_once_and_says_so(free_a_time, whatsapp):
    whatsapp.gateway.not_on_whatsapp.add(MARINA)
    free_a_time()
    assert list(WaitlistOffer.objects.order_by("pk").values_list("outcome", flat=True)) == ["unsent", "open"]
    assert attention() == ["call_patient"]


def test_a_yes_to_an_offer_that_was_written_during_downtime_counts(free_a_time, whatsapp, clock):
    free_a_time()
    write_unheard(whatsapp, "sim", march(10, 10, 10))
    clock.come_back_at(march(10, 11))
    assert agenda() == [("Marina", march(12, 15))]
    assert whatsapp.heard_by(BRUNA) == []


def test_an_offer_that_left_late_is_held_for_its_full_time(free_a_time, whatsapp, clock):
    set_link(whatsapp, "close")
    free_a_time()
    set_link(whatsapp, "open")
    for minute in (25, 27, 40):
        clock.jump_to(march(10, 10, minute))
    assert "está marcado" in whatsapp.say("sim")


def test_an_offer_that_the_warm_up_would_hold_goes_to_someone_who_can_be_told(free_a_time, whatsapp, clock):
    whatsapp.set_settings(ramp={"start_per_day": 1, "end_per_day": 1})
    whatsapp.api_send("Aviso", to=OTAVIO)
    whatsapp.say("oi", by=BRUNA)
    free_a_time()
    assert list(WaitlistOffer.objects.values_list("entry__patient__name", "outcome")) == [("Bruna Reis", "open")]


@pytest.mark.parametrize("has_a_model", [False, True])
def test_saying_that_it_is_paid_leaves_the_deposit_to_staff(owing, whatsapp, clock, request, has_a_model):
    if has_a_model:
        request.getfixturevalue("model").will("Obrigada, Marina!")
    clock.shift(seconds=60)
    whatsapp.say("já paguei o pix")
    clock.jump_to(march(10, 12, 5))
    assert status_of(owing) == "awaiting_deposit"
    assert item_about(owing).kind == "check_deposit"


@pytest.mark.parametrize("text", ["ainda não paguei", "n fiz o pix ainda", "I haven't sent the deposit"])
def test_saying_that_it_is_not_paid_is_no_claim(owing, whatsapp, clock, model, text):
    model.will("Tudo bem, Marina!")
    clock.shift(seconds=60)
    whatsapp.say(text)
    clock.jump_to(march(10, 12, 5))
    assert status_of(owing) == "cancelled"


def test_a_claim_that_staff_answered_by_asking_again_does_not_hold_the_time_twice(owing, whatsapp, clock, owner):
    clock.shift(seconds=60)
    whatsapp.say("já paguei o pix")
    clock.jump_to(march(10, 11))
    owner.press(f"scheduling/appointment/{owing.pk}/ask-for-deposit/")
    clock.run()
    clock.jump_to(march(10, 15))
    assert status_of(owing) == "cancelled"


def test_a_request_that_went_to_a_wrong_phone_starts_no_clock(owing, aurora, clock):
    aurora.api.patch(f"patients/{aurora.marina.pk}", {"phone": "+5511955550103"})
    clock.jump_to(march(10, 12, 5))
    assert status_of(owing) == "awaiting_deposit"
    assert item_about(owing).kind == "call_patient"


def replace_number(whatsapp, aurora, clock, owner, *, retires=True):
    set_link(whatsapp, "close")
    WhatsApp(aurora.clinic, whatsapp.gateway, clock, "aurora-nova")
    clock.jump_to(march(10, 10, 5))
    if retires:
        owner.press(f"channels_app/instance/{whatsapp.instance.pk}/retire/")


def test_a_receipt_may_lie_on_a_number_that_was_retired_since_the_request(owing, aurora, whatsapp, clock, owner):
    replace_number(whatsapp, aurora, clock, owner)
    clock.jump_to(march(10, 12, 5))
    assert status_of(owing) == "awaiting_deposit"
    assert item_about(owing).kind == "check_deposit"


@pytest.mark.parametrize("retires", [True, False])
def test_an_offer_from_a_number_that_was_replaced_is_made_again_from_the_new_one(
    free_a_time, aurora, whatsapp, clock, owner, retires
):
    free_a_time()
    replace_number(whatsapp, aurora, clock, owner, retires=retires)
    for minute in (40, 45):
        clock.jump_to(march(10, 10, minute))
    offers = [(sent.instance, sent.to) for sent in whatsapp.gateway.sent if "Abriu um horário" in sent.text]
    assert offers == [(whatsapp.instance.name, MARINA), ("aurora-nova", MARINA)]
