import csv
from datetime import UTC, datetime
from decimal import Decimal

from django.utils import timezone

from agents import tasks
from agents.models import Assistant, ModelUsage, MonthlyUsage, PhoneCall
from channels_app.conversations.chats import add_message
from channels_app.models import Message, Origin, Status
from privacy.models import Retention
from privacy.tasks import delete_expired
from scheduling.models import Source
from tenants.models import Clinic
from tests.clock import march
from tests.dashboard.staff import Staff, words
from tests.helpers import message_of, race

# São Paulo is three hours behind.
END_OF_MARCH = datetime(2026, 4, 1, 2, 59, tzinfo=UTC)


def usage(billing, example, month="2026-03"):
    return billing.get("operator/usage", month=month, clinic=example.clinic.pk).json()["results"][0]


def counted_at(clock, moment):
    clock.traveller.move_to(moment)
    tasks.count_usage()


def spend(cost, **fields):
    ModelUsage.objects.create(input_tokens=90, cached_tokens=0, output_tokens=10, duration_ms=1, cost=cost, **fields)


def test_each_figure_is_the_same_before_and_after_it_is_stored(billing, aurora, rival, whatsapp, operator, clock):
    whatsapp.say("bom dia")
    whatsapp.say("qual o endereço?")
    chat = whatsapp.chat()
    add_message(chat, provider_id="old", origin=Origin.HISTORY, status=Status.RECEIVED, written_at=timezone.now())
    operator.press("try-it/", text="oi")
    clock.run()
    assert Message.objects.filter(chat__contact__is_test=True).exists()
    aurora.book(march(12, 15))
    aurora.book(march(12, 16), by=Source.IMPORT)
    PhoneCall.objects.create(instance=chat.instance, chat=chat, vapi_id="1", seconds=90)
    spend(Decimal("0.25"))
    spend(None)
    spend(Decimal(2), on_own_key=True)
    expected = {
        **{"conversations": 1, "messages_received": 2, "messages_sent": len(whatsapp.sent), "visits": 1},
        **{"call_minutes": "1.50", "tokens": 200, "cost": "0.250000", "unpriced_tokens": 100},
        **{"own_key_tokens": 100, "own_key_cost": "2.000000", "closed": False},
    }
    live = usage(billing, aurora)
    assert {name: live[name] for name in expected} == expected
    for day in (20, 21):
        counted_at(clock, march(day, 9))
    assert usage(billing, aurora) == live
    assert usage(billing, rival)["messages_received"] == 0


def test_a_request_records_whose_key_paid_for_it(billing, aurora, whatsapp, model, settings):
    model.will("Pois não?", "Pois não?")
    whatsapp.say("queria saber de uma coisa")
    assert usage(billing, aurora)["own_key_tokens"] == 0
    Assistant.objects.update_or_create(
        defaults={"base_url": settings.OPENAI_BASE_URL, "api_key": settings.OPENAI_API_KEY}
    )
    whatsapp.say("e de outra coisa")
    assert usage(billing, aurora)["own_key_tokens"] > 0
    assert usage(billing, aurora)["tokens"] > 0


def test_nothing_that_is_deleted_changes_a_total(billing, aurora, whatsapp, operator, clock):
    whatsapp.write("bom dia")
    Message.objects.update(awaits_turn=False)
    Retention.objects.create(message_days=7)
    clock.traveller.move_to(march(25, 9))
    delete_expired(aurora.clinic.pk)
    assert not Message.objects.exists()
    whatsapp.write("voltei")
    operator = Staff(operator.user)
    operator.switch_to(aurora.clinic)
    operator.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    assert not Message.objects.exists()
    spend(Decimal(1))
    operator.press("privacy/retention/delete-clinic/", clinic_name="Clínica Aurora")
    counted_at(clock, datetime(2026, 4, 2, tzinfo=UTC))
    expected = {"name": "Clínica Aurora", "clinic_deleted": True, "closed": True, "cost": "1.000000"}
    expected |= {"conversations": 1, "messages_received": 2}
    assert {name: usage(billing, aurora)[name] for name in expected} == expected
    assert billing.get("operator/usage", month="2026-04", clinic=aurora.clinic.pk).json()["results"] == []


def test_a_month_follows_the_clinics_zone_and_stays_as_it_closed(billing, aurora, clock):
    clock.traveller.move_to(END_OF_MARCH)
    spend(Decimal(1))
    counted_at(clock, datetime(2026, 4, 1, 4, 5, tzinfo=UTC))
    closed = usage(billing, aurora)
    assert closed["cost"] == "1.000000"
    assert closed["closed"]
    Clinic.objects.filter(pk=aurora.clinic.pk).update(name="Outra", timezone="Pacific/Honolulu")
    spend(Decimal(2))
    counted_at(clock, datetime(2026, 4, 2, tzinfo=UTC))
    assert usage(billing, aurora) == closed
    assert usage(billing, aurora, "2026-04")["cost"] == "2.000000"


def test_a_backlog_is_never_handed_out_as_whole(billing, aurora, operator, clock, monkeypatch):
    monkeypatch.setattr("agents.reselling.usage.BATCH", 2)
    for _ in range(5):
        spend(Decimal(1))
    assert billing.get("operator/usage", month="2026-03").status_code == 503
    assert "still being counted" in operator.read("tenants/clinic/usage/", csv=1)
    counted_at(clock, march(20, 9))
    assert usage(billing, aurora)["cost"] == "5.000000"


def test_two_counts_at_once_count_each_row_once(billing, aurora, clock):
    spend(Decimal(1))
    clock.traveller.move_to(march(20, 9))
    race(tasks.count_usage, tasks.count_usage, tasks.count_usage)
    assert usage(billing, aurora)["cost"] == "1.000000"


def test_the_page_and_the_spreadsheet_list_every_clinic(aurora, operator):
    spend(Decimal("1234.5"))
    assert "1,234.50" in operator.read("tenants/clinic/usage/")
    sheet = operator.get("tenants/clinic/usage/", month="2026-03", csv=1).content.decode("utf-8-sig")
    costs = {row["Clinic"]: Decimal(row["Cost on your model (US$)"]) for row in csv.DictReader(sheet.splitlines())}
    assert costs == {"Clínica Aurora": Decimal("1234.5"), "Clínica Boreal": 0}
    assert not MonthlyUsage.objects.exists()


def test_a_wrong_month_is_explained(billing, operator):
    assert message_of(billing.get("operator/usage", month="2026-13")) == "month: Write the month as in 2026-03."
    assert "Write the month as in" in words(operator.get("tenants/clinic/usage/", month="março"))
