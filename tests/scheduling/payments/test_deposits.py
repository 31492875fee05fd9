from decimal import Decimal

import pytest

from scheduling.models import Appointment, Holiday
from tests.clinic_day.people import free, plan, post_appointment, status_of
from tests.clock import march
from tests.dashboard.staff import Staff, errors
from tests.helpers import attention, message_of
from tests.world import set_policy


@pytest.fixture(autouse=True)
def _asks_for_a_deposit(aurora):
    set_policy(pix_key="financeiro@aurora.example", pix_city="São Paulo", payment_link="https://pay.example/aurora")
    aurora.service.update(price=Decimal(250), deposit=Decimal("50.5"))


@pytest.fixture
def held(whatsapp):
    for text in ("oi", "1", "3"):
        whatsapp.say(text)
    assert "sinal de R$\xa050,50" in whatsapp.sent[-1]
    whatsapp.say("sim")
    return Appointment.objects.get()


def test_the_time_is_held_and_the_patient_gets_the_link_and_a_pix_code_for_the_amount(aurora, held, whatsapp):
    request, code = whatsapp.sent[-2:]
    assert "pague o sinal de R$\xa050,50 até terça-feira, 10 de março, às 12h03" in request
    assert "https://pay.example/aurora" in request
    assert "está marcado" not in request
    assert code.startswith("00020126470014br.gov.bcb.pix0125financeiro@aurora.example520400005303986540550.505802BR")
    assert "5914Clinica Aurora6009Sao Paulo" in code
    assert held.status == "awaiting_deposit"
    assert "09:00" not in free(aurora, 11)


@pytest.mark.parametrize("by", ["staff", "api"])
def test_once_it_is_marked_paid_the_patient_is_told_and_reminded(aurora, held, whatsapp, clock, crm, by):
    for _repeat in range(2):
        if by == "api":
            assert aurora.api.post(f"appointments/{held.pk}/deposit-paid").json()["status"] == "booked"
        else:
            Staff(aurora.owner).press(f"scheduling/appointment/{held.pk}/deposit-paid/")
    before = len(whatsapp.sent)
    clock.jump_to(march(10, 13))
    clock.jump_to(march(11, 8))
    assert [text.split(":")[0][:30] for text in whatsapp.sent[before:]] == [
        "Olá, Marina! Seu horário na Cl",
        "Marina, seu horário na Clínica",
    ]
    assert (status_of(held), len(crm.events("appointment.deposit_paid"))) == ("booked", 1)


def test_an_unpaid_hold_is_released_and_the_patient_told(aurora, held, whatsapp, clock):
    clock.jump_to(march(10, 12, 2))
    assert status_of(held) == "awaiting_deposit"
    clock.jump_to(march(10, 12, 4))
    assert status_of(held) == "cancelled"
    assert "09:00" in free(aurora, 11)
    assert "O sinal não chegou" in whatsapp.sent[-1]
    assert "Book it again" in message_of(aurora.api.post(f"appointments/{held.pk}/deposit-paid"))


def test_a_hold_is_not_released_while_a_receipt_waits_for_staff(held, whatsapp, clock):
    whatsapp.say("", messageType="imageMessage", content={"mediaKey": "a2V5"})
    clock.jump_to(march(10, 13))
    assert status_of(held) == "awaiting_deposit"
    assert "check_deposit" in attention()


def test_no_hold_lapses_while_the_desk_is_closed(aurora, whatsapp, clock):
    clock.jump_to(march(13, 17, 30))
    appointment = Appointment(pk=post_appointment(aurora, march(20, 9)).json()["id"])
    clock.run()
    assert "até segunda-feira, 16 de março, às 9h30" in whatsapp.sent[0]
    assert whatsapp.sent[1][:6] == "000201"
    clock.jump_to(march(16, 9))
    assert status_of(appointment) == "awaiting_deposit"


def test_a_holiday_does_not_count_as_time_to_pay(aurora, whatsapp, clock):
    Holiday.objects.create(name="Emenda", day=march(16, 9).date())
    clock.jump_to(march(13, 17, 30))
    post_appointment(aurora, march(20, 9))
    clock.run()
    assert "até terça-feira, 17 de março, às 9h30" in whatsapp.sent[0]


def test_no_deposit_is_asked_of_a_plan_patient_or_of_one_who_has_paid(aurora):
    covered = post_appointment(aurora, march(12, 9), health_plan=plan("Unimed", aurora.doctor).pk).json()
    paid = post_appointment(aurora, march(12, 10), deposit_paid=True).json()
    assert [(appointment["status"], appointment["deposit"]) for appointment in (covered, paid)] == [
        ("booked", None),
        ("booked", "50.50"),
    ]


def test_a_deposit_needs_a_way_to_pay(aurora, rival):
    assert "payment link or a Pix key" in message_of(rival.api.patch(f"services/{rival.service.pk}", {"deposit": "10"}))
    assert set(errors(Staff(aurora.owner).submit("scheduling/policy/", pix_key="", payment_link=""))) == {
        "payment_link"
    }


def test_cancelling_the_unpaid_first_week_leaves_the_series_owing_its_deposit(aurora, whatsapp, clock):
    appointment = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    aurora.api.post("appointments/series", {**appointment, "starts_at": march(12, 15), "weeks": 3})
    weeks = Appointment.objects.order_by("starts_at").values_list("status", flat=True)
    aurora.api.post(f"appointments/{Appointment.objects.earliest('starts_at').pk}/cancel")
    assert list(weeks.all()) == ["cancelled", "awaiting_deposit", "booked"]
    clock.run()
    clock.jump_to(march(10, 13))
    assert list(weeks.all()) == ["cancelled"] * 3
