"""One nudge for someone who gave their details and did not book."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation

from channels_app.models import Contact, Message
from channels_app.outbox import withdraw
from channels_app.silence import why_silent
from scheduling.models import FollowUp, Notice, Policy
from scheduling.notices.outreach import Letter, Meaning, chat_for, send
from scheduling.notices.texts import render
from tenants.hours import quiet_period
from tenants.scope import current_clinic

AFTER = timedelta(minutes=30)
ONCE_IN = timedelta(days=7)
LIFETIME = timedelta(hours=24)


def arm(contact: Contact, patient_name: str, resume: Meaning) -> None:
    """Start the wait, or start it again."""
    if not Policy.current().follows_up:
        return
    now, follow_up = timezone.now(), contact.follow_ups.first() or FollowUp(contact=contact)
    if not (follow_up.queued_at and now - follow_up.queued_at < ONCE_IN):
        follow_up.patient_name, follow_up.resume, follow_up.due_at = patient_name, resume, now + AFTER
        follow_up.save()


def disarm(contact: Contact) -> None:
    for follow_up in contact.follow_ups.all():
        follow_up.update(due_at=None)
        withdraw(Message.objects.filter(pk=follow_up.message_id or 0))


@transaction.atomic
def send_follow_up(follow_up_id: int) -> None:
    now = timezone.now()
    due = FollowUp.objects.filter(pk=follow_up_id, due_at__lte=now)
    contact = Contact.objects.filter(follow_ups__in=due).first()
    chat = chat_for(contact) if contact else None
    follow_up = due.select_for_update().first()
    if follow_up is None or follow_up.due_at is None:
        return
    quiet = quiet_period(current_clinic(), now)
    if chat is None or chat.contact.opted_out_at or why_silent(chat) or now - follow_up.due_at > LIFETIME:
        follow_up.update(due_at=None)
    elif chat.last_received_at and now < chat.last_received_at + AFTER:
        follow_up.update(due_at=chat.last_received_at + AFTER)
    elif quiet:
        follow_up.update(due_at=quiet[1])
    else:
        name = follow_up.patient_name.partition(" ")[0]
        with translation.override(chat.contact.spoken_language):
            text = render(Notice.FOLLOW_UP, name=name)
        # No numbers are listed: a late "2" was meant for the list before this.
        letter = Letter(text, "invitation", follow_up.resume, facts={"name": name})
        message = send(chat, letter, kind=Notice.FOLLOW_UP, expires_at=now + LIFETIME)
        follow_up.update(due_at=None, queued_at=now, message=message)
