"""Stored daily totals give what counting row by row gives, whatever has changed since."""

import random
from collections import Counter
from datetime import date, time
from decimal import Decimal
from functools import partial
from itertools import pairwise
from statistics import median_high

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agents.models import AgentCall, ModelUsage
from channels_app.contacts.merging import merge_contacts
from channels_app.models import Chat, Contact, Message
from dashboard import tasks
from dashboard.reports import conversations
from dashboard.reports.bookings import CHANNELS, CREDITS
from dashboard.reports.period import Period
from dashboard.reports.report import Report
from dashboard.reports.visits import SELECTIONS, dimensions
from dashboard.totals import triggers, wanted
from privacy.erasure.identity import Identity
from privacy.erasure.people import erase
from privacy.models import Retention
from privacy.retention import delete_clinic, delete_expired
from scheduling.broadcasts import credit
from scheduling.broadcasts.results import FIGURES, results_of
from scheduling.models import Appointment, Broadcast, Holiday, ImportedVisit, Location, Patient, Recipient, Source
from scheduling.patients.duplicates import merge_patients
from tenants.clinics.days import Days
from tenants.clinics.hours import DAY, MINUTE
from tenants.clinics.records import set_opening_hours
from tenants.models import Change, DayTotal, OpeningHours
from tenants.models.totals import Topic
from tenants.scope import all_clinics, clinic_scope, current_clinic
from tenants.totals import storing, tally
from tests.clinic_day.people import colleague, patient, plan, service
from tests.clock import march, outside_any_scope

# The clock starts on the day after these.
FIRST_DAY, LAST_DAY = date(2026, 3, 7), date(2026, 3, 9)
PERIOD = Period(FIRST_DAY, LAST_DAY)
SENT_LATE = {"status": "sent", "sent_at": march(10, 9), "due_at": None}
QUEUED_AGAIN = {"status": "queued", "sent_at": None, "due_at": march(30, 9)}


