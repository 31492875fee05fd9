"""Whether a due notice goes, as the visit, consent and quiet hours stand now."""

from datetime import datetime, timedelta

from django.utils import timezone

from channels_app.models import Chat
from channels_app.outbound.outbox import PROGRESS
from channels_app.outbound.send_rules import is_chatting
from scheduling.availability.need import NEVER_HAPPENED
from scheduling.models import Appointment, Notice, Policy, Reminder
from scheduling.models.appointment import EXPECTED
from tenants.clinics.hours import quiet_period
from tenants.scope import current_clinic

INVITATION_LIFETIME = timedelta(days=7)
Outcome, Status = Reminder.Outcome, Appointment.Status

MOVES = [Notice.MOVED, Notice.REASSIGNED]
TIMED = [Notice.FIRST_REMINDER, Notice.LAST_REMINDER]
WITH_PREPARATION = [Notice.BOOKED, *MOVES, Notice.FIRST_REMINDER]
ABOUT_ATTENDING = [*WITH_PREPARATION, Notice.LAST_REMINDER]
INVITATIONS = [Notice.REBOOKING, Notice.RECALL]
# The status that each of the other notices is written for.
WRITTEN_FOR: dict[str, str] = {
    Notice.DEPOSIT: Status.AWAITING_DEPOSIT,
    Notice.DEPOSIT_LAPSED: Status.CANCELLED,
    Notice.CANCELLED: Status.CANCELLED,
    Notice.CALLED_OFF: Status.CANCELLED,
    Notice.DISPLACED: Status.DISPLACED,
    Notice.REBOOKING: Status.NO_SHOW,
    Notice.RECALL: Status.COMPLETED,
}
# A patient who is not told of these would come for nothing, or lose their time.
MUST_BE_TOLD = [*MOVES, Notice.CANCELLED, Notice.DISPLACED, Notice.DEPOSIT, Notice.DEPOSIT_LAPSED]
# These tell of something that someone has just done.
NEWS = [
    Notice.BOOKED,
    *MOVES,
    Notice.CANCELLED,
    Notice.CALLED_OFF,
    Notice.DISPLACED,
    Notice.DEPOSIT,
    Notice.RUNNING_LATE,
]


def held_back(reminder: Reminder, pending: list[Reminder], chat: Chat | None) -> Reminder.Outcome | datetime | None:
    """Why the reminder does not go, or until when it waits; None if it goes now.

    `pending` has the other reminders of its appointment.
    """
    appointment, now = reminder.appointment, timezone.now()
    quiet = None if ignores_quiet_hours(reminder) or is_awaited(reminder, chat) else quiet_period(current_clinic(), now)
    deadline = deadline_of(reminder, appointment)
    if not still_holds(reminder, appointment):
        return Outcome.VISIT_CHANGED
    if now >= deadline:
        return Outcome.TOO_LATE
    # After a night or an outage, only the fullest of the messages that piled up goes.
    piled_up = (other for other in pending if other.outcome == Outcome.QUEUED or (other.due_at and other.due_at <= now))
    if not quiet and any(_replaces(other, reminder) for other in piled_up):
        return Outcome.REPLACED
    if appointment.patient.contact and appointment.patient.contact.opted_out_at:
        return Outcome.OPTED_OUT
    if not appointment.patient.gets_notices:
        return Outcome.HELD
    if chat is None:
        return Outcome.UNREACHABLE
    if quiet:
        return Outcome.QUIET_HOURS if reminder.kind == Notice.LAST_REMINDER or quiet[1] >= deadline else quiet[1]
    return None


def goes_along(other: Reminder, reminder: Reminder) -> bool:
    """Whether another visit of the same phone is on that day and is owed the same message."""
    if other.appointment == reminder.appointment or other.kind != reminder.kind:
        return False
    is_one_trip = other.appointment.outing == reminder.appointment.outing
    if not (other.kind in ABOUT_ATTENDING or (other.kind == Notice.DISPLACED and is_one_trip)):
        return False
    soon = timezone.now() + Policy.current().last_lead
    may_be_early = other.kind != Notice.LAST_REMINDER or is_one_trip
    is_owed = other.due_at is not None and (may_be_early or other.due_at <= soon)
    is_that_day = timezone.localdate(other.visit_starts_at) == timezone.localdate(reminder.visit_starts_at)
    is_owed = is_owed and (
        other.kind != Notice.BOOKED or not (other.appointment.series_id or reminder.appointment.series_id)
    )
    return is_owed and is_that_day and other.appointment.patient.gets_notices and still_holds(other, other.appointment)


def ignores_quiet_hours(reminder: Reminder) -> bool:
    is_allowed = reminder.kind == Notice.LAST_REMINDER and Policy.current().last_reminder_in_quiet_hours
    return is_allowed or reminder.ignores_quiet_hours


def is_awaited(reminder: Reminder, chat: Chat | None) -> bool:
    """Whether it is news for someone who is chatting at this moment."""
    return reminder.kind in NEWS and chat is not None and is_chatting(chat)


def still_holds(reminder: Reminder, appointment: Appointment) -> bool:
    statuses = [WRITTEN_FOR[reminder.kind]] if reminder.kind in WRITTEN_FOR else EXPECTED
    if reminder.kind in MOVES:  # a visit whose deposit is being checked is told of a move in the usual way
        statuses = [*EXPECTED, Status.AWAITING_DEPOSIT]
    if reminder.kind == Notice.DEPOSIT and appointment.due_at is None:  # staff have the deposit in hand
        return False
    if appointment.status not in statuses or appointment.starts_at != reminder.visit_starts_at:
        return False
    if reminder.kind not in INVITATIONS:
        return True
    is_wanted = (
        appointment.service.recall_months if reminder.kind == Notice.RECALL else Policy.current().rebooks_no_shows
    )
    since = appointment.patient.appointments.filter(service=appointment.service, starts_at__gt=appointment.starts_at)
    return bool(is_wanted and appointment.service.active) and not since.exclude(status__in=NEVER_HAPPENED).exists()


def _replaces(other: Reminder, reminder: Reminder) -> bool:
    if other.kind not in WITH_PREPARATION or timezone.now() >= deadline_of(other, other.appointment):
        return False
    if reminder.kind == Notice.BOOKED:  # only the confirmation names the dates of a series
        return other.kind == Notice.FIRST_REMINDER and reminder.appointment.series_id is None
    return reminder.kind == Notice.LAST_REMINDER


def missed_the_preparation(appointment: Appointment) -> bool:
    """Whether messages with this visit's preparation were owed, and none of them went."""
    owed = appointment.reminders.filter(kind__in=WITH_PREPARATION, visit_starts_at=appointment.starts_at)
    statuses = set(owed.values_list("message__status", flat=True))
    return bool(statuses) and statuses.isdisjoint(PROGRESS)


def deadline_of(reminder: Reminder, appointment: Appointment) -> datetime:
    if reminder.kind in INVITATIONS:
        return reminder.planned_for + INVITATION_LIFETIME
    if reminder.kind == Notice.FIRST_REMINDER:
        return appointment.starts_at - Policy.current().last_lead
    if reminder.kind == Notice.DEPOSIT:
        return appointment.due_at or appointment.starts_at
    if reminder.kind in (Notice.DISPLACED, Notice.DEPOSIT_LAPSED):
        return appointment.ends_at
    return appointment.starts_at + timedelta(minutes=reminder.minutes_late)
