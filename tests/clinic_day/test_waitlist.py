import pytest

from channels_app.contacts.consent import opt_out
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import (
    Appointment,
    Reservation,
    Source,
    WaitlistEntry,
)
from tests.clinic_day.people import BRUNA, OTAVIO, agenda, free, patient, post_appointment
from tests.clock import march
from tests.dashboard.staff import Staff, hire
from tests.fakes.model import call
from tests.helpers import booked
from tests.world import MARINA


@pytest.fixture
def taken(aurora, whatsapp):
    """Thursday at 15:00 is Otávio's."""
    return aurora.book(march(12, 15), patient("Otávio Brandão", OTAVIO), notify=False)


def wait(aurora, who=None, **preferences):
    body = {"patient": (who or aurora.marina).pk, "service": aurora.service.pk, **preferences}
    assert aurora.api.post("waitlist", body).status_code == 201


def give_up(appointment, clock):
    cancel_appointment(appointment, by=Source.STAFF)
    clock.run()


def test_a_freed_time_is_held_for_the_patient_and_a_yes_moves_their_visit(aurora, whatsapp, model, taken, clock):
    current = aurora.book(march(20, 9), notify=False)
    model.will(call("join_waitlist", weekdays=[3], time_from="12:00"))
    answer = whatsapp.say("se alguém desistir quinta à tarde me avisa")
    assert "lista de espera" in answer
    assert "20 de março, às 9h continua marcado" in answer

    give_up(taken, clock)
    assert "quinta-feira, 12 de março, às 15h, com Dra. Helena" in whatsapp.sent[-1]
    assert post_appointment(aurora, march(12, 15), patient=taken.patient_id).status_code == 409
    assert "foi remarcado" in whatsapp.say("sim")
    assert (Appointment.objects.get(pk=current.pk).starts_at, booked()) == (march(12, 15), [march(12, 15)])
    assert (WaitlistEntry.objects.get().status, len(model.requests)) == ("served", 1)
    assert Reservation.objects.filter(appointment=None).count() == 0


def test_an_offer_that_lapses_passes_on_and_a_late_yes_is_told_it_has_gone(aurora, whatsapp, taken, clock):
    wait(aurora)
    wait(aurora, patient("Bruna Reis", BRUNA))
    give_up(taken, clock)
    clock.jump_to(march(10, 10, 31))
    assert (len(whatsapp.heard_by(MARINA)), whatsapp.heard_by(BRUNA)) == (1, [])
    clock.jump_to(march(10, 10, 33))
    assert whatsapp.say("sim") == "Desculpe, esse horário não está mais disponível. Você continua na lista de espera."
    assert "está marcado" in whatsapp.say("1", by=BRUNA)
    assert agenda() == [("Bruna", march(12, 15))]


@pytest.mark.parametrize(("answer", "status"), [("não", "waiting"), ("3", "left")])
def test_a_no_passes_the_time_on_at_once(aurora, whatsapp, taken, clock, answer, status):
    wait(aurora)
    wait(aurora, patient("Bruna Reis", BRUNA))
    give_up(taken, clock)
    whatsapp.say(answer)
    assert (len(whatsapp.heard_by(BRUNA)), WaitlistEntry.objects.earliest("pk").status) == (1, status)


@pytest.mark.parametrize("preferences", [{"weekdays": [0, 4]}, {"latest": "12:00"}, {"first_day": "2026-03-13"}])
def test_a_time_that_does_not_suit_goes_to_the_next_in_line(aurora, whatsapp, taken, clock, preferences):
    wait(aurora, **preferences)
    wait(aurora, patient("Bruna Reis", BRUNA))
    give_up(taken, clock)
    assert (whatsapp.heard_by(MARINA), len(whatsapp.heard_by(BRUNA))) == ([], 1)


def test_nobody_is_offered_a_later_time_than_theirs_or_anything_after_opting_out(aurora, whatsapp, taken, clock):
    aurora.book(march(11, 9), notify=False)
    wait(aurora)
    wait(aurora, bruna := patient("Bruna Reis", BRUNA))
    opt_out(bruna.contact, "staff")
    give_up(taken, clock)
    assert whatsapp.sent == []
    assert "15:00" in free(aurora, 12)


def test_a_time_freed_at_night_is_offered_in_the_morning(aurora, whatsapp, taken, clock):
    wait(aurora)
    clock.jump_to(march(10, 23))
    give_up(taken, clock)
    assert whatsapp.sent == []
    clock.jump_to(march(11, 8))
    assert "30 minutos" in whatsapp.sent[0]


def test_the_time_that_an_accepted_offer_frees_is_offered_in_turn(aurora, whatsapp, taken, clock):
    aurora.book(march(13, 9), notify=False)
    wait(aurora)
    wait(aurora, patient("Bruna Reis", BRUNA))
    give_up(taken, clock)
    whatsapp.say("sim")
    assert "sexta-feira, 13 de março, às 9h" in whatsapp.heard_by(BRUNA)[0]


def test_a_model_cannot_take_the_offer_without_a_yes(aurora, whatsapp, model, taken, clock):
    wait(aurora)
    give_up(taken, clock)
    model.will(call("accept_proposal"))
    assert "Abriu um horário" in whatsapp.say("hmm, vou ver com meu chefe")
    assert booked() == []
    assert "está marcado" in whatsapp.say("1")


def test_the_menu_joins_the_waitlist_and_staff_see_and_remove_the_place(aurora, whatsapp):
    whatsapp.say("oi")
    whatsapp.say("1")
    whatsapp.choose("Outro dia")
    assert "Marina Teles está na lista de espera" in whatsapp.choose("Avise se abrir")
    staff = Staff(hire(aurora, "paula").user)
    staff.save("scheduling/waitlistentry/add/", patient=aurora.marina.pk, service=aurora.service.pk, weekdays=[0, 2])
    assert "Marina Teles Consulta Anyone Mon, Wed" in staff.read("scheduling/waitlistentry/")
    staff.press(f"scheduling/waitlistentry/{WaitlistEntry.objects.get().pk}/leave/")
    assert aurora.api.get("waitlist").json()["results"] == []


def test_a_visit_booked_while_waiting_is_moved_by_the_offer_and_not_doubled(aurora, whatsapp, taken, clock):
    wait(aurora)
    post_appointment(aurora, march(20, 9))
    clock.run()
    give_up(taken, clock)
    whatsapp.say("sim")
    assert agenda() == [("Marina", march(12, 15))]
