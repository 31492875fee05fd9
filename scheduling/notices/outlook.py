"""What has become of a notice, or is about to, in words for staff."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from channels_app.models import Chat, Contact, Message, Status
from channels_app.outbound.approved_templates import is_shut_out
from channels_app.outbound.outbox import PROGRESS
from channels_app.outbound.routes import likely_chats, sms_instance
from channels_app.outbound.send_rules import OVER_RAMP, is_first_contact, room_in_ramp
from scheduling.models import Reminder
from scheduling.notices import rules
from tenants.clinics.hours import quiet_period
from tenants.scope import current_clinic

Outcome = Reminder.Outcome
SLOW = timedelta(minutes=1)


@dataclass(frozen=True)
class Outlook:
    text: str
    # "good" if it went or is going, "warn" if it waits, "bad" if it will not go, and "plain" if it is not owed now.
    tone: str
    # Whether quiet hours are all that keeps it, so that staff may choose to send it.
    may_be_sent_now: bool = False


def outlook_of(reminder: Reminder) -> Outlook:
    if reminder.message:
        return _of_message(reminder, reminder.message)
    if reminder.due_at is None:
        return _settled(reminder, Outcome(reminder.outcome))
    if reminder.due_at > timezone.now() and reminder.kind in (*rules.TIMED, *rules.INVITATIONS):
        return Outlook(str(Outcome.WAITING.label), "plain")
    if current_clinic().notices_held_since:
        return Outlook(_("Held until the notices are released after the restore."), "warn")
    contact = reminder.appointment.patient.contact
    chat = likely_chats([contact]).get(contact) if contact else None
    obstacle = rules.held_back(reminder, [], chat)
    if isinstance(obstacle, datetime):
        return Outlook(held_for_quiet_hours(obstacle), "warn", may_be_sent_now=True)
    if obstacle or chat is None:
        return _settled(reminder, obstacle or Outcome.UNREACHABLE)
    if reminder.due_at > timezone.now():
        return Outlook(_("Held until %(when)s.") % {"when": _moment(reminder.due_at)}, "warn")
    if is_shut_out(chat, reminder.kind) and not sms_instance():
        cause = _("This person has not written in the last 24 hours, and this message has no WhatsApp template.")
        return _not_sent(cause)
    if is_past_the_allowance(chat):
        return Outlook(_("Not sent today. %(cause)s") % {"cause": OVER_RAMP}, "bad")
    return _on_its_way(chat)


def _of_message(reminder: Reminder, message: Message) -> Outlook:
    if message.status in PROGRESS:
        return Outlook(message.get_status_display(), "good")
    if message.due_at is None:
        return _not_sent(message.error)
    if message.status == Status.QUEUED and message.due_at > timezone.now() and not message.attempts:
        if quiet := None if message.ignores_quiet_hours else quiet_period(current_clinic(), timezone.now()):
            return Outlook(held_for_quiet_hours(quiet[1]), "warn", may_be_sent_now=reminder.kind in rules.NEWS)
        return Outlook(_("Held until %(when)s.") % {"when": _moment(message.due_at)}, "warn")
    if timezone.now() - message.created_at > SLOW and not why_waiting(message.chat):
        return Outlook(f"{_('Still in the send queue.')} {message.error}".strip(), "warn")
    return _on_its_way(message.chat)


def _on_its_way(chat: Chat) -> Outlook:
    cause = why_waiting(chat)
    return Outlook(cause, "warn") if cause else Outlook(_("Being sent now."), "good")


def why_waiting(chat: Chat) -> str:
    """What keeps the chat's number from sending notices now, if anything does."""
    instance = chat.instance
    if instance.is_suspended():
        return _("Waiting: the operator has suspended sending.")
    if instance.is_down:
        return _("Waiting: number %(number)s is disconnected.") % {"number": instance}
    is_behind = instance.is_behind or chat.contact.has_unread_refusals
    return _("Waiting a few minutes, for what patients wrote during an outage.") if is_behind else ""


def is_past_the_allowance(chat: Chat) -> bool:
    if not (chat.instance.has_ramp and is_first_contact(chat, timezone.localdate(timezone=chat.instance.zone))):
        return False
    room, placed = room_in_ramp(chat.instance)
    return not room and chat.pk not in placed


def _settled(reminder: Reminder, outcome: Reminder.Outcome) -> Outlook:
    if outcome not in (Outcome.QUIET_HOURS, Outcome.OPTED_OUT, Outcome.UNREACHABLE, Outcome.WARM_UP):
        return Outlook(str(outcome.label), "warn" if outcome == Outcome.HELD else "plain")
    appointment = reminder.appointment
    is_of_use = timezone.now() < rules.deadline_of(reminder, appointment) and rules.still_holds(reminder, appointment)
    may_be_sent_now = outcome == Outcome.QUIET_HOURS and reminder.kind in rules.NEWS and is_of_use
    return _not_sent(why_unsent(reminder, outcome), may_be_sent_now=may_be_sent_now)


def _not_sent(cause: str, *, may_be_sent_now: bool = False) -> Outlook:
    return Outlook(_("Not sent. %(cause)s") % {"cause": cause}, "bad", may_be_sent_now)


def why_unsent(reminder: Reminder, outcome: str) -> str:
    match outcome:
        case Outcome.QUIET_HOURS:
            return _("Quiet hours end too late for it.")
        case Outcome.OPTED_OUT:
            return _("The patient asked for no more messages.")
        case Outcome.WARM_UP:
            return str(OVER_RAMP)
    return _why_unreachable(reminder.appointment.patient.contact)


def _why_unreachable(contact: Contact | None) -> str:
    if contact is None or not contact.phone:
        return _("The patient has no phone on file.")
    if contact.must_be_phoned:
        return _("The patient has a landline, or prefers a call.")
    if contact.preferred_channel:
        return _("The clinic has no number for the patient's preferred channel.")
    return _("The clinic has no WhatsApp or SMS number.")


def held_for_quiet_hours(until: datetime) -> str:
    return _("Held until %(when)s, when quiet hours end.") % {"when": _moment(until)}


def _moment(moment: datetime) -> str:
    return formats.date_format(timezone.localtime(moment), "DATETIME_FORMAT")


def line_about(reminder: Reminder, outlook: Outlook) -> str:
    return f"{reminder.appointment.patient} · {reminder}: {outlook.text}"
