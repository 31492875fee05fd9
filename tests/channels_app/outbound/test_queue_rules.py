from itertools import pairwise

import pytest

from channels_app.instances.configuration import change_settings
from channels_app.tasks import send_next
from scheduling.models import Patient
from scheduling.patients.records import save_patient
from tenants.models import Install
from tests.clock import march, outside_any_scope
from tests.fakes.codechat import error
from tests.helpers import attention, error_of, message_of, race
from tests.world import MARINA, STRANGER


def phone(number):
    return f"55119555512{number:02}"


def campaign(whatsapp, count, **body):
    return [whatsapp.api_send(f"Aviso {number}", to=phone(number), **body).json()["id"] for number in range(count)]


def gaps(gateway):
    return [later.at - earlier.at for earlier, later in pairwise(gateway.sent)]


def test_the_defaults(whatsapp, api):
    assert api.get(f"{whatsapp.path}/settings").json() == {
        "business_mode": True,
        "welcome_message": "",
        "debounce_ms": 2500,
        "adapts_debounce": True,
        "min_interval_ms": 3000,
        "jitter_ms": 2000,
        "max_per_minute": 20,
        "unsafe_pacing": False,
        "typing_simulation": True,
        "timezone": "",
        "send_window": {"start": "08:00", "end": "20:00"},
        "answers_missed_calls": True,
        "missed_call_text": "",
        "ramp": {"enabled": True, "start_per_day": 50, "end_per_day": 150, "days": 14},
        "sending_suspended": False,
    }


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"min_interval_ms": 999}, "min_interval_ms"),
        ({"max_per_minute": 61}, "max_per_minute"),
        ({"jitter_ms": -1}, "jitter_ms"),
        ({"timezone": "Marte/Olimpo"}, "timezone"),
        ({"send_window": {"start": "22:00", "end": "06:00"}}, "send_window"),
        ({"send_window": {"start": ""}}, "send_window"),
        ({"send_window": {"start": "8h"}}, "send_window.start"),
        ({"ramp": {"days": 0}}, "ramp.days"),
        ({"ramp": {"start_per_day": 200}}, "ramp"),
    ],
)
def test_a_rule_out_of_range_gets_a_400_that_names_it(whatsapp, api, body, field):
    before = api.get(f"{whatsapp.path}/settings").json()
    assert message_of(api.put(f"{whatsapp.path}/settings", body)).startswith(f"{field}:")
    assert api.get(f"{whatsapp.path}/settings").json() == before


def test_messages_leave_three_to_five_seconds_apart(whatsapp, gateway, clock):
    whatsapp.set_settings(typing_simulation=False)
    campaign(whatsapp, 12)
    clock.run(minutes=2)
    assert len(gaps(gateway)) == 11
    assert all(3 <= gap <= 5.1 for gap in gaps(gateway))
    assert len({round(gap, 1) for gap in gaps(gateway)}) > 1
    assert "typing" not in dict(gateway.activity)


def test_no_minute_holds_more_than_the_cap(whatsapp, gateway, clock):
    whatsapp.set_settings(min_interval_ms=1000, jitter_ms=0, max_per_minute=5, typing_simulation=False)
    campaign(whatsapp, 12)
    clock.run(minutes=3)
    times = [sent.at for sent in gateway.sent]
    assert len(times) == 12
    assert all(sixth - first >= 60 for first, sixth in zip(times, times[5:], strict=False))
    assert times[4] - times[0] < 5


def test_the_pace_holds_across_workers_and_none_of_them_waits(whatsapp, gateway, clock):
    whatsapp.set_settings(typing_simulation=False)
    for number in range(6):
        whatsapp.api_send("Aviso", to=f"{phone(number)}@s.whatsapp.net")
    worker = lambda: outside_any_scope(send_next, whatsapp.instance.clinic_id, whatsapp.instance.pk)  # noqa: E731
    for expected in (1, 2):
        race(*[worker] * 6)  # the clock stands still, so a worker that waited for its turn would never return
        assert len(gateway.sent) == expected
        clock.shift(seconds=6)


def test_unsafe_pacing_lifts_the_limits(whatsapp, gateway, clock):
    whatsapp.set_settings(
        unsafe_pacing=True, min_interval_ms=0, jitter_ms=0, max_per_minute=1000, typing_simulation=False
    )
    campaign(whatsapp, 30)
    clock.run(seconds=1)
    assert len(gateway.sent) == 30


def test_typing_is_shown_before_a_message_from_another_system(whatsapp, gateway, clock):
    started = clock.now.timestamp()
    whatsapp.api_send("Aviso", typing_ms=4000, delay_ms=2000)
    clock.run()
    assert gateway.activity == [("typing", MARINA), ("text", MARINA)]
    assert 6 <= gateway.sent[0].at - started < 7


def test_retries_wait_five_ten_twenty_and_forty_seconds(whatsapp, gateway, clock):
    whatsapp.set_settings(typing_simulation=False)
    gateway.faults.extend([error(503)] * 4)
    started = clock.now.timestamp()
    whatsapp.api_send("Aviso")
    clock.run(minutes=2)
    assert 75 <= gateway.sent[0].at - started < 76


