"""The clinic of `bin/bench pages`: the largest of `benchmarks.history`, with its staff, outcomes and lists."""

from datetime import time, timedelta
from itertools import count, islice
from typing import Any

from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from agents.models import AgentCall
from agents.reselling.usage import count_usage
from benchmarks import history
from benchmarks.chats import copy_for_each
from benchmarks.clinics import analyze, settle
from channels_app.models import Chat, Message, Origin
from dashboard.totals.wanted import wanted_totals
from scheduling.broadcasts.pace import LARGEST_BATCH, LOOKS_A_MINUTE
from scheduling.models import Appointment, Broadcast, Patient, Professional, Recipient, Source
from tenants.accounts.staff import add_staff_member
from tenants.clinics.hours import MINUTE, day_start
from tenants.clinics.records import set_opening_hours
from tenants.models import Clinic, Label, OpeningHours, Role, User
from tenants.scope import clinic_scope, current_clinic
from tenants.totals.storing import store_totals

Status = Appointment.Status
SCALE = 10
STAFF = {"desk": Role.RECEPTIONIST, "doctor": Role.PROFESSIONAL, "owner": Role.OWNER}
# A label, and its share of the patients: one in this many.
LABELS = {"Todos": 1, "Alguns": 20}
JUST_SENT = "De novo"
PER_MINUTE = LOOKS_A_MINUTE * LARGEST_BATCH


def build() -> Clinic:
    _owner, rows = history.build(SCALE, booked_ahead=0.75)
    User.objects.create(username="operator", is_superuser=True, is_staff=True)
    with clinic_scope(rows[Clinic]):
        for name, role in STAFF.items():
            member = add_staff_member(User(username=name), password="a-long-walk-home", role=role)
            member.update(professional=rows[Professional].pk if role == Role.PROFESSIONAL else None)
        set_opening_hours([OpeningHours(weekday=day, start=time(8), end=time(17)) for day in range(5)])
        _vary_the_visits()
        _answer_the_messages(rows[Chat])
        for name, one_in in LABELS.items():
            _message_a_label(name, one_in, rows[Chat])
    count_usage(settled_after=timedelta(0))
    analyze()
    count_the_days(rows[Clinic])
    return rows[Clinic]


def count_the_days(clinic: Clinic) -> None:
    """What the worker has done by itself, whether or not anyone has opened a page."""
    with clinic_scope(clinic):
        while not store_totals(wanted_totals()):
            pass
    settle()


def message_everyone_again() -> None:
    """A list that has just ended, after going at the fastest pace from 8:00 to 21:00 each day.

    A fifth of its patients have answered, a twentieth have no report of delivery, and as many were not reached.
    """
    longest, now = Chat.objects.earliest("pk"), timezone.now()
    broadcast = Broadcast.objects.create(instance=longest.instance, text=JUST_SENT, state="finished")
    chats, last_id = Chat.objects.filter(instance=longest.instance), Message.objects.latest("pk").pk
    minutes = (at for back in count(1) if 8 <= timezone.localtime(at := now - back * MINUTE).hour < 21)
    starts = range(longest.pk, chats.latest("pk").pk + 1, PER_MINUTE)
    original = Message.objects.filter(pk=longest.messages.earliest("pk").pk)
    for start, at in zip(starts, sorted(islice(minutes, len(starts))), strict=True):
        batch = chats.filter(pk__range=(start, start + PER_MINUTE - 1)).annotate(turn=F("pk") % 20)
        when = dict.fromkeys(["written_at", "created_at"], f"'{connection.ops.adapt_datetimefield_value(at)}'")
        status = "CASE other.turn WHEN 0 THEN 'failed' WHEN 1 THEN 'sent' ELSE 'read' END"
        sent = {"provider_id": "'again-' || other.id", "origin": "'automatic'", "status": status}
        sent["text"] = "'Olá! A campanha de vacinação contra a gripe começou. Quer marcar?'"
        copy_for_each(original, batch, {"chat_id": "other.id", **when, **sent})
        answer = {"provider_id": "'answer-' || other.id", "text": "'Quero, sim'"}
        copy_for_each(original, batch.filter(turn__gte=16), {"chat_id": "other.id", **when, **answer})
    _list_those_of(Message.objects.filter(pk__gt=last_id, origin=Origin.AUTOMATIC), broadcast)
    analyze()
    count_the_days(current_clinic())


