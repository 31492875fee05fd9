"""Whether a due notice goes, as the visit, consent and quiet hours stand now."""

from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.models import Contact
from channels_app.outbound.routes import must_be_phoned
from scheduling.availability.need import NEVER_HAPPENED
from scheduling.models import Appointment, Notice, Patient, Policy, Reminder
from scheduling.models.appointment import EXPECTED
from tenants.attention import ask_for_attention, open_items
from tenants.clinics.hours import quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic

INVITATION_LIFETIME = timedelta(days=7)
Outcome, Status = Reminder.Outcome, Appointment.Status

# Each notice in this list says all that the earlier ones do, and so can replace them.
ABOUT_ATTENDING = [Notice.BOOKED, Notice.MOVED, Notice.FIRST_REMINDER, Notice.LAST_REMINDER]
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
MUST_BE_TOLD = [Notice.MOVED, Notice.CANCELLED, Notice.DISPLACED, Notice.DEPOSIT, Notice.DEPOSIT_LAPSED]


def held_back(reminder: Reminder, pending: list[Reminder], *, has_chat: bool) -> Reminder.Outcome | datetime | None:
    """Why the reminder does not go, or until when it waits; None if it goes now.

    `pending` has the other reminders of its appointment.
    """
    appointment, now = reminder.appointment, timezone.now()
    quiet = None if ignores_quiet_hours(reminder) else quiet_period(current_clinic(), now)
    deadline = deadline_of(reminder, appointment)
    if not still_holds(reminder, appointment):
        return Outcome.VISIT_CHANGED
    # After an outage, only the latest of the messages that piled up goes.
    piled_up = (other for other in pending if other.due_at and other.due_at <= now)
    if now >= deadline or (not quiet and any(_replaces(other, reminder) for other in piled_up)):
        return Outcome.TOO_LATE
    if appointment.patient.contact and appointment.patient.contact.opted_out_at:
        return Outcome.OPTED_OUT
    if not appointment.patient.gets_notices:
        return Outcome.HELD
    if quiet:
        return Outcome.QUIET_HOURS if reminder.kind == Notice.LAST_REMINDER or quiet[1] >= deadline else quiet[1]
    return None if has_chat else Outcome.UNREACHABLE


def goes_along(other: Reminder, reminder: Reminder) -> bool:
    """Whether another visit of the same phone is on that day and is owed the same message."""
    if other.appointment == reminder.appointment or other.kind != reminder.kind or other.kind not in ABOUT_ATTENDING:
        return False
    soon = timezone.now() + Policy.current().last_lead
    is_owed = other.due_at is not None and (other.kind != Notice.LAST_REMINDER or other.due_at <= soon)
    is_that_day = timezone.localdate(other.visit_starts_at) == timezone.localdate(reminder.visit_starts_at)
    return is_owed and is_that_day and other.appointment.patient.gets_notices and still_holds(other, other.appointment)


def ignores_quiet_hours(reminder: Reminder) -> bool:
    return reminder.kind == Notice.LAST_REMINDER and Policy.current().last_reminder_in_quiet_hours


def still_holds(reminder: Reminder, appointment: Appointment) -> bool:
    statuses = [WRITTEN_FOR[reminder.kind]] if reminder.kind in WRITTEN_FOR else EXPECTED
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
    if other.kind not in ABOUT_ATTENDING or reminder.kind not in ABOUT_ATTENDING:
        return False
    return ABOUT_ATTENDING.index(Notice(other.kind)) > ABOUT_ATTENDING.index(Notice(reminder.kind))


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


def report_unsent(reminder: Reminder, appointment: Appointment) -> None:
    if reminder.outcome == Outcome.HELD:
        _ask_about_death(appointment.patient)
        return
    is_in_time = timezone.now() < deadline_of(reminder, appointment)
    if reminder.outcome == Outcome.UNREACHABLE:
        contact = appointment.patient.contact
        if appointment.patient.phone and contact and not (must_be_phoned(contact) or contact.preferred_channel):
            ask_for_attention(AttentionKind.NO_NUMBER, current_clinic())
        elif reminder.kind == Notice.FIRST_REMINDER:
            ask_for_attention(AttentionKind.CALL_PATIENT, appointment, _why_unreachable(contact))
    if (
        reminder.kind in MUST_BE_TOLD
        and is_in_time
        and reminder.outcome not in (Outcome.VISIT_CHANGED, Outcome.TOO_LATE)
    ):
        ask_for_attention(AttentionKind.CALL_PATIENT, appointment, Notice(reminder.kind).label)


def _ask_about_death(patient: Patient) -> None:
    """Ask again if the item was closed with no decision, or the hold would last unseen."""
    if not (patient.is_deceased or open_items(patient).filter(kind=AttentionKind.DEATH).exists()):
        ask_for_attention(AttentionKind.DEATH, patient, _("Reminders are held until you decide."))


def _why_unreachable(contact: Contact | None) -> StrOrPromise:
    if contact is None or not contact.phone:
        return _("The patient has no phone on file.")
    if must_be_phoned(contact):
        return _("The patient has a landline, or prefers a call.")
    return _("The clinic has no number for the patient's preferred channel.")
