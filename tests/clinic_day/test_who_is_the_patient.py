from scheduling.models import Appointment, Patient
from tenants.attention import open_items
from tests.clinic_day.people import OTAVIO, agenda, colleague, patient, post_appointment, propose, service, status_of
from tests.clock import march
from tests.fakes.model import call
from tests.helpers import attention, booked
from tests.world import STRANGER


def test_two_children_on_one_phone_get_adjacent_visits_and_keep_their_names(whatsapp, model):
    model.will(propose(12, "15:00", patient_name="Pedro Teles", companions=["Ana Teles"]))
    read_back = whatsapp.say("queria marcar pros meus dois, um atrás do outro se der")
    assert "Pedro Teles\nConsulta com Dra. Helena\n*Quinta-feira, 12 de março, às 15h*" in read_back
    assert "Ana Teles\nConsulta com Dra. Helena\n*Quinta-feira, 12 de março, às 15h30*" in read_back
    assert "estão marcados" in whatsapp.say("sim")
    assert agenda() == [("Pedro", march(12, 15)), ("Ana", march(12, 15, 30))]
    assert sorted(Patient.objects.values_list("name", flat=True)) == ["Ana Teles", "Marina Teles", "Pedro Teles"]


def test_when_only_one_time_is_free_the_parent_is_told_before_booking(aurora, whatsapp, model):
    aurora.book(march(12, 15, 30), patient("Otávio Brandão", OTAVIO), notify=False)
    model.will(propose(12, "15:00", companions=["Ana Teles"]))
    answer = whatsapp.say("nós duas quinta às 15h")
    assert "só cabe uma pessoa" in answer
    assert ". 14h30" in answer
    assert ". 15h\n" not in answer


def test_the_menu_adds_a_second_person_straight_after(whatsapp):
    for text in ("oi", "1", "1"):
        whatsapp.say(text)
    assert "outra pessoa" in whatsapp.choose("Incluir outra pessoa")
    whatsapp.say("ana teles")
    whatsapp.say("sim")
    assert agenda() == [("Marina", march(10, 14)), ("Ana", march(10, 14, 30))]


def test_neither_child_is_booked_if_one_time_is_lost_before_the_yes(aurora, whatsapp, model, clock):
    model.will(propose(12, "15:00", companions=["Ana Teles"]))
    whatsapp.say("nós duas quinta às 15h")
    clock.shift(minutes=11)
    aurora.book(march(12, 15, 30), patient("Otávio Brandão", OTAVIO), notify=False)
    assert "só cabe uma pessoa" in whatsapp.say("sim")
    assert (agenda(), Patient.objects.filter(name="Ana Teles").exists()) == ([("Otávio", march(12, 15, 30))], False)


def test_with_two_visits_that_day_the_patient_is_asked_which_and_the_other_stays(aurora, whatsapp, model):
    for name, hour in (("Pedro Teles", 14), ("Ana Teles", 15)):
        aurora.book(march(12, hour), patient(name), notify=False)
    model.will(call("propose_cancellation"))
    assert "Qual horário" in whatsapp.say("desmarca a de quinta")
    whatsapp.choose("Ana Teles")
    whatsapp.say("sim")
    assert agenda() == [("Pedro", march(12, 14))]


def test_also_book_adds_a_visit_and_actually_i_prefer_moves_it(aurora, whatsapp, model):
    aurora.book(march(12, 9), notify=False)
    model.will(propose(12, "15:00", service_id=service("Dermatologia", aurora.doctor).pk))
    whatsapp.say("e marca dermato tb, às 15h")
    whatsapp.say("sim")
    added = Appointment.objects.latest("pk")
    model.will(call("propose_move", appointment_id=added.pk, date="2026-03-12", time="16:00"))
    whatsapp.say("na vdd prefiro às 4")
    whatsapp.say("sim")
    assert (booked(), Appointment.objects.count()) == ([march(12, 9), march(12, 16)], 2)


def test_someone_who_asks_about_another_person_learns_nothing(aurora, whatsapp, model):
    aurora.book(march(10, 15), notify=False)
    model.will(call("list_my_visits"), "A consulta dela está marcado para hoje às 15h.", call("hand_off"))
    answer = whatsapp.say("minha esposa tem consulta aí hj? que horas?", by=STRANGER)
    assert "15h" not in answer
    assert "Marina" not in str(model.prompts)
    assert attention() == ["handoff"]


def test_with_or_without_the_ninth_digit_the_patient_sees_the_same_visits(aurora, whatsapp):
    aurora.book(march(12, 15), patient("Otávio Brandão", "+5531985550102"), notify=False)
    whatsapp.say("oi", by="553185550102@s.whatsapp.net")
    assert "Otávio Brandão: Consulta" in whatsapp.say("2", by="5531985550102@s.whatsapp.net")


def test_a_changed_number_goes_to_staff_to_verify(aurora, whatsapp):
    assert "equipe" in whatsapp.say("oi, é a Marina, troquei de número", by=STRANGER)
    assert attention() == ["handoff"]


def test_a_visit_booked_by_the_crm_can_be_confirmed_moved_and_cancelled_by_message(aurora, whatsapp, clock):
    appointment = Appointment(pk=post_appointment(aurora, march(12, 15)).json()["id"])
    clock.jump_to(march(11, 15))
    whatsapp.say("confirmo")
    assert status_of(appointment) == "confirmed"
    for text in ("menu", "3", "1", "sim"):
        whatsapp.say(text)
    assert booked() == [march(11, 17, 30)]
    whatsapp.say("cancelar")
    whatsapp.say("sim")
    assert status_of(appointment) == "cancelled"


def test_the_new_owner_of_a_number_gets_an_apology_and_nothing_more(aurora, whatsapp, clock):
    aurora.book(march(12, 15))
    clock.run()
    assert "pessoa errada?" in whatsapp.say("não conheço essa pessoa, esse número é meu agora")
    assert "Desculpe o incômodo" in whatsapp.say("sim")
    assert "95555-0101" in open_items().get(kind="wrong_number").detail
    assert whatsapp.say("2") == ""
    clock.jump_to(march(11, 15))
    clock.jump_to(march(12, 14))
    assert (len(whatsapp.sent), booked()) == (3, [march(12, 15)])


def test_a_second_visit_is_not_offered_while_the_patient_is_at_her_first(aurora, whatsapp, model):
    aurora.book(march(12, 15), notify=False)
    skin = service("Dermatologia", colleague("Dr. Caio"))
    model.will(propose(12, "15:00", service_id=skin.pk))
    answer = whatsapp.say("e marca dermato tb, quinta às 15h")
    assert "coincide com outro atendimento seu" in answer
    assert ". 15h\n" not in answer
    assert ". 15h30" in answer