def sizes() -> dict[str, int]:
    today = Appointment.objects.filter(starts_at__date=timezone.localdate())
    tables: dict[str, Any] = {"patients": Patient.objects, "messages": Message.objects, "visits": Appointment.objects}
    tables |= {"visits_today": today, "in_the_waiting_room": today.filter(status=Status.ARRIVED)}
    return {name: rows.count() for name, rows in tables.items()}


def _vary_the_visits() -> None:
    visits, now = Appointment.objects.annotate(turn=F("pk") % 100, third=F("pk") % 3), timezone.now()
    visits.update(price=150 + 50 * (F("pk") % 7))
    visits.filter(third=0).update(source=Source.STAFF)
    visits.filter(third=1).update(source=Source.ASSISTANT)
    visits.filter(turn=50).update(source=Source.WAITLIST)
    past = visits.filter(status=Status.COMPLETED)
    past.filter(turn__lt=60).update(confirmed_at=F("starts_at") - timedelta(days=1))
    past.filter(turn__range=(56, 65)).update(status=Status.NO_SHOW)
    past.filter(turn__gte=92).update(status=Status.CANCELLED)
    begun = visits.filter(starts_at__range=(day_start(timezone.localdate()), now))
    begun.update(status=Status.ARRIVED, arrived_at=F("starts_at"))


def _answer_the_messages(longest: Chat) -> None:
    Message.objects.filter(pk=longest.messages.earliest("pk").pk).update(text="Tenho uma ressonância")
    Message.objects.filter(origin=Origin.AGENT).update(sent_at=F("created_at") + timedelta(seconds=3))
    # The call log keeps 30 days. A chat's messages have consecutive ids.
    recent = Message.objects.filter(origin=Origin.CONTACT, created_at__gt=timezone.now() - timedelta(days=30))
    turn = {name: f"other.{name}" for name in ("created_at", "chat_id", "instance_id")}
    turn |= {"message_id": "other.id", "reply_id": "other.id + 1"}
    original = AgentCall.objects.filter(pk=AgentCall.objects.earliest("pk").pk)
    copy_for_each(original, recent.filter(instance=longest.instance).exclude(chat=longest), turn)


def _message_a_label(name: str, one_in: int, longest: Chat) -> None:
    """Everyone with the label has had the list's message. The second of their chat stands for it."""
    label, through = Label.objects.create(name=name), Patient.labels.through
    patients = Patient.objects.annotate(turn=F("pk") % one_in).filter(turn=0).values_list("pk", flat=True)
    through.objects.bulk_create((through(patient_id=pk, label=label) for pk in patients), 2000)
    broadcast = Broadcast.objects.create(instance=longest.instance, label=label, text=name, state="finished")
    seconds = Message.objects.filter(provider_id__startswith="m1-", chat__contact__patients__labels=label)
    _list_those_of(seconds, broadcast)


def _list_those_of(messages: QuerySet[Message], broadcast: Broadcast) -> None:
    anyone = Patient.objects.earliest("pk")
    first = Recipient.objects.create(broadcast=broadcast, patient=anyone, outcome=Recipient.Outcome.QUEUED)
    messages = messages.annotate(contact_id=F("chat__contact"), patient_id=F("chat__contact__patients"))
    columns = {column: f"other.{column}" for column in ("contact_id", "patient_id")}
    columns |= {"message_id": "other.id", "queued_at": "other.created_at"}
    copy_for_each(Recipient.objects.filter(pk=first.pk), messages, columns)
    first.delete()
