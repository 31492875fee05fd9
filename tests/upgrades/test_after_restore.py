"""A restored install does not repeat what the old one may have done."""

from datetime import timedelta
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from channels_app.models import Instance
from operations.backups.set_aside import SAFE_TO_REPEAT, SET_ASIDE, set_aside_all
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Notice, Patient, Source, WaitlistEntry
from scheduling.notices import follow_ups
from scheduling.patients.records import save_patient
from scheduling.waitlist.entries import join_waitlist
from tenants.attention import open_items
from tenants.models import Clinic, Delivery, Role, User, Webhook
from tests.clock import march, outside_any_scope
from tests.dashboard.staff import Staff, hire, words
from tests.fakes.codechat import upsert
from tests.helpers import attention, booked
from tests.upgrades.released import OTAVIO, RITA
from tests.world import MARINA, STRANGER, Browser, set_policy

RELEASE = "release-notices/"


def left_for_staff():
    items = open_items().filter(kind="restored")
    return "\n".join(f"{item.about}: {line}" for item in items for line in item.detail.split(" · "))


@pytest.fixture
def restore(aurora):
    """What a restore ends with, for the tests' own clinics."""

    def restore():
        outside_any_scope(set_aside_all)
        aurora.clinic.refresh_from_db()

    return restore


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)


def test_every_kind_of_due_row_has_been_thought_of():
    assert {model for model in apps.get_models() if hasattr(model, "due_at")} == {*SET_ASIDE, *SAFE_TO_REPEAT}


def test_what_was_queued_or_fell_due_goes_to_staff_and_later_notices_wait_for_them(
    released, blank_database, outside, gateway, clock
):
    clock.traveller.move_to(march(10, 13))
    call_command("restore", released.backup, stdout=(output := StringIO()))
    assert "Reminders and other notices are on hold" in output.getvalue()
    crm, _calendar = outside()
    clock.beat()
    clock.beat()
    assert gateway.sent == []
    assert crm.bodies == []
    assert Appointment.objects.get(patient__name="Davi Luz").status == "awaiting_deposit"
    assert open_items().get(kind="handoff").urgent
    for line in [
        "+55 11 95555-0101: Envio não confirmado: Seu resultado está pronto.",
        "+55 11 95555-0101: Uma ligação perdida pode ter ficado sem resposta.",
        "+55 11 95555-0200: Pode ter ficado sem resposta: oi",
        "+55 11 95555-0205: Envio não confirmado: ",
        "+55 11 95555-0206: Um arquivo ainda não tinha sido lido.",
        ": A ligação estava em andamento",
        "Rita Melo, 12/03/2026 15:00: Envio não confirmado: Confirmação",
        "Rita Melo, 12/03/2026 15:00: Gerente pode não ter recebido o aviso.",
        "Davi Luz, 13/03/2026 15:00: O prazo do sinal passou.",
        "Dra. Helena: Horário que deixou de ser oferecido à lista de espera: quinta-feira, 12 de março, às 11h",
        "https://crm.invalid: Eventos que podem não ter sido entregues: 8.",
    ]:
        assert line in left_for_staff()

    number = Instance.objects.get(name="clinica-aurora")
    Browser().post(number.webhook_url, upsert(number.name, OTAVIO, "oi"), "application/json", HTTP_HOST="127.0.0.1")
    clock.run()
    clock.jump_to(march(11, 15, 1))
    assert [sent.to for sent in gateway.sent] == [OTAVIO]

    operator = Staff(User.objects.get(username="admin"))
    operator.press(RELEASE)
    clock.beat()
    assert [sent.to for sent in gateway.sent] == [OTAVIO, RITA]
    assert "Lembrete" in gateway.texts(RITA)[0]

    set_aside = set(Delivery.objects.filter(status="failed").values_list("event_id", flat=True))
    operator.press(f"tenants/webhook/{Webhook.objects.get().pk}/replay/")
    clock.run()
    assert len(set_aside & {body["id"] for body in crm.bodies}) == 8


def test_what_the_old_install_heard_is_kept_for_staff_and_an_opt_out_in_it_counts(
    aurora, whatsapp, clock, restore, owner, crm
):
    aurora.book(march(12, 15), notify=False)
    whatsapp.say("oi")
    clock.shift(minutes=5)
    for by, text in [(MARINA, "parar"), (STRANGER, "quero me matar")]:
        whatsapp.gateway.history.append(whatsapp.body(text, by=by)["data"])
    clock.shift(minutes=5)
    restore()
    whatsapp.gateway.sent.clear()
    crm.requests.clear()
    for _check in range(2):
        clock.shift(minutes=2)
        clock.beat()
    assert whatsapp.chat().messages.latest("pk").text == "parar"
    assert attention() == ["crisis", "restored", "restored"]
    assert left_for_staff().count("parar") == 1
    assert crm.events("message.received") == []

    owner.press(RELEASE)
    clock.jump_to(march(11, 15, 1))
    assert whatsapp.sent == []

    whatsapp.gateway.history.append(whatsapp.body("oi")["data"])
    clock.shift(minutes=2)
    clock.beat()
    assert len(whatsapp.heard_by(MARINA)) == 1


