import io
import re
from datetime import date, timedelta
from decimal import Decimal
from zipfile import ZipFile

import pytest

from scheduling.models import Appointment, Connector, Patient, Reminder, RemotePatient
from scheduling.syncing import polling, tasks
from scheduling.tasks import sweep_reminders
from tenants.attention import open_items
from tests.clinic_day.people import OTAVIO, agenda, patient, post_appointment
from tests.clock import march, outside_any_scope
from tests.fakes import feegow as there
from tests.helpers import attention, booked, count_queries
from tests.world import set_policy

OTAVIOS_PHONE = "(11) 95555-0102"


@pytest.fixture
def otavio(feegow):
    return feegow.add_patient("OTÁVIO DA LUZ", OTAVIOS_PHONE, date(1980, 1, 2))


@pytest.fixture
def visit(feegow, otavio, poll):
    """Thursday at 15:00, booked by their desk and picked up."""
    code = feegow.add_visit(otavio, march(12, 15))
    poll()
    return feegow.visits[code]


def statuses():
    return list(Appointment.objects.order_by("pk").values_list("status", flat=True))


def test_a_visit_made_there_is_reminded_confirmed_back_and_not_reminded_once_cancelled(feegow, whatsapp, visit, clock):
    assert (agenda(), whatsapp.sent) == ([("Otávio", march(12, 15))], [])
    clock.jump_to(march(11, 15))
    assert "Lembrete" in whatsapp.heard_by(OTAVIO)[0]
    whatsapp.say("1", by=OTAVIO)
    assert visit["status_id"] == there.CONFIRMED

    # Cancelled after the last regular reading, and seconds before the last reminder.
    clock.jump_to(march(12, 13, 59))
    heard, visit["status_id"] = len(whatsapp.sent), there.BY_PATIENT
    assert Connector.objects.get().due_at > march(12, 14) + timedelta(seconds=30)
    clock.jump_to(march(12, 14))
    assert (statuses(), len(whatsapp.sent), attention()) == (["cancelled"], heard, [])
    assert feegow.calls("appoints/cancel-appoint") == []


def test_while_it_is_down_a_reminder_waits_and_staff_are_told(feegow, whatsapp, visit, clock):
    feegow.outage = (502, b"<html>Bad gateway</html>")
    clock.jump_to(march(11, 15))
    assert (whatsapp.sent, attention(), booked()) == ([], [], [march(12, 15)])
    clock.jump_to(march(11, 15, 11))
    assert attention() == ["agenda_failing"]
    clock.jump_to(march(12, 12, 30))
    assert (whatsapp.sent, attention()) == ([], ["agenda_failing", "call_patient"])
    feegow.outage = None
    clock.jump_to(march(12, 12, 32))
    assert (len(whatsapp.sent), "agenda_failing" in attention()) == (1, False)


def test_a_confirmation_outlasts_an_outage_and_never_revives_a_cancelled_visit(aurora, feegow, visit, poll, clock):
    other = feegow.visits[feegow.add_visit(feegow.add_patient("Bruna Reis"), march(12, 16))]
    poll()
    feegow.outage, other["status_id"] = "reset", there.BY_PROFESSIONAL
    for copy in Appointment.objects.all():
        assert aurora.api.post(f"appointments/{copy.pk}/confirm").status_code == 200
    clock.run()
    feegow.outage = None
    poll()
    assert (visit["status_id"], other["status_id"]) == (there.CONFIRMED, there.BY_PROFESSIONAL)
    assert (statuses(), open_items().get().about[:5]) == (["confirmed", "cancelled"], "Bruna")
    visit["status_id"] = there.BOOKED  # their desk takes the mark back
    poll()
    assert (statuses()[0], len(feegow.calls("appoints/confirm"))) == ("booked", 1)


@pytest.mark.parametrize(("answer", "cause"), [(there.DENIED, "appoints/confirm"), ((500, {}), "HTTP 500")])
def test_a_confirmation_that_never_works_goes_to_staff_and_stops_no_reading(
    aurora, feegow, otavio, visit, poll, answer, cause
):
    feegow.broken["appoints/confirm"] = answer
    aurora.api.post(f"appointments/{Appointment.objects.get().pk}/confirm")
    feegow.add_visit(otavio, march(27, 9))
    poll()
    assert booked() == [march(12, 15), march(27, 9)]
    poll(10)
    assert cause in open_items().get().detail


def test_the_catalog_is_read_again_only_for_something_new_and_no_reminder_waits_for_it(
    feegow, whatsapp, otavio, visit, poll, clock
):
    feegow.add_visit(otavio, march(13, 9), doctor=0)  # an exam, in the agenda of a machine
    poll()
    assert len(feegow.calls("insurance/list")) == 1
    feegow.broken["professional/insurance"], feegow.procedures[33] = there.DENIED, {"nome": "Vacina", "valor": 0}
    feegow.add_visit(otavio, march(13, 10), procedure=33)
    clock.jump_to(march(11, 15))
    assert (len(whatsapp.sent), "professional/insurance" in Connector.objects.get().problem) == (1, True)
    feegow.broken.clear()
    poll()
    poll()
    assert booked() == [march(12, 15), march(13, 10)]


