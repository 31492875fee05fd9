from datetime import date

import pytest

from channels_app.models import Contact
from scheduling.models import Appointment, HealthPlan, Patient, Professional, RemoteWrite
from scheduling.web.links import visit_url
from tenants.attention import open_items
from tests.clinic_day.people import BRUNA, free, patient, post_appointment
from tests.clock import march
from tests.fakes.feegow import BY_PATIENT, BY_PROFESSIONAL, HELENA, RUI, UNIMED, conflict, invalid
from tests.fakes.server import HangUp
from tests.helpers import attention, booked, count_queries, error_of, item_about, message_of
from tests.scheduling.web.conftest import visitor  # noqa: F401
from tests.scheduling.web.visitor import Visitor
from tests.world import set_policy

CPF = "52998224725"


def hang_up():
    raise HangUp


def test_a_chat_books_moves_and_cancels_there(feegow, whatsapp, poll):
    for text in ("oi", "1"):
        whatsapp.say(text, by=BRUNA)
    for option in ("Consulta", "Particular", "Filial Sul"):
        whatsapp.choose(option, by=BRUNA)
    whatsapp.say("quinta às 9", by=BRUNA)
    whatsapp.say("Bruna Reis", by=BRUNA)
    assert "Rua das Flores, 16" in whatsapp.say("sim", by=BRUNA)
    (visit,) = feegow.standing
    assert (visit["at"], visit["profissional_id"], visit["valor"]) == (march(12, 9), RUI, 25000)
    assert feegow.patients[visit["paciente_id"]] == {
        "nome": "Bruna Reis",
        "celular": "11955550103",
        "born": None,
        "cpf": None,
    }
    poll()
    for text in ("quero remarcar para sexta às 10", "sim"):
        whatsapp.say(text, by=BRUNA)
    assert feegow.starts == booked() == [march(13, 10)]
    for text in ("cancelar", "sim"):
        whatsapp.say(text, by=BRUNA)
    poll()
    assert (visit["status_id"], booked(), attention(), Appointment.objects.count()) == (BY_PATIENT, [], [], 1)


def test_the_booking_page_offers_its_units_and_books_there(feegow, visitor, whatsapp):  # noqa: F811
    bruna = visitor().follow("Consulta", "Particular", "Filial Sul").ask_for(march(12, 15))
    assert "está marcado" in whatsapp.say(bruna.whatsapp_text, by=BRUNA)
    assert [(visit["profissional_id"], visit["at"]) for visit in feegow.standing] == [(RUI, march(12, 15))]


def test_what_feegow_refuses_on_the_web_is_not_called_unclear(feegow, visitor, whatsapp):  # noqa: F811
    first, second = (visitor().follow("Consulta", "Particular", "Matriz").ask_for(march(day, 15)) for day in (12, 13))
    whatsapp.say(first.whatsapp_text, by=BRUNA)
    assert "ainda não está marcado" in whatsapp.say(second.whatsapp_text, by=BRUNA)
    assert "já possui um agendamento" in open_items().get().detail

    feegow.broken["appoints/cancel-appoint"] = conflict("Agendamento já faturado").args
    assert "não aceitou" in first.open().follow("Cancelar").send().text
    assert ("faturado" in first.text, booked()) == (False, [march(12, 15)])


def test_staff_are_told_what_feegow_lacks_of_someone_who_hides_their_phone(feegow, visitor, whatsapp):  # noqa: F811
    hidden = visitor().follow("Consulta", "Particular", "Matriz").ask_for(march(12, 15))
    assert "ainda não está marcado" in whatsapp.say(hidden.whatsapp_text, by="204719283746501@lid")
    assert "data de nascimento" in open_items().get().detail


def test_a_second_tap_on_a_slow_move_is_not_told_that_the_time_is_taken(aurora, feegow, visitor, in_thread):  # noqa: F811
    post_appointment(aurora, march(12, 9))
    first, second = (Visitor(f"{visit_url(Appointment.objects.get())}/move").pick(march(13, 10)) for _tap in range(2))
    feegow.after["appoints/reschedule"] = in_thread(second.send)
    first.send()
    assert ["foi remarcado" in tap.text for tap in (first, second)] == [True, True]
    assert (feegow.starts, booked(), RemoteWrite.objects.count()) == ([march(13, 10)], [march(13, 10)], 0)


