import pytest

from channels_app.contacts.consent import opt_out
from scheduling.booking.statuses import set_status
from scheduling.models import (
    Appointment,
    Source,
)
from tenants.attention import open_items
from tests.clinic_day.people import BRUNA, OTAVIO, agenda, colleague, free, patient, status_of
from tests.clock import march
from tests.dashboard.staff import Staff, hire, words
from tests.fakes.model import call
from tests.helpers import attention, booked, message_of
from tests.world import MARINA, set_policy


@pytest.fixture
def appointment(aurora, whatsapp):
    return aurora.book(march(12, 15), notify=False)


def test_the_old_time_stays_until_the_new_one_is_saved_and_reminders_follow(appointment, whatsapp, model, clock):
    model.will(call("find_times", moving_appointment_id=appointment.pk, date_from="2026-03-16"))
    whatsapp.say("surgiu um imprevisto, dá pra jogar pra semana q vem?")
    whatsapp.say("2")
    assert booked() == [march(12, 15)]
    whatsapp.say("sim")
    assert (booked(), Appointment.objects.get().pk) == ([march(16, 14)], appointment.pk)
    clock.jump_to(march(11, 15))
    clock.jump_to(march(15, 14))
    assert ["16 de março" in text for text in whatsapp.sent if "Lembrete" in text] == [True]


@pytest.mark.parametrize("text", ["se eu desmarcar paga multa?", "acho q não vou conseguir", "não cancela não!"])
def test_asking_is_not_cancelling_even_if_the_model_takes_it_so(appointment, whatsapp, model, text):
    model.will(call("propose_cancellation"), call("accept_proposal"))
    whatsapp.say(text)
    whatsapp.say(text)
    assert status_of(appointment) == "booked"


@pytest.mark.parametrize(("asked_at", "is_late"), [(march(11, 14), False), (march(11, 16), True)])
def test_a_late_cancellation_states_the_policy_and_is_marked(aurora, appointment, whatsapp, clock, asked_at, is_late):
    set_policy(late_change_text="Cobramos metade do valor.")
    clock.jump_to(asked_at)
    assert ("Cobramos metade do valor." in whatsapp.say("cancelar")) == is_late
    whatsapp.say("sim")
    assert aurora.api.get(f"appointments/{appointment.pk}").json()["cancelled_late"] == is_late
    assert "15:00" in free(aurora, 12)


def test_a_cancellation_by_the_clinic_is_never_late_and_the_patient_is_invited_back(
    aurora, appointment, whatsapp, clock
):
    clock.jump_to(march(12, 9))
    Staff(aurora.owner).press(f"scheduling/appointment/{appointment.pk}/call-off/")
    clock.run()
    appointment.refresh_from_db()
    assert (appointment.cancelled_by, appointment.cancelled_late) == ("clinic", False)
    assert "precisou cancelar" in whatsapp.sent[-1]
    assert "Tenho estes horários" in whatsapp.say("1")


def test_a_patient_stuck_in_traffic_hears_the_tolerance_and_the_desk_is_told(appointment, whatsapp, clock):
    clock.jump_to(march(12, 14, 55))
    assert "tolerância é de 15 minutos" in whatsapp.say("tô presa no trânsito, chego em 15")
    item = open_items().get()
    assert (item.kind, item.urgent, status_of(appointment)) == ("running_late", True, "booked")
    set_status(appointment, Appointment.Status.ARRIVED, by=Source.STAFF)
    assert attention() == []


@pytest.mark.parametrize(("offers", "messages"), [(True, 1), (False, 0)])
def test_only_staff_mark_a_no_show_and_one_offer_to_rebook_may_follow(
    aurora, appointment, whatsapp, clock, offers, messages
):
    set_policy(rebooks_no_shows=offers)
    clock.jump_to(march(12, 16))
    assert status_of(appointment) == "booked"
    aurora.api.post(f"appointments/{appointment.pk}/no-show")
    for moment in (march(12, 17, 5), march(13, 10), march(16, 10)):
        clock.jump_to(moment)
    assert ["Sentimos sua falta" in text for text in whatsapp.sent] == [True] * messages


