"""A change re-plans what depended on it."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from channels_app.models import Instance
from scheduling.booking.absences import save_time_off
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Reservation, Source, TimeOff, WaitlistEntry
from tests.channels_app.providers.lines import set_clinic
from tests.clinic_day.people import BRUNA, OTAVIO, agenda, patient, plan
from tests.clock import march
from tests.dashboard.staff import words
from tests.fakes.model import call
from tests.helpers import attention, item_about
from tests.world import MARINA, WhatsApp, set_policy

MANAUS = ZoneInfo("America/Manaus")


@pytest.fixture
def change_clinic(aurora, owner):
    def change(**values):
        owner.save(f"tenants/clinic/{aurora.clinic.pk}/change/", **values)
        aurora.clinic.refresh_from_db()

    return change


def reminders(whatsapp):
    return [sent.to for sent in whatsapp.gateway.sent if "Lembrete" in sent.text]


def test_longer_quiet_hours_bring_a_reminder_forward(aurora, whatsapp, clock, change_clinic):
    aurora.book(march(12, 17, 30), notify=False)
    change_clinic(quiet_from="17:00")
    clock.jump_to(march(11, 16, 45))
    assert reminders(whatsapp) == [MARINA]


def test_shorter_quiet_hours_release_what_they_held(aurora, whatsapp, clock, change_clinic):
    set_clinic(aurora, quiet_until=time(14))
    aurora.book(march(13, 15))
    clock.run()
    change_clinic(quiet_until="08:00")
    clock.run()
    assert "está marcado" in whatsapp.sent[0]


def test_a_reminder_that_new_quiet_hours_leave_no_room_for_opens_an_item(aurora, whatsapp, clock, change_clinic):
    set_policy(first_reminder_hours=3)
    appointment = aurora.book(march(10, 15), notify=False)
    change_clinic(quiet_from="10:00", quiet_until="16:00")
    clock.beat()
    assert whatsapp.sent == []
    assert item_about(appointment).kind == "call_patient"


@pytest.mark.parametrize("has_failed", [False, True])
def test_a_corrected_phone_gets_the_notice_that_the_old_one_did_not(aurora, whatsapp, clock, api, has_failed):
    if has_failed:
        whatsapp.gateway.not_on_whatsapp.add(MARINA)
    else:
        whatsapp.gateway.faults.extend([(500, {})] * 3)
    aurora.book(march(12, 15))
    clock.run()
    api.patch(f"patients/{aurora.marina.pk}", {"phone": "+5511955550103"})
    clock.run(minutes=3)
    assert [sent.to for sent in whatsapp.gateway.sent] == [BRUNA]
    assert attention() == []


@pytest.fixture
def replaced(aurora, whatsapp, gateway, clock):
    """Marina wrote to a number that is now off, and the clinic has connected another."""
    whatsapp.say("oi")
    gateway.sent.clear()
    gateway.instances[whatsapp.instance.name].state = "close"
    return WhatsApp(aurora.clinic, gateway, clock, "aurora-nova")


def test_a_retired_number_passes_its_notices_on_and_raises_no_alarm(aurora, whatsapp, replaced, clock, owner):
    aurora.book(march(12, 15))
    clock.run()
    for _click in range(2):
        owner.press(f"channels_app/instance/{whatsapp.instance.pk}/retire/")
    clock.run()
    clock.jump_to(march(11, 15))
    assert [sent.instance for sent in whatsapp.gateway.sent] == ["aurora-nova"] * 2
    assert attention() == []
    assert "disconnected" not in owner.read().lower()


def test_only_a_person_brings_a_retired_number_back(whatsapp, clock, owner):
    whatsapp.say("oi")
    path = f"channels_app/instance/{whatsapp.instance.pk}"
    owner.press(f"{path}/retire/")
    whatsapp.post(
        {"event": "connection.update", "instance": {"name": whatsapp.instance.name}, "data": {"state": "open"}}
    )
    assert Instance.objects.get().state == "retired"
    owner.press(f"{path}/connection/")
    assert Instance.objects.get().state == "open"
    assert whatsapp.say("oi")


def test_with_no_other_number_retiring_hands_the_queue_to_staff(aurora, whatsapp, gateway, clock, owner):
    gateway.instances[whatsapp.instance.name].state = "close"
    appointment = aurora.book(march(12, 15))
    clock.run()
    owner.press(f"channels_app/instance/{whatsapp.instance.pk}/retire/")
    clock.run()
    assert item_about(appointment).kind == "call_patient"


def test_notices_leave_a_number_that_stays_down_for_one_that_works(aurora, whatsapp, replaced, clock):
    aurora.book(march(12, 15))
    clock.run()
    clock.jump_to(march(10, 10, 20))
    assert [sent.instance for sent in whatsapp.gateway.sent if sent.to == MARINA] == ["aurora-nova"]


def test_in_a_new_time_zone_visits_keep_their_clock_time(aurora, whatsapp, clock, change_clinic, crm):
    for hour in (9, 10):  # each takes the instant that the next one had
        aurora.book(march(12, hour), notify=False)
    save_time_off(TimeOff(professional=aurora.doctor, starts_at=march(13, 9), ends_at=march(13, 12)))
    change_clinic(timezone="America/Manaus")
    wanted = [datetime(2026, 3, 12, hour, tzinfo=MANAUS) for hour in (9, 10)]
    assert [when for _who, when in agenda()] == wanted
    assert sorted(Reservation.objects.values_list("starts_at", flat=True)) == wanted
    assert TimeOff.objects.get().starts_at == datetime(2026, 3, 13, 9, tzinfo=MANAUS)
    clock.jump_to(datetime(2026, 3, 11, 9, tzinfo=MANAUS))
    assert "às 9h" in whatsapp.sent[0]
    assert len(crm.events("appointment.rescheduled")) == 2


def test_in_a_new_time_zone_visits_keep_their_instant_if_staff_say_so(aurora, change_clinic):
    aurora.book(march(12, 9))
    change_clinic(timezone="America/Manaus", keeps_clock_times=[])
    assert agenda() == [("Marina", march(12, 9))]


def test_a_night_bookings_confirmation_goes_in_place_of_the_last_reminder(aurora, whatsapp, clock):
    aurora.service.update(preparation="Traga os exames.")
    clock.jump_to(march(10, 23))
    aurora.book(march(11, 9))
    clock.run()
    clock.jump_to(march(11, 8))
    (text,) = whatsapp.sent
    assert "está marcado" in text
    assert "Traga os exames." in text


def test_the_last_reminder_carries_a_preparation_that_nothing_else_did(aurora, whatsapp, clock):
    aurora.service.update(preparation="Traga os exames.")
    aurora.book(march(12, 15), notify=False)
    clock.come_back_at(march(12, 14, 10))
    (text,) = whatsapp.sent
    assert "Traga os exames." in text


def join(aurora, way, owner, whatsapp, model):
    ids = {"patient": aurora.marina.pk, "service": aurora.service.pk}
    if way == "api":
        aurora.api.post("waitlist", ids)
    elif way == "admin":
        owner.save("scheduling/waitlistentry/add/", **ids)
    else:
        model.will(call("join_waitlist"))
        whatsapp.say("me põe na lista de espera")


@pytest.mark.parametrize("way", ["api", "admin", "chat"])
def test_a_time_from_the_waitlist_is_booked_on_the_patients_plan(aurora, whatsapp, owner, model, clock, way):
    unimed = plan("Unimed", aurora.doctor)
    aurora.marina.update(health_plan=unimed)
    taken = aurora.book(march(12, 15), patient("Otávio Brandão", OTAVIO), notify=False)
    join(aurora, way, owner, whatsapp, model)
    cancel_appointment(taken, by=Source.STAFF)
    clock.run()
    whatsapp.say("sim")
    assert Appointment.objects.get(patient=aurora.marina).health_plan == unimed


def test_cancelling_a_visit_leaves_its_patient_on_the_waitlist(aurora, whatsapp, clock):
    own, taken = aurora.book(march(20, 9)), aurora.book(march(12, 15), patient("Otávio Brandão", OTAVIO))
    aurora.api.post("waitlist", {"patient": aurora.marina.pk, "service": aurora.service.pk})
    for appointment in (own, taken):
        cancel_appointment(appointment, by=Source.STAFF)
        clock.run()
    whatsapp.say("sim")
    assert agenda() == [("Marina", march(12, 15))]


def test_the_list_does_not_call_waiting_someone_whose_last_day_has_passed(aurora, owner):
    WaitlistEntry.objects.create(patient=aurora.marina, service=aurora.service, last_day=march(9, 9).date())
    assert "No longer waiting" in words(owner.get("scheduling/waitlistentry/", show="all"))
