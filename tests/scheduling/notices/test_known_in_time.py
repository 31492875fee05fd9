"""What will not arrive in time is known now."""

from datetime import timedelta

import pytest
from django.utils.translation import override

from channels_app.contacts.consent import opt_out
from channels_app.outbound.send_rules import OVER_RAMP
from scheduling.booking.appointments import move_appointment
from scheduling.booking.series import book_series
from scheduling.models import Source, TimeOff
from tenants.attention import open_items, resolve
from tests.channels_app.providers.lines import on
from tests.clinic_day.people import colleague, patient, service
from tests.clock import march
from tests.dashboard.staff import words
from tests.helpers import attention, item_about
from tests.world import MARINA


def strangers(aurora, starts, **options):
    """A visit at each of these times, for someone who never wrote."""
    people = (patient(f"Paciente {at:%d%H%M}", f"+5511955{at:%d%H%M}") for at in starts)
    return [aurora.book(at, who, **{"notify": False, **options}) for at, who in zip(starts, people, strict=True)]


def reminded(whatsapp):
    return sorted(sent.to[9:13] for sent in whatsapp.gateway.sent if "Lembrete" in sent.text)


def test_the_warm_up_goes_to_the_soonest_visits_and_those_with_preparation(aurora, whatsapp, clock):
    whatsapp.set_settings(ramp={"start_per_day": 3, "end_per_day": 3})
    _, _, *left_out = strangers(aurora, [march(12, hour) for hour in (9, 10, 11, 14)])
    exam = service("Exame", aurora.doctor, duration_minutes=30, preparation="Jejum de 8 horas.")
    strangers(aurora, [march(12, 17)], service=exam)
    clock.jump_to(march(11, 9))
    assert [item.subject for item in open_items().order_by("pk")] == left_out
    with override("pt-br"):
        assert str(OVER_RAMP) in item_about(left_out[0]).detail

    resolve(open_items())
    for hour in range(10, 18):
        clock.jump_to(march(11, hour))
    assert reminded(whatsapp) == ["0900", "1000", "1700"]
    assert attention() == []


def test_a_confirmation_that_can_wait_leaves_the_allowance_to_tomorrows_visits(aurora, whatsapp, clock):
    whatsapp.set_settings(ramp={"start_per_day": 1, "end_per_day": 1})
    strangers(aurora, [march(11, 15)])
    strangers(aurora, [march(20, 9)], notify=True)
    clock.run()
    clock.jump_to(march(10, 15))
    assert reminded(whatsapp) == ["1500"]
    clock.jump_to(march(11, 8))
    assert "20 de março" in whatsapp.sent[-1]
    assert attention() == []


@on("meta")
def test_an_official_route_is_not_warmed_up(aurora, line, clock):
    line.approve_reminders()
    line.api.put(f"{line.path}/settings", {"ramp": {"start_per_day": 1, "end_per_day": 1}})
    strangers(aurora, [march(12, 9), march(12, 10)])
    clock.jump_to(march(11, 10))
    assert len(line.sent) == 2


def test_a_reminder_stuck_on_a_dead_number_is_handed_over_before_the_desk_closes(aurora, whatsapp, gateway, clock):
    appointment = aurora.book(march(12, 9), notify=False)
    gateway.instances["clinica-aurora"].state = "close"
    for hour in (9, 12):
        clock.jump_to(march(11, hour))
    assert attention() == ["disconnected"]
    clock.jump_to(march(11, 16, 1))
    assert "clinica-aurora" in item_about(appointment).detail
    resolve(open_items(appointment))
    clock.jump_to(march(11, 17))
    assert attention() == ["disconnected"]


@pytest.fixture
def absent_at_dawn(aurora, whatsapp, clock, owner):
    """Visits at 09:00 and 15:00, and the page that staff see on entering the absence at 06:28."""
    visits = [aurora.book(march(11, 9), notify=False), *strangers(aurora, [march(11, 15)])]
    clock.jump_to(march(10, 15))
    clock.jump_to(march(11, 6, 28))
    whatsapp.gateway.sent.clear()
    page = owner.press("scheduling/timeoff/today/", professional=aurora.doctor.pk, absent="")
    clock.run()
    return visits, words(page)


def test_an_absence_at_dawn_asks_at_once_for_a_call_to_whoever_would_be_told_too_late(absent_at_dawn, whatsapp):
    (early, _late), page = absent_at_dawn
    assert "8:00 AM, when quiet hours end" in page
    assert whatsapp.sent == []
    assert [(item.subject, item.urgent) for item in open_items()] == [(early, True)]


