import csv
import re
from datetime import date, time
from html import unescape

import pytest
from django.utils import timezone

from channels_app.models import Contact
from privacy.models import AuditEntry
from scheduling.booking.statuses import cancel_appointment, set_status
from scheduling.models import Appointment, Holiday, Location, Source, TimeOff, WorkingHours
from tenants.clinics.records import set_opening_hours
from tenants.models import AttentionItem
from tests.clinic_day.people import OTAVIO, colleague, patient, plan, propose, service
from tests.clock import march
from tests.dashboard.staff import Staff, hire, words
from tests.world import MARINA

WEEK = {"first_day": "2026-03-09", "last_day": "2026-03-15"}


def sheet(response):
    return list(csv.DictReader(response.text[1:].splitlines()))


def links(page):
    return [unescape(link) for link in re.findall(r'href="(\?[^"]*visits=[^"]*)"', page.text)]


def table(owner, by, **days):
    return words(owner.get("reports/", by=by, **{**WEEK, **days})).partition("Value attended")[2]


@pytest.fixture
def week(aurora, clock):
    """Five visits on Wednesday, at R$ 200 for a consultation and R$ 90 for an exam under a plan."""
    aurora.service.update(price=200)
    centro = Location.objects.create(name="Centro")
    exam = service("Exame", duration_minutes=60)
    bruno = colleague("Dr. Bruno", exam, location=centro)
    by_plan = {"professional": bruno, "service": exam, "payer": plan("Unimed", bruno)}
    otavio = patient("Otávio Brandão", OTAVIO)
    by_day = aurora.book(march(11, 9), by=Source.ASSISTANT)
    clock.shift(hours=10)
    by_night = aurora.book(march(11, 10), otavio, by=Source.PHONE)
    dropped = aurora.book(march(11, 11), otavio, by=Source.ASSISTANT)
    refilled = aurora.book(march(11, 14), by=Source.WAITLIST, **by_plan)
    refilled.update(price=90)
    missed = aurora.book(march(11, 16), otavio, **by_plan)
    cancel_appointment(dropped, by=Source.STAFF)
    for visit in (by_day, refilled):
        set_status(visit, "confirmed", by=Source.ASSISTANT)
    clock.shift(hours=24)
    for visit, status in [(by_day, "completed"), (refilled, "completed"), (missed, "no_show")]:
        set_status(visit, status, by=Source.STAFF)
    return by_night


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


def test_the_value_of_bookings_stands_beside_the_models_cost(week, owner):
    page = owner.read("reports/").replace("\xa0", " ")
    assert "Booked by the assistant R$400.00 Visits: 2. Attended so far: R$200.00." in page
    assert "outside desk hours R$200.00 Visits: 1. Attended so far: R$0.00." in page
    assert "Refilled from the waitlist R$90.00 Visits: 1." in page
    assert "The model's cost (US$) 0.00" in page
    assert "No-shows if confirmed 0% 0 of 2" in page
    assert "No-shows if not confirmed 100% 1 of 1" in page

    Holiday.objects.create(day=date(2026, 3, 10), name="Reforma")
    assert "outside desk hours R$400.00" in owner.read("reports/")
    set_status(week, "no_show", by=Source.STAFF)
    assert "Booked by the assistant R$200.00" in owner.read("reports/")
    set_opening_hours([])
    assert "The desk's hours are not set" in owner.read("reports/")


@pytest.mark.parametrize(
    ("by", "rows"),
    [
        ("professional", ["Dr. Bruno 2 1 1 1 0 R$90.00 10%", "2 1 1 0 1 R$200.00 5%"]),
        ("service", ["Exame 2 1 1 1 0 R$90.00", "Consulta 2 1 1 0 1 R$200.00"]),
        ("health_plan", ["Unimed 2 1 1 1 0 R$90.00", "Private 2 1 1 0 1 R$200.00"]),
        ("location", ["Centro 2 1 1 1 0 R$90.00 10%", "No location 2 1 1 0 1 R$200.00 5%"]),
        ("source", ["Assistant 1 1 1 0 1 R$200.00", "Staff 1 0 0 1 0 R$0.00", "Waitlist 1 1 1 0 0 R$90.00"]),
    ],
)
def test_each_number_of_a_breakdown_downloads_that_many_visits(week, owner, by, rows):
    for row in rows:
        assert row in table(owner, by)
    counts = re.findall(r'href="(\?[^"]*)">(\d+)<', owner.get("reports/", by=by, **WEEK).text)
    assert len(counts) >= 8
    for link, count in counts:
        assert len(sheet(owner.get(f"reports/{unescape(link)}"))) == int(count), link