def test_a_refusal_that_is_not_about_visits_cancels_none(feegow, visit, poll):
    feegow.broken["appoints/search"] = there.conflict("Licença não encontrada").args
    poll()
    assert (statuses(), "Licença" in Connector.objects.get().problem) == (["booked"], True)


def test_the_copy_follows_their_desk(feegow, visit, poll, clock):
    def after(**change):
        visit.update(change)
        poll()
        return statuses()

    after(at=march(10, 17), profissional_id=there.RUI, local_id=17, procedimento_id=there.ULTRASSOM)
    names = Appointment.objects.values_list("professional__name", "service__name", "location__name").get()
    assert names == ("Dr. Rui Prado", "Ultrassom", "Filial Sul")
    assert list(Reminder.objects.exclude(due_at=None).values_list("due_at", flat=True)) == [march(10, 16)]
    assert after(status_id=208) == ["booked"]
    assert after(status_id=there.OWN_CANCELLATION) == ["cancelled"]
    assert after(status_id=there.CONFIRMED) == ["cancelled", "confirmed"]
    assert after(paciente_id=feegow.add_patient("Bruna Reis")) == ["cancelled", "cancelled", "confirmed"]
    assert agenda() == [("Bruna", march(10, 17))]
    assert after(status_id=there.WAITING)[-1] == "arrived"
    assert after(status_id=there.NO_SHOW)[-1] == "no_show"
    assert after(status_id=there.BOOKED, at=march(24, 9))[-2:] == ["no_show", "booked"]
    feegow.visits.clear()
    assert after()[-2:] == ["no_show", "cancelled"]
    assert [request.path for request in feegow.requests if request.method == "POST"] == []


def test_a_copy_has_the_private_price_that_their_desk_gave_it(feegow, otavio, poll):
    visit = feegow.visits[feegow.add_visit(otavio, march(12, 15), there.RUI, valor=125000)]

    def price_after(**changes):
        visit.update(changes)
        poll()
        return Appointment.objects.get().price

    assert (price_after(), price_after(valor=15000)) == (1250, 150)
    assert price_after(procedimento_id=there.ULTRASSOM, valor=0) == Decimal("180.50")  # the catalog's
    assert price_after(convenio_id=there.UNIMED, valor=9000) is None


def test_their_desk_may_overlap_visits_and_patients_may_share_a_phone_or_have_none(
    aurora, feegow, whatsapp, poll, clock
):
    people = [("MARINA TELES", "11955550101"), ("Davi Teles", "11955550101"), ("Marina Teles", None)]
    codes = [feegow.add_patient(*each) for each in people]
    for code in codes:
        feegow.add_visit(code, march(12, 15))
    poll()
    assert booked() == [march(12, 15)] * 3
    phones = [(each.name, each.phone) for each in Patient.objects.order_by("pk")]
    assert phones == [("Marina Teles", "+5511955550101"), ("Davi Teles", "+5511955550101"), ("Marina Teles", "")]
    clock.jump_to(march(11, 15))
    assert (len(whatsapp.sent), attention()) == (1, ["call_patient"])
    feegow.patients[codes[2]]["celular"] = OTAVIOS_PHONE
    clock.jump_to(march(11, 16))
    assert "Lembrete" in whatsapp.heard_by(OTAVIO)[0]


def test_a_reading_that_overlaps_our_own_write_undoes_and_doubles_nothing(
    aurora, feegow, whatsapp, poll, clock, in_thread
):
    def read_now():
        outside_any_scope(tasks.read_agenda, aurora.clinic.pk)

    def move_now():
        clock.shift(seconds=1)
        aurora.api.patch(path, {"starts_at": march(12, hour)})

    clock.shift(minutes=2)
    feegow.after["appoints/new-appoint"] = in_thread(read_now)
    path = f"appointments/{post_appointment(aurora, march(12, 9)).json()['id']}"
    assert (len(feegow.calls("appoints/search")), booked()) == (4, [march(12, 9)])
    for feegow.moves, hour in [("in place", 10), ("leaves one behind", 11)]:
        feegow.after["appoints/search"] = in_thread(move_now)
        poll()
        assert feegow.starts == booked() == [march(12, hour)]
    assert (Appointment.objects.count(), attention()) == (1, [])


def test_a_big_agenda_is_read_by_pages_at_a_cost_that_no_visit_adds_to(aurora, feegow, otavio, poll):
    def cost():
        feegow.requests.clear()
        with count_queries() as queries:
            poll()
        return len(queries), len(feegow.requests)

    set_policy(horizon_days=400)
    first = feegow.add_visit(otavio, march(20, 9))
    poll()
    queries, calls = cost()
    feegow.largest_page = 50
    for day in range(1, 60):
        feegow.add_visit(otavio, march(20, 9) + timedelta(days=day))
    poll()
    assert (len(booked()), cost()) == (60, (queries, calls + 1))

    # The first is deleted between two pages, so the 51st is on neither.
    def between_pages():
        feegow.after["appoints/search"] = lambda: feegow.visits.pop(first) and None

    feegow.after["appoints/search"] = between_pages
    poll()
    assert (len(booked()), "agendamento_id" in feegow.requests[-1].query) == (60, True)
    poll()
    assert len(booked()) == 59