def test_a_move_that_finds_its_time_taken_stands_only_if_that_visit_took_it(aurora, feegow):
    feegow.refuses_a_second_visit = False
    path = f"appointments/{post_appointment(aurora, march(12, 9)).json()['id']}"
    post_appointment(aurora, march(13, 9))
    assert error_of(aurora.api.patch(path, {"starts_at": march(13, 9)})) == (409, "conflict")
    feegow.after["appoints/search"] = lambda: feegow.move_visit(min(feegow.visits), march(12, 10))
    assert aurora.api.patch(path, {"starts_at": march(12, 10)}).status_code == 200
    assert feegow.starts == booked() == [march(12, 10), march(13, 9)]


def test_free_times_leave_out_what_is_taken_or_blocked_there(aurora, feegow):
    feegow.doctors[HELENA]["room"] = 0  # its times then come in a list, and not by room
    feegow.add_visit(feegow.add_patient("Otávio Luz"), march(12, 9))
    days = {"date_start": "2026-03-12", "date_end": "2026-03-12", "week_day": None, "units": None}
    feegow.locks = [
        {**days, "time_start": "10:15:00", "time_end": "16:00:00", "professional_id": 0},
        {**days, "time_start": "00:00:00", "time_end": "23:59:00", "professional_id": RUI},
    ]
    assert free(aurora, 12) == ["09:30", "16:00", "16:30"]
    assert error_of(post_appointment(aurora, march(12, 11))) == (409, "conflict")
    assert (
        post_appointment(aurora, march(12, 16), health_plan=HealthPlan.objects.get().pk, price="40").status_code == 201
    )
    assert [feegow.standing[-1][name] for name in ("convenio_id", "valor")] == [UNIMED, 0]