def test_a_no_show_marked_by_mistake_sends_nothing_once_undone(aurora, appointment, whatsapp, clock):
    set_policy(rebooks_no_shows=True)
    clock.jump_to(march(12, 16))
    for step in ("no-show", "arrive", "complete"):
        assert aurora.api.post(f"appointments/{appointment.pk}/{step}").status_code == 200
    clock.jump_to(march(12, 18))
    assert whatsapp.sent == []


def test_when_the_doctor_is_sick_each_patient_is_told_and_offered_new_times(aurora, whatsapp, clock, crm):
    hers = aurora.book(march(10, 15), notify=False)
    his = aurora.book(march(10, 16), patient("Otávio Brandão", OTAVIO), notify=False)
    receptionist = Staff(hire(aurora, "paula").user)
    assert "Marina Teles" in receptionist.read("scheduling/timeoff/today/")
    page = receptionist.press("scheduling/timeoff/today/", professional=aurora.doctor.pk, absent="")
    assert "Otávio Brandão Consulta · Dra. Helena · +55 11 95555-0102 Needs a new time" in words(page)
    clock.run()
    assert "não vai poder manter" in whatsapp.heard_by(MARINA)[0]
    assert "1. Quarta-feira, 11 de março, às 15h" in whatsapp.heard_by(MARINA)[0]
    assert "fora do prazo" not in whatsapp.say("1")
    whatsapp.say("sim")
    assert (agenda(), Appointment.objects.get(pk=hers.pk).status) == ([("Marina", march(11, 15))], "booked")

    clock.jump_to(march(10, 15, 5))
    assert [(item.kind, item.subject) for item in open_items()] == [("needs_new_time", his)]
    assert "Otávio" in receptionist.read("scheduling/appointment/", show="to-call")
    assert (len(whatsapp.heard_by(OTAVIO)), len(crm.events("appointment.displaced"))) == (1, 2)
    whatsapp.choose("Não preciso", by=OTAVIO)
    whatsapp.say("sim", by=OTAVIO)
    his.refresh_from_db()
    assert (his.status, his.cancelled_by, his.cancelled_late, attention()) == ("cancelled", "clinic", False, [])


def test_an_absence_never_gives_its_reason_and_a_patient_who_cannot_be_told_is_called(
    aurora, appointment, whatsapp, clock
):
    other = aurora.book(march(12, 16), patient("Otávio Brandão", OTAVIO), notify=False)
    opt_out(other.patient.contact, "staff")
    away = {"professional": aurora.doctor.pk, "starts_at": march(12, 8), "ends_at": march(12, 18), "reason": "Cirurgia"}
    assert "(2): Marina Teles" in message_of(aurora.api.post("time-off", away))
    assert aurora.api.post("time-off", {**away, "displace": True}).status_code == 201
    clock.run()
    assert ["Cirurgia" in text for text in whatsapp.sent] == [False]
    assert [(item.kind, item.subject) for item in open_items()] == [("call_patient", other)]


def test_when_the_doctor_is_behind_her_remaining_patients_get_one_notice(aurora, whatsapp, clock):
    here = aurora.book(march(10, 10, 30), patient("Bruna Reis", BRUNA), notify=False)
    set_status(here, Appointment.Status.ARRIVED, by=Source.STAFF)
    otavio = patient("Otávio Brandão", OTAVIO)
    aurora.book(march(10, 11), notify=False)
    aurora.book(march(11, 11), otavio, notify=False)
    aurora.book(march(10, 11), otavio, professional=colleague("Dr. Caio", aurora.service), notify=False)
    for _click in range(2):
        Staff(aurora.owner).press("scheduling/timeoff/today/", professional=aurora.doctor.pk, minutes="40", late="")
        clock.run()
    assert [(sent.to, "40 minutos de atraso" in sent.text) for sent in whatsapp.gateway.sent] == [(MARINA, True)]
