from decimal import Decimal

import pytest

from scheduling.models import Appointment, Source
from tenants.models import AttentionItem
from tests.clinic_day.people import OTAVIO, patient, propose
from tests.clock import march
from tests.dashboard.staff import errors

ASSISTANT = "agents/assistant/"


@pytest.fixture
def priced(settings, model):
    """A request costs 176 new tokens, 1,024 cached and 30 written: US$ 0.4584."""
    settings.OPENAI_PRICES = [Decimal(1000), Decimal(100), Decimal(6000)]
    return model


def test_the_report_counts_what_the_desk_did(aurora, whatsapp, priced, owner, clock):
    priced.will(propose(10, "15:00"))
    whatsapp.say("hoje às 15h")
    whatsapp.say("sim")
    missed = aurora.book(march(10, 16), patient("Otávio Brandão", OTAVIO))
    whatsapp.say("quero falar com atendente", by=OTAVIO)
    clock.shift(hours=7)
    Appointment.objects.update(status="completed")
    missed.update(status="no_show")

    page = owner.read("reports/")
    assert "Bookings 2" in page
    assert "Conversations handled with no person 50% 1 of 2" in page
    assert "No-shows 50% 1 of 2" in page
    assert "Tokens per booking in a chat 1230" in page
    assert "(US$) 0.4584" in page
    assert Appointment.objects.filter(source=Source.ASSISTANT).count() == 1


def test_try_it_counts_for_nothing_and_its_visits_can_be_cleared(aurora, owner, clock):
    real = aurora.book(march(12, 9))
    for text in ["oi", "1", "1", "Joana Prado", "1"]:
        owner.press("try-it/", text=text)
        clock.run()
    assert Appointment.objects.count() == 2
    assert "Bookings 1" in owner.read("reports/")
    assert "Test visits removed: 1." in owner.press("try-it/clear/").text
    assert Appointment.objects.get() == real


def test_the_export_holds_no_cell_that_a_spreadsheet_would_run(aurora, owner, clock):
    aurora.doctor.update(name='=HYPERLINK("x")')
    aurora.book(march(10, 11))
    clock.shift(hours=2)
    assert '''"'=HYPERLINK(""x"")","1"''' in owner.get("reports/", csv="").text


def test_a_budget_warns_and_then_the_reader_answers_until_the_month_ends(whatsapp, priced, owner, clock):
    owner.save(ASSISTANT, monthly_budget="0.55")
    priced.will("Pois não.", "Claro.", "De volta.")
    assert "Pois não." in whatsapp.say("uma dúvida")
    assert "Most of this month's budget" in owner.read()
    assert "Claro." in whatsapp.say("outra dúvida")
    assert "The budget is spent" in owner.read()
    assert "1. Marcar um horário" in whatsapp.say("mais uma dúvida")

    clock.shift(days=22)
    assert "De volta." in whatsapp.say("uma dúvida")
    assert not AttentionItem.objects.filter(kind="budget_spent", resolved_at=None).exists()


def test_raising_a_spent_budget_brings_the_model_back(whatsapp, priced, owner):
    owner.save(ASSISTANT, monthly_budget="0.10")
    priced.will("Pois não.", "Claro.")
    whatsapp.say("uma dúvida")
    owner.save(ASSISTANT, monthly_budget="50")
    assert "Claro." in whatsapp.say("outra dúvida")
    assert "budget" not in owner.read()


def test_a_budget_with_no_prices_is_refused(owner, model):
    assert "prices" in errors(owner.submit(ASSISTANT, monthly_budget="10"))["monthly_budget"]


def test_the_assistants_page_previews_the_prompt_with_its_tone_and_rules(owner):
    warm = owner.read(ASSISTANT).partition("See what the model is told")[2]
    owner.save(ASSISTANT, tone="formal", instructions="Nunca ofereça sábados.")
    formal = owner.read(ASSISTANT).partition("See what the model is told")[2]
    assert "Nunca ofereça sábados." in formal
    assert "formal" in formal.lower()
    assert "formal" not in warm.lower()
