"""Handing a restored install's unfinished work to staff.

The old install may have done that work since the backup, and patients may have cancelled or opted out. So nothing here
sends a message or an event.
"""

from collections.abc import Callable
from datetime import datetime

from django.db.models import Model, OuterRef, Q, Subquery
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.models import ModelOutage, Proposal, Question
from agents.voice.models import PhoneCall
from channels_app.conversations.handoff import last_words
from channels_app.models import Chat, ChatJob, Instance, Lane, Media, Message, Silence, Status
from scheduling.booking.overdue import settle_overdue
from scheduling.models import (
    Appointment,
    BookingAlert,
    Broadcast,
    Connector,
    FollowUp,
    FreedTime,
    Import,
    LinkedCalendar,
    MirroredEvent,
    Patient,
    Rating,
    Recipient,
    Reminder,
    RemoteWrite,
    WaitlistOffer,
    WebBooking,
)
from scheduling.notices import rules
from scheduling.waitlist.offering import close_offers
from scheduling.web.requests import hand_to_staff
from scheduling.wording import spoken_time
from tenants.attention import ask_for_attention, open_items, report_after_restore
from tenants.models import AttentionItem, AttentionKind, Clinic, Delivery, Webhook
from tenants.scope import clinic_scope


def set_aside_all() -> int:
    """Hold every clinic's notices too. Return how many items this leaves for staff."""
    now, items = timezone.now(), 0
    Clinic.objects.update(restored_at=now, notices_held_since=now)
    for clinic in Clinic.objects.all():
        with clinic_scope(clinic), translation.override(clinic.language):
            for set_aside in SET_ASIDE.values():
                set_aside(now)
            _close_read_backs()
            items += open_items().filter(kind=AttentionKind.RESTORED).count()
    return items


def _messages(now: datetime) -> None:
    """Not through `fail`, which would try SMS and tell other systems."""
    reason = _("It was queued when the backup was made, and may have been sent since. Check on the phone.")
    for message in Message.objects.filter(due_at__isnull=False).select_related("chat__contact").order_by("pk"):
        message.update(status=Status.FAILED, due_at=None, error_code="restored", error=reason)
        words = message.get_kind_display() if message.is_private or not message.text else message.text[:300]
        line = _("May not have been sent: %(what)s") % {"what": words}
        report_after_restore(message.chat, line, urgent=message.lane == Lane.URGENT)


def _turns(now: datetime) -> None:
    awaiting = Message.objects.filter(awaits_turn=True)
    for chat in Chat.objects.filter(Q(due_at__isnull=False) | Q(pk__in=awaiting.values("chat"))):
        if awaiting.filter(chat=chat).update(awaits_turn=False):
            report_after_restore(chat, _("May not have been answered: %(what)s") % {"what": last_words(chat)})
        chat.update(lease_token=None, lease_until=None, due_at=None, waiting_since=None, held_since=None, attempts=0)


def _files(now: datetime) -> None:
    """Reading a voice note would announce its transcript, and might answer it."""
    problem = _("A file was still to be read. Open it in the conversation.")
    for media in Media.objects.filter(due_at__isnull=False).select_related("message__chat__contact"):
        media.update(due_at=None, problem=problem)
        report_after_restore(media.message.chat, problem)


def _chat_jobs(now: datetime) -> None:
    for job in ChatJob.objects.filter(due_at__isnull=False).select_related("chat__contact"):
        job.update(due_at=None)
        if job.kind == ChatJob.Kind.TRANSFER:
            report_after_restore(job.chat, _("The conversation may not have been transferred to the team."))
        else:
            report_after_restore(job.chat, _("A missed call may not have been answered."))


def _handoffs(now: datetime) -> None:
    """Each waits for staff. Since the backup it may have been answered, or have turned into a crisis."""
    Silence.objects.update(is_routine=False, due_at=None)


def _outage_alerts(now: datetime) -> None:
    for instance in Instance.objects.filter(alert_at__lte=now):
        instance.update(alert_at=None)
        ask_for_attention(AttentionKind.DISCONNECTED, instance, instance.problem, urgent=True)


def _escalations(now: datetime) -> None:
    open_items().filter(due_at__lte=now).update(due_at=None, urgent=True)


def _phone_calls(now: datetime) -> None:
    """Waiting for a report that went to the old install would end in a text to the caller."""
    for call in PhoneCall.objects.filter(due_at__isnull=False):
        call.update(due_at=None, outcome=PhoneCall.Outcome.DROPPED)
        report_after_restore(call, _("The call was under way when the backup was made."))