class Past:
    """Three days of a clinic, at random, and the ways in which they can change afterwards."""

    def __init__(self, aurora, number, seed):
        self.chance, self.pick = (chance := random.Random(seed)), chance.choice
        self.choices = {
            "professional": [aurora.doctor, colleague("Dr. Bruno", aurora.service)],
            "service": [aurora.service, service("Exame")],
            "health_plan": [None, plan("Unimed")],
            "location": [None, Location.objects.create(name="Centro")],
            "source": [*Source.values, Source.ASSISTANT, Source.IMPORT],
            "status": [*Appointment.Status.values, "completed"],
            "price": [None, Decimal(0), Decimal("19.99"), Decimal("250.10")],
            "confirmed_at": [None, march(1, 9)],
        }
        self.broadcast = Broadcast.objects.create(instance=number, text="Olá", state="finished")
        for letter in "ABCDEFGHIJKLMN":
            person = patient(f"Pessoa {letter}", f"55119666600{ord(letter)}")
            chat = Chat.objects.create(instance=number, contact=person.contact)
            sent = self.message(chat, "automatic", self.pick(["sent", "queued", "delivered", "read", "read", "failed"]))
            went = {"outcome": "queued", "contact": person.contact, "message": sent, "queued_at": sent.created_at}
            Recipient.objects.create(broadcast=self.broadcast, patient=person, **went)
            for origin in chance.sample(["contact", "contact", "contact", "agent", "agent", "human"], 3):
                self.message(chat, origin, self.pick(["queued", "sent", "read", "read"]))
            for asked, reply in pairwise(chat.messages.order_by("created_at")):
                call = AgentCall.objects.create(instance=number, chat=chat, message=asked, reply=reply)
                call.update(created_at=reply.created_at)
            used = dict.fromkeys(["input_tokens", "cached_tokens", "output_tokens", "duration_ms"], ord(letter))
            cost = self.pick([None, Decimal("0.000123"), Decimal("0.3")])
            ModelUsage.objects.create(chat=chat, cost=cost, **used).update(created_at=self.moment())
        for _visit in range(40):
            self.visit().update(created_at=self.moment())

    def moment(self):
        return PERIOD.span[0] + 30 * MINUTE * self.chance.randrange(48 * len(PERIOD.days))

    def some(self, count, model, **only):
        rows = list(model.objects.filter(**only).distinct().order_by("pk"))
        return self.chance.sample(rows, min(count, len(rows)))

    def message(self, chat, origin, status):
        at, row = self.moment(), {"chat": chat, "instance": chat.instance, "origin": origin, "status": status}
        message = Message.objects.create(**row, provider_id=self.chance.random(), written_at=at)
        message.update(created_at=at, **{"due_at" if status == "queued" else "sent_at": at})
        return message

    def visit(self, **given):
        values = {name: self.pick(options) for name, options in self.choices.items()} | given
        start, (person,) = self.moment(), self.some(1, Patient)
        visit = Appointment.objects.create(**values, patient=person, starts_at=start, ends_at=start + 20 * MINUTE)
        if visit.source == Source.IMPORT:
            as_filed = {"professional": visit.professional, "starts_at": start, "status": "completed"}
            ImportedVisit.objects.create(appointment=visit, **as_filed)
        return visit

    def change(self, count, model, **values):
        """Past the models' own code, as a script or a later feature might."""
        model.objects.filter(pk__in=[row.pk for row in self.some(count, model)]).update(**values)

    def delete(self, count, model):
        for row in self.some(count, model):
            row.delete()

    def merge_two_patients(self):
        first, second = self.some(2, Patient, appointments__source=Source.ASSISTANT, contact__is_test=False)
        merge_patients(first, into=second)

    @transaction.atomic
    def merge_two_contacts(self):
        first, second = self.some(2, Contact, chats__isnull=False)
        merge_contacts(first, into=second)

    def erase(self):
        (person,) = self.some(1, Patient, contact__chats__isnull=False)
        erase(Identity.of(person), {})

    def expire(self):
        Retention.objects.update_or_create(defaults={"message_days": 2})
        delete_expired()

    def changes(self):
        at, monday = self.moment(), OpeningHours(weekday=0, start=time(1), end=time(23))
        edits = {name: {name: self.pick(options)} for name, options in self.choices.items()}
        return {
            **{name: partial(self.change, 6, Appointment, **values) for name, values in edits.items()},
            "a move": partial(self.change, 4, Appointment, starts_at=at, ends_at=at + 50 * MINUTE),
            "deleted visits": partial(self.delete, 3, Appointment),
            "deleted messages": partial(self.delete, 5, Message),
            "deleted requests": partial(self.delete, 2, ModelUsage),
            "deleted calls": partial(self.delete, 5, AgentCall),
            "deleted recipients": partial(self.delete, 2, Recipient),
            "an import": partial(self.visit, source=Source.IMPORT, status="no_show"),
            "a newer file": lambda: ImportedVisit.objects.update(status="no_show"),
            "testers": partial(self.change, 2, Contact, is_test=True),
            "removed phones": partial(self.change, 3, Patient, contact=None),
            "blocked contacts": partial(self.change, 2, Contact, access="rejected"),
            "late receipts": lambda: Message.objects.filter(status__in=["sent", "failed"]).update(status="read"),
            "late sends": partial(Message.objects.filter(status="queued").update, **SENT_LATE),
            "refused replies": partial(Message.objects.filter(origin="agent", status="sent").update, **QUEUED_AGAIN),
            "merged patients": self.merge_two_patients,
            "merged contacts": self.merge_two_contacts,
            "an erasure": self.erase,
            "desk hours": partial(set_opening_hours, [monday]),
            "a holiday": lambda: Holiday.objects.create(day=LAST_DAY, name="Reforma"),
            "a time zone": partial(move_to, "Asia/Kolkata"),
        }


def move_to(zone):
    current_clinic().timezone = zone
    current_clinic().save()
    vars(current_clinic()).pop("zone", None)
    timezone.activate(zone)


@pytest.fixture
def past(aurora, whatsapp, monkeypatch):
    monkeypatch.setattr(wanted, "MANY_VISITS", 10)
    monkeypatch.setattr(credit, "MANY_RECIPIENTS", 1)
    return Past(aurora, whatsapp.instance, seed=1)


def count_totals():
    outside_any_scope(partial(tasks.count_totals, current_clinic().pk))


def shown(broadcast):
    period = Period(FIRST_DAY, LAST_DAY)
    report, results = Report(period, "source"), results_of(broadcast)
    return {
        **{name: tuple(report.bookings.worth(name)) for name in CREDITS},
        "by day": +Counter({(day, by): report.bookings.count(by, [day]) for day in period.days for by in CHANNELS}),
        **{by: _of_the_table(Report(period, by).outcomes.rows) for by in dimensions()},
        "minutes": report.occupancy.total[0],
        "conversations": conversations.handled(period),
        "wait": conversations.assistants_reply_time(period),
        "model": (report.model.tokens, report.model.cost),
        "list": {name: getattr(results, name) for name in FIGURES},
        "people": {name: set(results.people(name).values_list("pk")) for name in FIGURES},
    }