def test_staff_may_send_it_in_quiet_hours_in_place_of_the_call(absent_at_dawn, whatsapp, owner, clock):
    (early, _late), _page = absent_at_dawn
    for _click in range(2):
        owner.press(f"scheduling/appointment/{early.pk}/send-now/")
        clock.run()
    assert [sent.to for sent in whatsapp.gateway.sent] == [MARINA]
    assert attention() == []
    assert "Message to the patient: Sent" in owner.read(f"scheduling/timeoff/{TimeOff.objects.get().pk}/change/")


def test_a_move_at_night_is_urgent_by_the_time_that_the_patient_has_in_mind(aurora, whatsapp, clock):
    appointment = aurora.book(march(11, 9), notify=False)
    clock.jump_to(march(10, 22))
    for day in (12, 13):
        move_appointment(appointment, starts_at=march(day, 15), by=Source.STAFF)
        clock.run()
    assert item_about(appointment).urgent


@pytest.mark.parametrize(("minutes_later", "is_sent"), [(5, True), (30, False)])
def test_a_confirmation_at_night_goes_at_once_to_someone_who_is_chatting(
    aurora, whatsapp, clock, minutes_later, is_sent
):
    clock.jump_to(march(10, 22))
    whatsapp.say("oi")
    clock.shift(minutes=minutes_later)
    aurora.book(march(13, 15))
    clock.run()
    assert ("está marcado" in whatsapp.sent[-1]) == is_sent


SITUATIONS = {
    "Being sent now": lambda aurora, whatsapp: None,
    "when quiet hours end": lambda aurora, whatsapp: whatsapp.clock.shift(hours=12),
    "Not sent. The patient asked for no more": lambda aurora, whatsapp: opt_out(aurora.marina.contact, "staff"),
    "number clinica-aurora is disconnected": lambda aurora, whatsapp: whatsapp.instance.update(state="closed"),
    "Not sent. The patient has no phone": lambda aurora, whatsapp: aurora.marina.update(contact=None),
}


@pytest.mark.parametrize("outcome", SITUATIONS)
def test_wherever_staff_tell_the_patient_they_see_the_outcome(aurora, whatsapp, owner, outcome):
    SITUATIONS[outcome](aurora, whatsapp)
    ids = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    assert outcome in words(owner.save("scheduling/appointment/add/", **ids, starts_at="2026-03-12T09:00"))
    path = f"scheduling/appointment/{aurora.marina.appointments.get().pk}"
    assert outcome in owner.press(f"{path}/drag/", starts_at="2026-03-12T10:00", notify="on").json()["told"]
    assert outcome in owner.read(f"{path}/change/")
    assert outcome in words(owner.press(f"{path}/call-off/"))
    slot = f"{aurora.doctor.pk} {march(13, 9).isoformat()}"
    beside_the_chat = f"scheduling/patient/{aurora.marina.pk}/book/"
    assert outcome in words(owner.press(beside_the_chat, service=aurora.service.pk, slot=slot, notify="on"))


def test_two_failed_notices_on_one_phone_name_both_patients(aurora, whatsapp, clock):
    whatsapp.gateway.not_on_whatsapp.add(MARINA)
    visits = [aurora.book(march(12, 15)), aurora.book(march(13, 15), patient("Davi Teles"))]
    clock.run()
    assert [item.subject for item in open_items().order_by("pk")] == visits


@pytest.fixture
def series(aurora, whatsapp, clock):
    what = {"patient": aurora.marina, "professional": aurora.doctor, "service": aurora.service, "by": Source.STAFF}
    booked = book_series(**what, starts_at=march(12, 15), weeks=4, leave_out=[(march(12, 15) + timedelta(14)).date()])
    clock.run()
    return booked.visits


def test_the_confirmation_of_a_series_names_every_date(series, whatsapp):
    assert "12 de março, às 15h (e toda semana no mesmo horário: 19 de março e 2 de abril)" in whatsapp.sent[0]


@pytest.mark.parametrize(("button", "messages"), [("end-series", 1), ("leave-series", 0)])
def test_ending_a_series_tells_the_patient_unless_they_ended_it(series, whatsapp, owner, clock, button, messages):
    owner.press(f"scheduling/appointment/{series[1].pk}/{button}/")
    clock.run()
    assert ["semanas seguintes" in text for text in whatsapp.sent[1:]] == [True] * messages


@pytest.mark.parametrize(
    ("hour", "words_sent"), [(15, "será com Dr. Paulo. O horário é o mesmo"), (16, "às 16h, agora com Dr. Paulo")]
)
def test_a_change_of_professional_names_the_new_one(aurora, whatsapp, clock, hour, words_sent):
    appointment, paulo = aurora.book(march(12, 15), notify=False), colleague("Dr. Paulo", aurora.service)
    move_appointment(appointment, starts_at=march(12, hour), professional=paulo, by=Source.STAFF)
    clock.run()
    assert words_sent in whatsapp.sent[0]
