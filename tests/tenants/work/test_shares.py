"""One clinic's flood or dead gateway takes only its share of a worker's threads."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

from django.db import connections

from agents.tasks import sweep_turns, take_turn
from channels_app.models import Chat
from channels_app.tasks import sweep_numbers
from tenants.scope import all_clinics
from tenants.work import sweeps
from tests.clock import outside_any_scope
from tests.running import wait_for
from tests.world import WhatsApp


def flood(whatsapp, phones):
    for number in range(phones):
        whatsapp.write("tem estacionamento?", by=f"55119555502{number:02}@s.whatsapp.net")


def every_chat():
    with all_clinics():
        return list(Chat.objects.order_by("pk").values_list("clinic", "pk"))


def work(chat):
    take_turn(*chat)
    connections.close_all()


def test_another_clinic_is_answered_while_one_is_stuck_with_a_flood(whatsapp, rival, gateway, model, clock, settings):
    settings.CLINIC_THREADS, settings.CLINIC_BURST_THREADS, unstuck = 2, 2, Event()
    model.will(*[lambda body: ("Boreal" in str(body) or unstuck.wait(20)) and "Sim."] * 7)
    flood(whatsapp, 6)
    WhatsApp(rival.clinic, gateway, clock, "clinica-boreal").write("tem estacionamento?")
    clock.shift(seconds=3)
    with ThreadPoolExecutor(3) as worker:  # fewer threads than the flood has turns
        turns = [worker.submit(work, chat) for chat in every_chat()]
        turns[-1].result(timeout=10)
        wait_for(lambda: len(model.requests) == 3)
        unstuck.set()
    assert len(model.requests) == 7
    assert not Chat.objects.exclude(due_at=None).exists()


def test_one_number_whose_check_fails_holds_up_no_other(whatsapp, rival, gateway, clock, monkeypatch):
    checked = []
    WhatsApp(rival.clinic, gateway, clock, "clinica-boreal")
    monkeypatch.setattr("channels_app.instances.health.check", lambda number: checked.append(number) or 1 / 0)
    clock.shift(minutes=2)
    outside_any_scope(sweep_numbers)
    clock.run()
    assert len(set(checked)) == 2


def test_a_sweep_wakes_only_the_oldest_of_a_clinics_backlog(whatsapp, clock, monkeypatch):
    monkeypatch.setattr(sweeps, "WAKES_FOR_A_CLINIC", 2)
    flood(whatsapp, 3)
    clock.lose_wakeups()
    clock.shift(seconds=3)
    for answered in (2, 3):
        outside_any_scope(sweep_turns)
        clock.run()
        assert len(whatsapp.sent) == answered


def test_sweeps_that_waited_in_the_queue_wake_only_what_was_lost_and_once(whatsapp, rival, gateway, clock, monkeypatch):
    def sent_by_beat():
        sweep_turns.delay()
        return {"sent_at": clock.queues[0].get(timeout=5).headers["sent_at"]}

    monkeypatch.setattr(sweeps, "_swept_at", {})
    flood(whatsapp, 1)
    clock.lose_wakeups()
    clock.shift(seconds=3)
    waiting = [sent_by_beat(), sent_by_beat()]
    flood(WhatsApp(rival.clinic, gateway, clock, "clinica-boreal"), 1)
    clock.lose_wakeups()
    clock.shift(seconds=30)
    woken = []
    monkeypatch.setattr(sweeps, "wake", lambda task, *chat, at: woken.append(chat))
    for headers in waiting:
        outside_any_scope(sweep_turns.apply, headers=headers, throw=True)
    assert woken == every_chat()[:1]
    outside_any_scope(sweep_turns.apply, headers=sent_by_beat(), throw=True)
    assert woken[1:] == every_chat()