def _of_the_table(rows):
    return +Counter({(key, name): row[name] for key, row in rows.items() for name in [*SELECTIONS, "value"]})


def row_by_row(broadcast):
    """From the visits that each figure's spreadsheet lists, and from each message, request and recipient."""
    period = Period(FIRST_DAY, LAST_DAY)
    report, visits = Report(period, "source"), Appointment.objects.in_bulk()
    behind = {name: [visits[pk] for pk in report.ids_behind(name, {})] for name in [*CREDITS, *SELECTIONS, "all"]}
    people = _people(broadcast)
    used = ModelUsage.objects.filter(period.holds("created_at")).exclude(chat__contact__is_test=True)
    costs = [each.cost for each in used if each.cost]
    lengths = [(visit.ends_at - visit.starts_at) // MINUTE for visit in report.occupancy.visits]
    tables = {by: Counter() for by in dimensions()}
    for by, table in tables.items():
        table.update((visit.serializable_value(by), name) for name in SELECTIONS for visit in behind[name])
        for visit in behind["attended"]:
            table[visit.serializable_value(by), "value"] += visit.price or 0
    return {
        **{name: _worth(behind[name]) for name in CREDITS},
        "by day": Counter((timezone.localdate(visit.created_at), visit.source) for visit in behind["all"]),
        **{by: +table for by, table in tables.items()},
        "minutes": sum(lengths) if report.occupancy.total[1] else 0,
        "conversations": _handled(period),
        "wait": _wait(period),
        "model": (sum(each.input_tokens + each.output_tokens for each in used), sum(costs) if costs else None),
        "list": {name: len(people[name]) for name in FIGURES},
        "people": people,
    }


def _worth(visits):
    attended = [visit for visit in visits if visit.status in ("arrived", "completed")]
    values = (sum(visit.price or 0 for visit in each) for each in (visits, attended))
    return len(visits), sum(visit.price is None for visit in visits), *values


def _handled(period):
    messages = Message.objects.filter(period.holds("created_at"), chat__contact__is_test=False)
    said = set(messages.exclude(chat__contact__access="rejected").values_list("chat", "origin", "sent_at"))
    wrote, by_staff = ({chat for chat, origin, _at in said if origin == by} for by in ("contact", "human"))
    answered = {chat for chat, origin, sent_at in said if origin == "agent" and sent_at}
    return len(wrote & answered - by_staff), len(wrote & by_staff)


def _wait(period):
    calls = AgentCall.objects.filter(period.holds("created_at"), chat__contact__is_test=False)
    moments = calls.values_list("message__created_at", "reply__sent_at")
    return median_high(sent - asked for asked, sent in moments if asked and sent)


def _people(broadcast):
    people = {name: set() for name in FIGURES}
    received = list(Message.objects.filter(origin="contact").values_list("chat", "pk", "created_at"))
    visits = Appointment.objects.exclude(status="cancelled").exclude(source="import")
    made = list(visits.values_list("patient__contact", "created_at"))
    for each in broadcast.recipients.filter(message__isnull=False).select_related("message"):
        message, since, until = each.message, each.queued_at, each.queued_at + 7 * DAY
        sent = message.status in ("sent", "delivered", "read")
        wrote = any(chat == message.chat_id and pk > message.pk and since <= at < until for chat, pk, at in received)
        is_among = {
            "sent": sent,
            "delivered": sent and (wrote or message.status != "sent"),
            "answered": sent and wrote,
            "booked": sent and any(phone and phone == each.contact_id and since <= at < until for phone, at in made),
            "not_sent": message.status == "failed",
            "waiting": message.due_at,
        }
        for name in filter(is_among.get, FIGURES):
            people[name].add((each.pk,))
    return people


def test_figures_equal_their_rows_after_every_kind_of_change(past):
    changes = list(past.changes().items())
    past.chance.shuffle(changes)
    for name, change in [*changes, ("retention", past.expire)]:
        count_totals()
        assert DayTotal.objects.filter(rows__isnull=False, day=LAST_DAY).count() == 12
        change()
        assert shown(past.broadcast) == row_by_row(past.broadcast), name


def test_a_list_is_credited_for_a_week_while_its_first_days_are_stored(past, clock):
    quiet = past.broadcast.recipients.exclude(pk__in=results_of(past.broadcast).people("answered").values("pk"))
    first, second = quiet.filter(message__status__in=["sent", "delivered", "read"]).order_by("queued_at")[:2]
    before = results_of(past.broadcast).answered
    for recipient, after in [(first, 7 * DAY - MINUTE), (second, 7 * DAY)]:
        clock.traveller.move_to(recipient.queued_at + after)
        count_totals()
        chat, at = recipient.message.chat, timezone.now()
        Message.objects.create(chat=chat, instance=chat.instance, origin="contact", provider_id=after, written_at=at)
        assert results_of(past.broadcast).answered == before + 1
    clock.shift(days=2)
    count_totals()
    assert results_of(past.broadcast).answered == before + 1
    first.delete()
    assert results_of(past.broadcast).answered == before


def test_the_sweeps_store_days_that_the_page_then_reads_and_count_a_changed_one_again(past, owner, clock, monkeypatch):
    def page():
        with CaptureQueriesContext(connection) as queries:
            text = owner.read("reports/", first_day=FIRST_DAY, last_day=LAST_DAY)
        return text, sum('"confirmed_at"' in query["sql"] for query in queries)

    monkeypatch.setattr(storing, "COUNTED_AT_ONCE", 20)
    before, passes = page()
    assert passes == 1
    outside_any_scope(tasks.sweep_days)
    clock.run()
    assert page() == (before, 0)

    Appointment.objects.filter(starts_at__date=LAST_DAY).update(status="no_show")
    after, passes = page()
    assert (after != before, passes) == (True, 1)
    outside_any_scope(tasks.sweep_totals)
    clock.run()
    assert page() == (after, 0)
    assert not Change.objects.exists()


def test_a_large_clinic_is_woken_once_a_day_and_a_small_one_never(past, rival, clock, monkeypatch):
    def woken_at(moment):
        clock.traveller.move_to(moment)
        woken = []
        monkeypatch.setattr(tasks, "wake", lambda task, clinic_id: woken.append(clinic_id))
        outside_any_scope(tasks.sweep_days)
        outside_any_scope(tasks.sweep_totals)
        return woken

    count_totals()
    with clinic_scope(rival.clinic):
        rival.book(march(10, 15)).update(status="cancelled")
        assert Change.objects.exists()
    assert woken_at(march(10, 11)) == woken_at(march(11, 0, 59)) == []
    assert woken_at(march(11, 1, 1)) == [current_clinic().pk]
    count_totals()
    assert woken_at(march(11, 2)) == []
    with all_clinics():
        assert not Change.objects.exists()


def test_many_gaps_are_counted_in_one_pass(past, monkeypatch):
    count_totals()
    monkeypatch.setattr(tally, "MOST_GAPS", 1)
    DayTotal.objects.filter(day__in=[FIRST_DAY, LAST_DAY]).delete()
    assert shown(past.broadcast) == row_by_row(past.broadcast)


@pytest.mark.parametrize("is_swept", [False, True])
def test_a_change_made_during_the_count_is_not_lost(aurora, clock, is_swept):
    aurora.book(march(10, 15))
    day = Days(date(2026, 3, 10), date(2026, 3, 10))
    clock.shift(days=2)

    def count(days):
        rows = list(Appointment.objects.values_list("status"))
        if Appointment.objects.filter(status="booked").update(status="no_show") and is_swept:
            storing.store_totals([(statuses, day)])  # another worker
        return rows

    statuses = tally.Tally("statuses", count, Topic.VISITS)
    storing.store_totals([(statuses, day)])
    assert [list(row) for row in statuses.read(day)] == [["no_show"]]


def test_nothing_is_stored_until_an_interrupted_migration_has_ended(past):
    count_totals()
    triggers.before_migrating(plan=["one that fails"])
    try:
        count_totals()
        assert not DayTotal.objects.exists()
    finally:
        triggers.after_migrating()
    count_totals()
    assert DayTotal.objects.exists()


def test_a_conversation_that_books_writes_no_note(aurora, whatsapp):
    for text in ["oi", "1", "1", "1", "sim"]:
        whatsapp.say(text)
    assert Appointment.objects.count() == 1
    assert not Change.objects.exists()


def test_an_erased_chat_is_in_no_total_and_a_deleted_clinic_leaves_none(past):
    def chats_in_totals():
        days = DayTotal.objects.filter(name=conversations.CHATS.name).values_list("rows", flat=True)
        return {pk for (row,) in days for ids in row for pk in ids}

    count_totals()
    chat = Chat.objects.get(pk=min(chats_in_totals()))
    erase(Identity.of(chat.contact.patients.get()), {})
    assert chat.pk not in chats_in_totals()
    assert not Change.objects.exists()

    count_totals()
    delete_clinic()
    with all_clinics():
        assert not DayTotal.objects.exists()
        assert not Change.objects.exists()
