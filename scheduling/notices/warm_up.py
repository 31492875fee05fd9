"""Sharing out a new number's daily allowance of people who never wrote to it."""

from collections import defaultdict
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from channels_app.models import Chat, Instance
from channels_app.outbound.routes import instances_in_use, likely_chats
from channels_app.outbound.send_rules import OVER_RAMP, is_first_contact, room_in_ramp
from scheduling.models import Reminder
from scheduling.notices import call_list, rules
from tenants.clinics.hours import DAY, day_start, quiet_period
from tenants.models.compiled import compiled
from tenants.scope import current_clinic

CONTACT = "appointment__patient__contact"


def ration(batch: list[int]) -> None:
    """Before a batch is queued, decide which of the whole day's notices the allowance will cover.

    The rest go on the call list now, or wait for tomorrow if they can.
    """
    if quiet_period(current_clinic(), timezone.now()):
        return
    for instance in (instance for instance in instances_in_use() if instance.has_ramp):
        tomorrow = day_start(timezone.localdate(timezone=instance.zone) + DAY, instance.zone)
        if _to_strangers_among(set(batch), instance.pk, tomorrow).first():
            owed = _to_strangers(instance.pk, tomorrow).select_related(CONTACT, "appointment__service")
            _share_out(instance, list(owed), tomorrow)


def _to_strangers(instance_id: int, until: datetime) -> QuerySet[Reminder]:
    """Those owed to people who never wrote to the number."""
    wrote = Chat.objects.filter(instance=instance_id, contact=OuterRef(CONTACT), last_received_at__isnull=False)
    return Reminder.objects.filter(~Exists(wrote), due_at__lt=until, **{f"{CONTACT}__isnull": False})


@compiled
def _to_strangers_among(ids: set[int], instance_id: int, until: datetime) -> QuerySet[Reminder, tuple[int]]:
    return _to_strangers(instance_id, until).filter(pk__in=ids).values_list("pk")


def _share_out(instance: Instance, owed: list[Reminder], tomorrow: datetime) -> None:
    room, placed = room_in_ramp(instance)
    of_contact = defaultdict(list)
    for reminder in filter(_would_go, owed):
        of_contact[reminder.appointment.patient.contact].append(reminder)
    if len(of_contact) <= room:
        return
    today, chats = timezone.localdate(timezone=instance.zone), likely_chats(list(filter(None, of_contact)))
    rivals = [
        of_contact[contact]
        for contact, chat in chats.items()
        if chat.instance == instance and is_first_contact(chat, today) and chat.pk not in placed
    ]
    rivals.sort(key=lambda theirs: min(_rank(reminder, tomorrow) for reminder in theirs))
    for theirs in rivals[room:]:
        for reminder in theirs:
            _leave_out(reminder, tomorrow)


def _would_go(reminder: Reminder) -> bool:
    appointment = reminder.appointment
    contact = appointment.patient.contact
    is_wanted = appointment.patient.gets_notices and contact is not None and not contact.opted_out_at
    is_in_time = timezone.now() < rules.deadline_of(reminder, appointment)
    return is_wanted and is_in_time and rules.still_holds(reminder, appointment)


def _can_wait(reminder: Reminder, tomorrow: datetime) -> bool:
    return (
        reminder.kind not in rules.MUST_BE_TOLD and rules.deadline_of(reminder, reminder.appointment) > tomorrow + DAY
    )


def _rank(reminder: Reminder, tomorrow: datetime) -> tuple[object, ...]:
    """What would cost a call comes first: what must be told, then visits with preparation, then the soonest.

    What can wait comes next, and last what would hardly be missed.
    """
    is_spare = reminder.reported_at is not None or not call_list.is_worth_a_call(reminder)
    need = 1 if _can_wait(reminder, tomorrow) else 2 if is_spare else 0
    must_be_told = reminder.kind in rules.MUST_BE_TOLD
    return need, not must_be_told, not call_list.has_preparation(reminder), reminder.visit_starts_at


@transaction.atomic
def _leave_out(reminder: Reminder, tomorrow: datetime) -> None:
    """One that is due later today stays planned, since the patient may write meanwhile."""
    if_due = Reminder.objects.filter(pk=reminder.pk, due_at__lte=timezone.now())
    if _can_wait(reminder, tomorrow):
        quiet = quiet_period(current_clinic(), tomorrow)
        if_due.update(due_at=quiet[1] if quiet else tomorrow)
        return
    if reminder.due_at and reminder.due_at <= timezone.now():
        if_due.update(due_at=None, outcome=Reminder.Outcome.WARM_UP)
    if reminder.reported_at is None and call_list.is_worth_a_call(reminder):
        call_list.report(reminder, OVER_RAMP)


def first_contacts_still_due_today(instance: Instance, end_of_day: datetime) -> int:
    """How many people who never wrote to this number are still owed a reminder today. The ramp keeps room for them."""
    today = timezone.localdate(timezone=instance.zone)
    counted = Chat.objects.filter(
        Q(last_received_at__isnull=False) | Q(approached_on=today), contact=OuterRef("appointment__patient__contact")
    )
    owed = Reminder.objects.filter(~Exists(counted), due_at__lt=end_of_day, appointment__patient__contact__isnull=False)
    return owed.order_by().values("appointment__patient__contact").distinct().count()