def test_a_first_reading_goes_on_in_steps_and_soonest_first(feegow, poll, clock):
    for day in (20, 12, 11):
        feegow.add_visit(feegow.add_patient(f"Paciente {day}"), march(day, 9))
    feegow.after["patient/search"] = lambda: clock.shift(seconds=polling.STEP.seconds + 1)
    poll()
    assert booked() == [march(11, 9)]
    clock.run()
    assert booked() == [march(day, 9) for day in (11, 12, 20)]


def test_a_visit_that_cannot_be_copied_holds_up_no_other_and_reaches_staff_once(feegow, otavio, owner, poll):
    feegow.procedures[33] = {"nome": "Vacina", "valor": 0}
    feegow.add_visit(otavio, march(12, 9), procedure=33)
    feegow.add_visit(0, march(12, 10))  # the desk keeps a time with no patient
    odd = [feegow.add_visit(otavio, march(12, 11), doctor=0), feegow.add_visit(999, march(20, 11))]
    poll()
    assert list(Appointment.objects.values_list("service__name", "price")) == [("Vacina", None)]
    assert all(f"#{code}" in open_items().get().detail for code in odd)
    item = open_items().get()
    poll()
    assert (open_items().get(), len(feegow.calls("insurance/list"))) == (item, 2)
    feegow.visits[odd[0]]["profissional_id"], feegow.visits[odd[1]]["paciente_id"] = there.HELENA, otavio
    poll()
    assert (len(booked()), attention()) == (3, [])


def test_a_visit_first_seen_as_rescheduled_is_asked_about_unless_its_new_time_is_known(feegow, otavio, poll):
    feegow.moves = "leaves one behind"
    feegow.move_visit(feegow.add_visit(otavio, march(11, 9)), march(12, 9))
    alone = feegow.add_visit(feegow.add_patient("Bruna Reis"), march(11, 10), status_id=there.RESCHEDULED)
    poll()
    assert booked() == [march(12, 9)]
    assert re.findall(r"#(\d+)", open_items().get().detail) == [str(alone)]


def test_a_visit_that_left_the_list_is_not_reminded_while_it_cannot_be_looked_up(feegow, whatsapp, visit, clock):
    def fail_the_look_up():
        feegow.after["appoints/search"] = lambda: (500, {})

    feegow.visits.clear()
    feegow.after["appoints/search"] = fail_the_look_up
    clock.traveller.move_to(march(11, 15))
    outside_any_scope(sweep_reminders)
    clock.run()
    assert (whatsapp.sent, statuses(), attention()) == ([], ["booked"], ["check_agenda"])
    clock.jump_to(march(11, 15, 3))
    assert (whatsapp.sent, statuses(), attention()) == ([], ["cancelled"], [])


def test_an_unpaid_deposit_cancels_the_visit_there_unless_their_desk_has_confirmed_it(aurora, feegow, poll, clock):
    set_policy(payment_link="https://pay.example.com/aurora")
    aurora.service.update(deposit=50)
    for hour, person in [(9, aurora.marina), (10, patient("Davi Teles"))]:
        post_appointment(aurora, march(20, hour), patient=person.pk, notify=False)
    feegow.standing[0]["status_id"] = there.CONFIRMED
    poll()
    clock.jump_to(march(12, 9))
    assert feegow.starts == booked() == [march(20, 9)]
    assert "check_deposit" in attention()


def test_its_clock_times_are_those_of_the_clinics_zone(aurora, feegow, visit, poll):
    type(aurora.clinic).objects.filter(pk=aurora.clinic.pk).update(timezone="America/Manaus")
    poll()
    assert booked() == [march(12, 16)]  # 15:00 in Manaus
    assert post_appointment(aurora, "2026-03-13T09:00:00-04:00").status_code == 201
    assert feegow.calls("appoints/new-appoint")[0].json["horario"] == "09:00:00"


def test_a_patients_id_there_is_merged_exported_and_erased_with_them(feegow, visit, otavio, owner, poll):
    kept, copied = Patient.objects.create(name="Otávio Luz"), Patient.objects.get(name="Otávio da Luz")
    owner.press(f"scheduling/patient/{kept.pk}/merge/?other={copied.pk}")
    archive = ZipFile(io.BytesIO(owner.press(f"privacy/patientrecord/{kept.pk}/export/").getvalue()))
    assert f'"{otavio}"' in archive.read("remotepatient.jsonl").decode()
    visit["status_id"] = there.BY_PATIENT
    poll()
    owner.press(f"privacy/patientrecord/{kept.pk}/anonymise/", confirmed="yes")
    poll()
    assert (RemotePatient.objects.count(), Patient.objects.filter(name__contains="Luz").count()) == (0, 0)
