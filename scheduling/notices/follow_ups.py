"""One nudge for someone who gave their details and did not book, or whose call was cut off."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation

from channels_app.conversations.silence import why_silent
from channels_app.models import Chat, Contact, Message, SilenceReason
from channels_app.outbound.outbox import withdraw
from channels_app.outbound.routes import chat_for
from common.phones import display_phone
from common.wakeups import wake
from scheduling.models import FollowUp, Notice, Policy
from scheduling.notices.outreach import Meaning, NoticeContent, send
from scheduling.notices.texts import render
from tenants.attention import ask_for_attention
from tenants.clinics.hours import quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic

AFTER = timedelta(minutes=30)
ONCE_IN = timedelta(days=7)
LIFETIME = timedelta(hours=24)


def arm(contact: Contact, patient_name: str, resume: Meaning) -> None:
    """Schedule the contact's follow-up, or restart its wait."""
    if not Policy.current().follows_up:
        return
    now, follow_up = timezone.now(), contact.follow_ups.first() or FollowUp(contact=contact)
    if not (follow_up.queued_at and now - follow_up.queued_at < ONCE_IN):
        follow_up.kind = Notice.FOLLOW_UP
        follow_up.patient_name, follow_up.resume, follow_up.due_at = patient_name, resume, now + AFTER
        follow_up.save()


def text_back(contact: Contact, resume: Meaning) -> None:
    """Schedule a text-back in place of any follow-up. Someone who rings five times is written to once."""
    now, follow_up = timezone.now(), contact.follow_ups.first() or FollowUp(contact=contact)
    if not (follow_up.kind == Notice.TEXT_BACK and follow_up.queued_at and now - follow_up.queued_at < LIFETIME):
        follow_up.kind, follow_up.resume, follow_up.due_at, follow_up.queued_at = Notice.TEXT_BACK, resume, now, None
        follow_up.save()
        wake("scheduling.tasks.send_follow_up", follow_up.clinic_id, follow_up.pk)


def disarm_text_back(contact: Contact) -> None:
    contact.follow_ups.filter(kind=Notice.TEXT_BACK).update(due_at=None)


def disarm(contact: Contact) -> None:
    for follow_up in contact.follow_ups.all():
        if follow_up.due_at:
            follow_up.update(due_at=None)
        if follow_up.message_id:
            withdraw(Message.objects.filter(pk=follow_up.message_id))


@transaction.atomic
def send_follow_up(follow_up_id: int) -> None:
    now = timezone.now()
    due = FollowUp.objects.filter(pk=follow_up_id, due_at__lte=now)
    contact = Contact.objects.filter(follow_ups__in=due).first()
    chat = chat_for(contact) if contact else None
    follow_up = due.select_for_update().first()
    if follow_up is None or follow_up.due_at is None:
        return
    quiet, is_text_back = quiet_period(current_clinic(), now), follow_up.kind == Notice.TEXT_BACK
    is_held = current_clinic().notices_held_since is not None
    if is_held and not is_text_back:  # a caller cannot wait for the release, so staff ring back
        return
    if is_held or chat is None or chat.contact.opted_out_at or is_with_staff(chat) or now - follow_up.due_at > LIFETIME:
        follow_up.update(due_at=None)
        if is_text_back:
            ask_for_attention(AttentionKind.MISSED_CALL, follow_up.contact, display_phone(follow_up.contact.phone))
    elif not is_text_back and chat.last_received_at and now < chat.last_received_at + AFTER:
        follow_up.update(due_at=chat.last_received_at + AFTER)
    elif quiet:
        follow_up.update(due_at=quiet[1])
    else:
        name, kind = follow_up.patient_name.partition(" ")[0], Notice(follow_up.kind)
        with translation.override(chat.contact.spoken_language):
            text = render(kind, name=name)
        # The follow-up lists no numbered options: a late "2" was meant for the list before it.
        content = NoticeContent(text, "invitation", follow_up.resume, facts={"name": name})
        message = send(chat, content, kind=kind, expires_at=now + LIFETIME)
        follow_up.update(due_at=None, queued_at=now, message=message)


def is_with_staff(chat: Chat) -> bool:
    """Whether the chat is silenced.

    A number with no assistant does not count: it still follows up, and staff answer.
    """
    silence = why_silent(chat)
    return silence is not None and silence.reason != SilenceReason.NO_RESPONDER