def test_a_live_reply_goes_ahead_of_reminders_and_those_ahead_of_a_campaign(whatsapp, aurora, clock):
    whatsapp.set_settings(min_interval_ms=10_000, jitter_ms=0, typing_simulation=False)
    campaign(whatsapp, 3)
    clock.run(seconds=1)
    for number in range(3):
        aurora.book(march(12, 9 + number), save_patient(Patient(name="Paciente Teste"), phone=phone(50 + number)))
    whatsapp.write("oi")
    clock.run(minutes=2)
    assert [text[:5] for text in whatsapp.sent] == ["Aviso", "Olá! ", *["Olá, "] * 3, *["Aviso"] * 2]


def test_the_window_holds_only_chats_with_nothing_received_in_a_day(whatsapp, clock):
    whatsapp.set_hook(enabled=False)
    clock.jump_to(march(10, 22))
    whatsapp.write("oi")
    whatsapp.api_send("Para Marina")
    whatsapp.api_send("Para outro", to=STRANGER)
    clock.jump_to(march(11, 7, 59))
    assert whatsapp.sent == ["Para Marina"]
    clock.jump_to(march(11, 8))
    assert whatsapp.sent == ["Para Marina", "Para outro"]


def test_a_held_message_goes_when_the_contact_writes_and_keeps_its_place(whatsapp, clock):
    clock.jump_to(march(10, 22))
    whatsapp.api_send("Aviso")
    clock.run()
    assert whatsapp.say("oi").startswith("Aviso\nOlá!")


def test_the_window_is_in_the_instances_zone_and_empty_strings_turn_it_off(whatsapp, clock):
    whatsapp.set_settings(timezone="Asia/Tokyo")
    whatsapp.api_send("Aviso")
    clock.run()
    assert whatsapp.sent == []
    assert whatsapp.set_settings(send_window={"start": "", "end": ""})["send_window"] == {"start": "", "end": ""}
    clock.run()
    assert whatsapp.sent == ["Aviso"]


def test_reminders_follow_quiet_hours_and_not_the_window(whatsapp, aurora, clock):
    clock.jump_to(march(10, 20, 30))
    aurora.book(march(13, 9))
    whatsapp.api_send("Aviso", to=STRANGER)
    clock.run()
    assert [text[:4] for text in whatsapp.sent] == ["Olá,"]


def test_a_message_expires_in_the_queue(whatsapp, api, clock):
    clock.jump_to(march(10, 22))
    (message_id,) = campaign(whatsapp, 1, expires_after="1h")
    clock.run()
    clock.jump_to(march(10, 23, 1))
    message = api.get(f"{whatsapp.path}/messages/{message_id}").json()
    assert (message["status"], message["error"].partition(":")[0], attention()) == (
        "failed",
        "message_expired",
        ["send_failed"],
    )


def test_the_ramp_rises_daily_counts_each_stranger_once_and_spares_those_who_wrote(whatsapp, clock):
    whatsapp.set_hook(enabled=False)
    whatsapp.set_settings(ramp={"start_per_day": 2, "end_per_day": 4, "days": 2})
    whatsapp.write("oi", at=march(1, 9))
    campaign(whatsapp, 10, expires_after="168h")
    whatsapp.api_send("De novo", to=phone(0))
    whatsapp.api_send("Para Marina")
    sent_by_day = []
    for day in (10, 11, 12, 13):
        clock.jump_to(march(day, 11))
        clock.run(minutes=2)
        sent_by_day.append(len(whatsapp.sent) - sum(sent_by_day))
    assert sent_by_day == [2 + 2, 3, 4, 1]


def test_a_campaign_leaves_room_in_the_ramp_for_the_days_reminders(whatsapp, aurora, clock):
    whatsapp.set_settings(ramp={"start_per_day": 2, "end_per_day": 2})
    aurora.book(march(12, 15))
    clock.run()
    clock.jump_to(march(11, 9))
    whatsapp.gateway.sent.clear()
    campaign(whatsapp, 3)
    clock.run(minutes=1)
    clock.jump_to(march(11, 15))
    assert [text[:5] for text in whatsapp.sent] == ["Aviso", "Olá, "]


def test_a_reminder_that_the_ramp_would_push_past_its_visit_puts_the_patient_on_the_call_list(whatsapp, aurora, clock):
    whatsapp.set_settings(ramp={"start_per_day": 1, "end_per_day": 1})
    campaign(whatsapp, 1)
    clock.run()
    aurora.book(march(10, 16))
    clock.run()
    assert (whatsapp.sent, attention()) == (["Aviso 0"], ["call_patient"])


@pytest.mark.parametrize("scope", ["instance", "install"])
def test_suspension_refuses_new_sends_holds_queued_ones_and_keeps_receiving(whatsapp, crm, clock, scope):
    def suspend(value):
        if scope == "instance":
            change_settings(whatsapp.instance, suspended=value)
        else:
            Install.objects.update_or_create(defaults={"sending_suspended": value})

    whatsapp.api_send("Aviso")
    suspend(True)
    assert error_of(whatsapp.api_send("Outro")) == (403, "sending_suspended")
    assert (whatsapp.say("oi"), len(crm.events("message.received"))) == ("", 1)
    suspend(False)
    clock.shift(minutes=1)
    clock.beat()
    assert [text for text in whatsapp.sent if not text.startswith("Olá!")] == ["Aviso"]  # the "oi" may be answered