def _appointments(now: datetime) -> None:
    """While notices are held, an overdue deposit goes to staff and cancels nothing."""
    for pk in Appointment.objects.filter(due_at__lte=now).values_list("pk", flat=True):
        settle_overdue(pk)


def _reminders(now: datetime) -> None:
    for reminder in Reminder.objects.filter(due_at__lte=now).select_related("appointment__patient"):
        reminder.update(due_at=None, outcome=Reminder.Outcome.RESTORED)
        appointment = reminder.appointment
        is_of_use = now < max(appointment.starts_at, rules.deadline_of(reminder, appointment))
        if is_of_use and rules.still_holds(reminder, appointment):
            report_after_restore(appointment, _("May not have been sent: %(what)s") % {"what": reminder})


def _follow_ups(now: datetime) -> None:
    for follow_up in FollowUp.objects.filter(due_at__lte=now).select_related("contact"):
        follow_up.update(due_at=None)
        line = _("May not have been sent: %(what)s") % {"what": follow_up.get_kind_display()}
        report_after_restore(follow_up.contact, line)


def _broadcasts(now: datetime) -> None:
    problem = _("Stopped by a restore. Those who still show as waiting may have got the message since the backup.")
    for broadcast in Broadcast.objects.filter(due_at__isnull=False):
        broadcast.update(due_at=None, state=Broadcast.State.STOPPED, problem=problem)
        report_after_restore(broadcast, problem)
        # Counted as having it, so that the same list made again leaves them out.
        waiting = broadcast.recipients.filter(outcome=Recipient.Outcome.WAITING)
        phone = Patient.objects.filter(pk=OuterRef("patient")).values("contact")
        waiting.update(queued_at=now, contact=Subquery(phone))


def _ratings(now: datetime) -> None:
    Rating.objects.filter(due_at__lte=now).delete()


def _freed_times(now: datetime) -> None:
    for freed in FreedTime.objects.filter(due_at__lte=now).select_related("professional"):
        freed.update(due_at=None)
        close_offers(freed.offers.all(), WaitlistOffer.Outcome.LAPSED)
        if freed.starts_at > now:
            line = _("No longer being offered to the waitlist: %(when)s") % {"when": spoken_time(freed.starts_at)}
            report_after_restore(freed.professional, line)


def _booking_alerts(now: datetime) -> None:
    for alert in BookingAlert.objects.select_related("recipient", "appointment__patient"):
        report_after_restore(alert.appointment, _("%(name)s may not have been told.") % {"name": alert.recipient})
        alert.delete()


def _deliveries(now: datetime) -> None:
    """They fail, so that the button for failed events sends them again, under the same ids."""
    failed = {"status": Delivery.Status.FAILED, "due_at": None, "last_error": _("Set aside by a restore.")}
    for webhook in Webhook.objects.all():
        if count := webhook.deliveries.filter(status=Delivery.Status.PENDING).update(**failed):
            line = _("Events that may not have been delivered: %(count)s. They are listed as failed.")
            report_after_restore(webhook, line % {"count": count})


def _close_read_backs() -> None:
    """A yes that comes now may answer something that the old install asked later."""
    Question.objects.filter(is_open=True).update(is_open=False)
    expired = _("That request has expired. Please ask again.")
    Proposal.objects.filter(state=Proposal.State.OPEN).update(state=Proposal.State.REFUSED, outcome=expired)


def _web_bookings(now: datetime) -> None:
    for booking in WebBooking.objects.filter(due_at__isnull=False):
        hand_to_staff(booking, _("The phone is proved, but a backup was restored before the visit was booked."))


# Every model with a `due_at` is in one of these two. Messages come first, as later steps would withdraw them.
SET_ASIDE: dict[type[Model], Callable[[datetime], None]] = {
    Message: _messages,
    Chat: _turns,
    Media: _files,
    ChatJob: _chat_jobs,
    Silence: _handoffs,
    Instance: _outage_alerts,
    AttentionItem: _escalations,
    PhoneCall: _phone_calls,
    Reminder: _reminders,
    Appointment: _appointments,
    FollowUp: _follow_ups,
    Broadcast: _broadcasts,
    Rating: _ratings,
    FreedTime: _freed_times,
    BookingAlert: _booking_alerts,
    WebBooking: _web_bookings,
    Delivery: _deliveries,
}
# These reach no patient, and doing one twice changes nothing: an event in Google, for one, keeps its id.
SAFE_TO_REPEAT = {Connector, Import, LinkedCalendar, MirroredEvent, ModelOutage, RemoteWrite}
