"""What holds whoever answers. Tests that take `responder` run once for each target."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connections

from agents.assistant import save_assistant
from agents.models import Assistant
from channels_app.models import Message
from tenants.models import Install
from tests.clock import march
from tests.fakes.codechat import error
from tests.fakes.model import notes_in
from tests.helpers import attention, booked
from tests.world import MARINA, STRANGER


@pytest.fixture(params=["url", "builtin"])
def responder(request):
    """Answers "Olá!", after running the next of `meanwhile` if there is one."""
    fake = request.getfixturevalue("agent" if request.param == "url" else "model")
    meanwhile = []

    def answer(body):
        if meanwhile:
            meanwhile.pop(0)()
        return {"reply": "Olá!"} if request.param == "url" else "Olá!"

    fake.will(*[answer] * 100)
    return SimpleNamespace(requests=fake.requests, meanwhile=meanwhile)


def test_messages_that_arrive_during_a_call_are_grouped_into_the_next(whatsapp, agent):
    def answer_while_she_types(request):
        for text in ("dois", "três"):
            whatsapp.post_from_thread(whatsapp.body(text))
        return {"reply": "Primeira"}

    agent.will(answer_while_she_types)
    assert whatsapp.say("um") == "Primeira\nOlá!"
    assert [body["message"]["text"] for body in agent.bodies] == ["um", "três"]
    assert [entry["text"] for entry in agent.bodies[1]["context"]] == ["um", "dois", "Primeira", "três"]


def test_a_staff_message_drops_the_message_that_waits_for_a_call(whatsapp, responder, clock):
    whatsapp.write("oi")
    whatsapp.staff_write("Oi!")
    clock.run()
    assert (responder.requests, whatsapp.sent) == ([], [])


def test_a_staff_message_cancels_queued_replies(whatsapp, responder, gateway, clock):
    gateway.faults.append(error(500))
    whatsapp.write("oi")
    clock.run(seconds=3)
    whatsapp.staff_write("Oi!")
    clock.run(minutes=1)
    assert (len(responder.requests), whatsapp.sent) == (1, [])


def test_staff_reply_at_second_two_of_a_five_second_call_and_nothing_is_sent(whatsapp, responder, clock):
    def staff_step_in():
        clock.shift(seconds=2)
        whatsapp.post_from_thread(whatsapp.body("Deixa comigo", keyFromMe=True))
        clock.shift(seconds=3)

    responder.meanwhile.append(staff_step_in)
    assert whatsapp.say("oi") == ""
    assert [call["status"] for call in whatsapp.calls()] == ["discarded"]


def test_an_answer_that_comes_after_the_pause_began_is_discarded_whole(whatsapp, agent, gateway):
    def too_late(request):
        whatsapp.post_from_thread(whatsapp.body("Deixa comigo", keyFromMe=True))
        return {"reply": "Olá!", "actions": [{"type": "react", "emoji": "👍"}, {"type": "handoff"}]}

    agent.will(too_late)
    assert (whatsapp.say("oi"), attention()) == ("", [])


def test_replies_use_the_ordinary_queue_and_expire_after_an_hour(whatsapp, responder, gateway, crm, clock):
    gateway.instances["clinica-aurora"].state = "close"
    whatsapp.say("oi")
    clock.shift(minutes=61)
    gateway.instances["clinica-aurora"].state = "open"
    clock.beat()
    assert (whatsapp.sent, Message.objects.get(origin="agent").error_code) == ([], "message_expired")
    assert [event["reason"] for event in crm.events("agent.failed")] == ["send_failed"]


def chatter(whatsapp, text="Recebido, obrigado", turns=60):
    """A contact that answers every message at once. Returns how many replies it drew."""
    before = len(whatsapp.sent)
    for _ in range(turns):
        seen = len(whatsapp.sent)
        whatsapp.write(text)
        whatsapp.clock.run(seconds=8)
        if len(whatsapp.sent) == seen:
            break
    return len(whatsapp.sent) - before


def test_a_contact_that_answers_every_message_instantly_is_stopped(whatsapp, responder, crm, clock):
    assert (chatter(whatsapp), attention()) == (10, ["loop_guard"])
    assert [event["reason"] for event in crm.events("agent.failed")] == ["loop_guard"]
    clock.shift(minutes=29)
    assert chatter(whatsapp) == 0
    assert crm.events("agent.handoff") == []

    clock.shift(minutes=1)
    assert chatter(whatsapp) == 10
    assert len(crm.events("agent.handoff")) == 1
    clock.shift(days=2)
    assert chatter(whatsapp) == 0


def test_with_no_human_pause_the_guard_pauses_for_the_reply_window(whatsapp, agent, clock):
    whatsapp.set_hook(human_pause=0, max_replies_per_window=2, reply_window="2m")
    assert chatter(whatsapp) == 2
    clock.shift(minutes=1)
    assert chatter(whatsapp) == 0
    clock.shift(minutes=1)
    assert chatter(whatsapp) == 2


def test_replies_that_move_a_booking_forward_count_only_toward_three_times_the_limit(whatsapp):
    save_assistant(Assistant(max_future_visits=100))
    assert chatter(whatsapp, "1") == 30
    assert (len(booked()), attention()) == (7, ["loop_guard"])


def test_asking_the_same_question_again_does_not_move_a_booking_forward(whatsapp):
    whatsapp.say("oi")
    whatsapp.say("1")
    assert chatter(whatsapp) == 9


def test_the_assistant_books_at_most_six_future_visits_for_one_contact(whatsapp, aurora, clock):
    aurora.book(march(20, 9))  # staff's do not count
    clock.run()
    chatter(whatsapp, "1")
    assert (len(booked()), attention()) == (7, ["handoff"])
    assert "Não consigo marcar mais" in whatsapp.sent[-1]


@pytest.mark.parametrize(
    "message",
    [
        {"keyFromMe": True, "keyId": "01KKBXAD400000000000000001"},
        {"messageType": "reactionMessage", "content": {"key": {"id": "x"}, "text": "👍"}},
        {"by": "status@broadcast"},
        {"by": "120363000000000001@newsletter"},
        {"messageType": "pollCreationMessageV3", "content": {"name": "?"}},
    ],
)
def test_no_call_is_made_for_these(whatsapp, agent, message):
    assert (whatsapp.say("oi", **message), agent.requests) == ("", [])


def test_a_message_of_an_unknown_type_still_reaches_staff(whatsapp, agent):
    whatsapp.say("", messageType="pollCreationMessageV3")
    assert attention() == ["attachment"]


def test_no_call_is_made_while_sending_is_suspended(whatsapp, responder):
    Install.objects.create(sending_suspended=True)
    assert (whatsapp.say("oi"), responder.requests, attention()) == ("", [], ["waiting"])


@pytest.mark.parametrize(
    ("timeout", "minutes_late", "is_stale"), [("30s", 4, False), ("30s", 6, True), ("2m", 6, True)]
)
def test_a_late_message_is_logged_as_stale_and_reaches_staff(whatsapp, agent, clock, timeout, minutes_late, is_stale):
    whatsapp.set_hook(timeout=timeout)
    answer = whatsapp.say("oi", at=clock.now - timedelta(minutes=minutes_late))
    expected = ("", "stale", ["stale"]) if is_stale else ("Olá!", "", [])
    assert (answer, whatsapp.calls()[0]["reason"], attention()) == expected


def test_the_built_in_receptionist_answers_up_to_twelve_hours_late(whatsapp, clock):
    assert "Marcar" in whatsapp.say("oi", at=clock.now - timedelta(hours=11, minutes=59))
    assert (whatsapp.say("oi", at=clock.now - timedelta(hours=12)), attention()) == ("", ["stale"])


def test_the_built_in_receptionist_gets_another_systems_message_as_background(whatsapp, model, clock):
    whatsapp.api_send("Promoção de clareamento")
    clock.run()
    model.will("Olá!")
    whatsapp.say("oi")
    assert notes_in(model.prompts[0])[0] == 'Another system wrote to the patient: "Promoção de clareamento"'


RULINGS = [{"enabled": False}, {"ignore": ["5511955550101"]}]


@pytest.mark.parametrize("change", RULINGS)
def test_turning_the_hook_off_or_ignoring_the_contact_discards_a_reply_being_written(whatsapp, responder, change):
    def change_the_hook():
        whatsapp.set_hook(**change)
        connections.close_all()

    responder.meanwhile.append(change_the_hook)
    assert whatsapp.say("oi") == ""
    assert whatsapp.calls()[0]["status"] == "discarded"
    assert attention() == ["no_responder"] * ("enabled" in change)


@pytest.mark.parametrize("change", [*RULINGS, None])
def test_it_also_cancels_a_queued_reply_but_not_where_the_assistant_stays_on(whatsapp, gateway, clock, change):
    whatsapp.set_rule(True, STRANGER)
    gateway.instances["clinica-aurora"].state = "close"
    for writer in (MARINA, STRANGER):
        whatsapp.say("oi", by=writer)
    if change:
        whatsapp.set_hook(**change)
    else:
        whatsapp.api.delete(f"{whatsapp.path}/agent-hook")
    gateway.instances["clinica-aurora"].state = "open"
    clock.jump_to(march(10, 10, 10))
    assert [sent.to for sent in gateway.sent] == [STRANGER] * bool(change)