def test_the_two_kinds_of_409_are_told_apart(aurora, feegow, whatsapp):
    feegow.after["lock/list"] = lambda: feegow.add_visit(feegow.add_patient("Otávio Luz"), march(12, 9)) and None
    assert error_of(post_appointment(aurora, march(12, 9))) == (409, "conflict")
    assert post_appointment(aurora, march(12, 10)).status_code == 201
    assert error_of(post_appointment(aurora, march(12, 10))) == (409, "conflict")
    assert error_of(post_appointment(aurora, march(13, 10))) == (409, "agenda_refused")
    assert (attention(), RemoteWrite.objects.count()) == ([], 0)

    weekly = {"patient": patient("Davi Teles").pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    series = aurora.api.post("appointments/series", {**weekly, "starts_at": march(13, 9), "weeks": 3}).json()
    assert (len(series["appointments"]), len(series["failed"])) == (1, 2)
    assert "já possui um agendamento" in open_items().get().detail


def test_a_patient_is_found_there_by_phone_and_name_and_never_by_a_cpf_alone(aurora, feegow):
    mother = feegow.add_patient("MARINA TELES", "(11) 95555-0101")
    victim = feegow.add_patient("Otávio Luz", "11988887777", date(1980, 1, 2), CPF)
    claimant = patient("Otávio Luz", BRUNA, cpf=CPF, birth_date=date(1980, 1, 2))
    for hour, person in enumerate([aurora.marina, patient("Davi Teles"), claimant], 9):
        assert post_appointment(aurora, march(12, hour), patient=person.pk).status_code == 201
    first, *others = (visit["paciente_id"] for visit in feegow.standing)
    assert (first, len({mother, victim, *others})) == (mother, 4)
    assert "birth date" in message_of(post_appointment(aurora, march(12, 14), patient=patient("Sem Dados", "").pk))


def test_a_chat_that_hides_its_phone_is_not_given_a_record_there_for_its_details(aurora, feegow, whatsapp, poll):
    victim = feegow.add_patient("Otávio Luz", "11988887777", date(1980, 1, 2), CPF)
    whatsapp.say("oi", by="204719283746501@lid")
    details = {"name": "Otávio Luz", "cpf": CPF, "birth_date": date(1980, 1, 2)}
    claimant = Patient.objects.create(contact=Contact.objects.latest("pk"), **details)
    assert post_appointment(aurora, march(12, 9), patient=claimant.pk).status_code == 201
    feegow.add_visit(victim, march(20, 15), RUI)
    poll()
    assert [visit.starts_at for visit in claimant.appointments.all()] == [march(12, 9)]
    assert booked() == [march(12, 9), march(20, 15)]


@pytest.mark.parametrize("moves", ["in place", "marks it", "leaves one behind"])
def test_a_move_by_either_side_leaves_one_visit(aurora, feegow, whatsapp, poll, moves):
    feegow.moves, path = moves, f"appointments/{post_appointment(aurora, march(12, 9)).json()['id']}"
    for hour in (10, 11):
        assert aurora.api.patch(path, {"starts_at": march(12, hour)}).status_code == 200
        poll()
        assert feegow.starts == booked() == [march(12, hour)]
    feegow.move_visit(feegow.standing[0]["agendamento_id"], march(20, 9))
    poll()
    poll()
    assert (booked(), attention()) == ([march(20, 9)], [])


def test_a_visit_handed_to_a_colleague_is_booked_with_them_and_then_cancelled(aurora, feegow, poll):
    path, rui = f"appointments/{post_appointment(aurora, march(12, 9)).json()['id']}", Professional.objects.latest("pk")
    assert aurora.api.patch(path, {"professional": rui.pk}).status_code == 200
    poll()
    assert [visit["profissional_id"] for visit in feegow.standing] == [RUI]
    assert Appointment.objects.values_list("status", "location__name").get() == ("booked", "Filial Sul")
    aurora.api.post(f"{path}/cancel", {"by_clinic": True})
    assert [visit["status_id"] for visit in feegow.visits.values()] == [BY_PATIENT, BY_PROFESSIONAL]


def test_a_change_whose_answer_was_lost_is_found_there_and_stands(aurora, feegow):
    feegow.after = dict.fromkeys(["appoints/new-appoint", "appoints/reschedule", "appoints/cancel-appoint"], hang_up)
    path = f"appointments/{post_appointment(aurora, march(12, 9)).json()['id']}"
    assert aurora.api.patch(path, {"starts_at": march(12, 10)}).status_code == 200
    assert feegow.starts == booked() == [march(12, 10)]
    assert aurora.api.post(f"{path}/cancel").status_code == 200
    assert (feegow.starts, booked(), attention(), feegow.after) == ([], [], [], {})


@pytest.mark.parametrize("is_repeated", [True, False])
def test_a_booking_that_landed_as_feegow_went_down_is_recorded_once(aurora, feegow, whatsapp, poll, is_repeated):
    feegow.after["appoints/new-appoint"] = lambda: setattr(feegow, "outage", "reset") or hang_up()
    assert error_of(post_appointment(aurora, march(12, 9))) == (502, "agenda_unavailable")
    assert (booked(), attention()) == ([], ["check_agenda"])
    feegow.outage = None
    if is_repeated:
        assert post_appointment(aurora, march(12, 9)).status_code == 201
    poll()
    assert feegow.starts == booked() == [march(12, 9)]
    assert RemoteWrite.objects.count() == 0
    if is_repeated:
        assert attention() == []
    else:
        assert "Marina Teles" in item_about(Appointment.objects.get(patient=aurora.marina)).detail


def test_a_repeat_that_finds_its_time_taken_stays_in_doubt_until_it_can_look(aurora, feegow):
    feegow.after["appoints/new-appoint"], feegow.broken["appoints/search"] = hang_up, (502, {})
    for _try in range(2):
        assert error_of(post_appointment(aurora, march(12, 9))) == (502, "agenda_unavailable")
    assert (feegow.starts, attention()) == ([march(12, 9)], ["check_agenda"])


def test_a_move_to_a_colleague_that_stops_halfway_asks_staff_to_cancel_the_old_visit(aurora, feegow, whatsapp, poll):
    path, rui = f"appointments/{post_appointment(aurora, march(12, 9)).json()['id']}", Professional.objects.latest("pk")
    feegow.broken["appoints/cancel-appoint"] = (502, {})
    assert aurora.api.patch(path, {"professional": rui.pk, "starts_at": march(12, 10)}).status_code == 502
    poll()
    assert feegow.starts == booked() == [march(12, 9), march(12, 10)]
    detail = open_items().get().detail
    assert ("12 de março" in detail, "Cancele a antiga" in detail) == (True, True)


def test_a_patient_whose_record_there_is_gone_gets_another(aurora, feegow):
    aurora.marina.remote_records.create(remote_id="999")
    feegow.no_such_patient = invalid("paciente_id", why="O campo paciente id selecionado é inválido.")
    assert post_appointment(aurora, march(12, 9)).status_code == 201
    assert feegow.patients[feegow.standing[0]["paciente_id"]]["nome"] == "Marina Teles"


def test_a_series_costs_three_calls_a_week(aurora, feegow):
    set_policy(horizon_days=400)
    feegow.refuses_a_second_visit = False
    feegow.requests.clear()
    weekly = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    with count_queries() as queries:
        aurora.api.post("appointments/series", {**weekly, "starts_at": march(13, 9), "weeks": 20})
    assert (len(feegow.starts), len(feegow.requests)) == (20, 2 + 3 * 20)
    assert len(queries) < 60 * 20