def test_a_restored_handoff_waits_for_staff(whatsapp, clock, restore):
    whatsapp.say("atendente")
    restore()
    clock.jump_to(march(10, 11))
    assert len(whatsapp.heard_by(MARINA)) == 1
    whatsapp.staff_write("Pois não?")
    clock.jump_to(march(12, 11))
    assert whatsapp.say("oi") == ""


def test_a_yes_is_not_taken_for_a_read_back_from_before_the_restore(whatsapp, restore):
    for text in ("oi", "1", "3"):
        whatsapp.say(text)
    restore()
    whatsapp.say("sim")
    assert booked() == []
    whatsapp.say("sim")
    assert len(booked()) == 1


def test_of_the_notices_that_waited_only_those_that_still_hold_are_sent(aurora, whatsapp, clock, restore, owner):
    restore()
    aurora.book(march(12, 15))
    cancel_appointment(aurora.book(march(11, 9)), by=Source.STAFF, notice=Notice.CANCELLED)
    clock.jump_to(march(12, 14, 10))
    assert whatsapp.sent == []

    assert "going out again" in words(owner.press(RELEASE))
    assert "already been released" in words(owner.press(RELEASE))
    clock.beat()
    assert len(whatsapp.sent) == 1
    assert "às 15h" in whatsapp.sent[0]
    assert left_for_staff().startswith("Marina Teles, 11/03/2026 09:00: Ficou em espera até ser tarde")


def test_no_time_is_lost_over_a_deposit_that_the_patient_was_not_asked_for(aurora, whatsapp, clock, restore, owner):
    aurora.service.update(price=250, deposit=50)
    restore()
    lapsed = aurora.book(march(12, 15))
    clock.jump_to(march(10, 11))
    asked = aurora.book(march(13, 15))
    clock.jump_to(march(10, 12, 55))
    assert [item.subject for item in open_items()] == [lapsed]

    owner.press(RELEASE)
    clock.jump_to(march(10, 13, 5))
    assert len(whatsapp.sent) == 1
    assert "às 14h55" in whatsapp.sent[0]
    assert booked() == [lapsed.starts_at, asked.starts_at]


def test_offers_and_follow_ups_wait_and_a_missed_caller_goes_to_staff(aurora, whatsapp, clock, restore, owner):
    set_policy(follows_up=True)
    rita, caller = (save_patient(Patient(name="Rita"), phone=f"+551195555020{digit}") for digit in (1, 2))
    restore()
    join_waitlist(WaitlistEntry(patient=rita, service=aurora.service))
    cancel_appointment(aurora.book(march(12, 15), notify=False), by=Source.STAFF)
    follow_ups.arm(aurora.marina.contact, "Marina", {"goal": "book"})
    follow_ups.text_back(caller.contact, {"goal": "book"})
    clock.jump_to(timezone.now() + timedelta(hours=1))
    assert whatsapp.sent == []
    assert attention() == ["missed_call"]

    owner.press(RELEASE)
    clock.beat()
    assert sorted(sent.to for sent in whatsapp.gateway.sent) == [MARINA, RITA]


def test_the_owner_is_not_told_again_of_an_outage(whatsapp, clock, restore):
    whatsapp.instance.update(state="closed", down_since=clock.now, alert_at=clock.now)
    restore()
    assert Instance.objects.get().alert_at is None
    assert attention() == ["disconnected"]


def test_everyone_sees_the_hold_and_those_who_run_the_agenda_release_their_own_clinic(aurora, rival, restore):
    restore()
    for role in (Role.PROFESSIONAL, Role.READ_ONLY):
        member = hire(aurora, role.value)
        member.update(role=role, professional=aurora.doctor.pk)
        page = Staff(member.user).read("scheduling/patient/")
        assert "Reminders and notices are on hold" in page
        assert "I have checked the agenda" not in page
        assert Staff(member.user).press(RELEASE).status_code == 403

    receptionist = Staff(hire(aurora, "recepcao").user)
    assert "I have checked the agenda" in receptionist.read()
    assert "on hold" not in words(receptionist.press(RELEASE))
    assert list(Clinic.objects.exclude(notices_held_since=None)) == [rival.clinic]