def test_a_figures_visits_are_named_in_a_sheet_and_in_the_audit_trail(week, aurora, owner):
    page = owner.get("reports/")
    sizes = {link.partition("visits=")[2]: len(sheet(owner.get(f"reports/{link}"))) for link in links(page)[:9]}
    assert sizes == {
        **{"by_assistant": 2, "after_hours": 1, "from_waitlist": 1, "all": 5, "occupancy": 4},
        **{"visits": 4, "no_shows": 1, "marked_confirmed": 2, "marked_unconfirmed": 1},
    }
    [visit] = sheet(owner.get("reports/", visits="after_hours"))
    assert (visit["Patient"], visit["Starts"], visit["Price"]) == ("Otávio Brandão", "2026-03-11 10:00", "200.00")
    assert AuditEntry.objects.filter(action="exported", patient=week.patient, who=aurora.owner.username).exists()
    assert owner.get("reports/", visits="everything").status_code == 404
    assert Staff(hire(aurora, "paula").user).get("reports/", visits="all").status_code == 403


def test_occupancy_leaves_out_time_off_and_holidays_and_shares_a_block(aurora, owner):
    aurora.book(march(11, 9))
    assert "Occupancy 2% 0 of 28 hours" in owner.read("reports/", **WEEK)

    Holiday.objects.create(day=date(2026, 3, 13), name="Reforma")
    for start, end in [(march(11, 11), march(11, 16)), (march(11, 15), march(11, 17))]:
        TimeOff.objects.create(professional=aurora.doctor, starts_at=start, ends_at=end)
    WorkingHours.objects.filter(weekday=3, start=time(14)).update(capacity=2)
    aurora.book(march(12, 14))
    assert "Occupancy 15% 2 of 17 hours" in owner.read("reports/", **WEEK)


@pytest.mark.parametrize(
    ("first_day", "last_day", "shown"),
    [
        ("2026-03-11", "2026-03-11", "Bookings 0"),
        ("2026-03-10", "2026-03-10", "Bookings 5"),
        ("2026-01-01", "2026-04-30", "Bookings 5"),
        ("2025-01-01", "2026-12-31", "Bookings 5"),
        ("2020-01-01", "2026-12-31", "Bookings 5"),
        ("2026-03-11", "2026-03-10", "The last day is before the first."),
        ("2026-03-11", "", "Last day: This field is required."),
        ("9999-01-01", "9999-12-31", "Check the year."),
        ("2000-01-01", "2026-12-31", "A report covers up to 10 years."),
    ],
)
def test_a_report_takes_any_days(week, owner, first_day, last_day, shown):
    page = owner.get("reports/", first_day=first_day, last_day=last_day)
    assert shown in words(page)
    if shown == "Bookings 5":
        assert sum(total for _days, total, _parts in page.context["chart"]["bars"]) == 5


def test_a_handoff_in_try_it_does_not_set_the_staffs_answer_time(owner, clock):
    owner.press("try-it/", text="quero falar com atendente")
    clock.run()
    clock.shift(minutes=7)
    assert AttentionItem.objects.filter(kind="handoff").update(resolved_at=timezone.now()) == 1
    assert "A person answers a handoff in –" in owner.read("reports/")


@pytest.mark.parametrize("way", ["ignored", "rejected"])
def test_a_blocked_contacts_message_counts_as_neither_handled_nor_not(whatsapp, owner, way):
    whatsapp.say("oi", by=OTAVIO)
    if way == "ignored":
        whatsapp.set_hook(ignore=[MARINA])
    else:
        Contact.objects.filter(phone=f"+{MARINA[:13]}").update(access="rejected")
    assert not whatsapp.say("oi")
    assert "Conversations handled with no person 100% 1 of 1" in owner.read("reports/")
