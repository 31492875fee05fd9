"""The notice for a WhatsApp call that nobody took."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from channels_app.contacts.records import chat_with
from channels_app.conversations.chats import lock_chat
from channels_app.conversations.silence import why_silent
from channels_app.models import ChatJob, Instance, Origin, SilenceReason
from channels_app.outbound.outbox import queue_message
from channels_app.providers.events import Called, CallState
from common.wakeups import wake
from tenants.clinics.translations import own_text

# WhatsApp has stopped ringing after this long, whether or not it tells us.
RINGS_FOR = timedelta(seconds=60)
# Time for a late "answered" event, which can arrive after "ended".
LATE_ANSWER = timedelta(seconds=5)
# Someone who keeps calling is told once, and a call older than this is past answering.
SAME_OCCASION = timedelta(hours=1)
# No missed-call notice goes out under these silences: the caller is unwanted, or staff are talking to them.
UNTOLD = {
    SilenceReason.IGNORED,
    SilenceReason.REJECTED,
    SilenceReason.EXCLUDED,
    SilenceReason.SUSPENDED,
    SilenceReason.STAFF,
}


def note_call(instance: Instance, event: Called) -> None:
    now = timezone.now()
    if not instance.answers_missed_calls or now - event.at > SAME_OCCASION:
        return
    due_at = {CallState.RINGING: event.at + RINGS_FOR, CallState.ENDED: now + LATE_ANSWER}.get(event.state)
    call = ChatJob.objects.filter(instance=instance, kind=ChatJob.Kind.MISSED_CALL, key=event.call_id).first()
    if call is None and event.state == CallState.ENDED:
        return  # the clinic's own call, or one whose offer is still on its way
    if call is None:
        chat = chat_with(instance, event.party)
        call = ChatJob.objects.create(
            instance=instance, chat=chat, kind=ChatJob.Kind.MISSED_CALL, key=event.call_id, due_at=due_at
        )
    else:
        ChatJob.objects.filter(pk=call.pk, due_at__isnull=False).update(
            due_at=due_at and call.due_at and min(due_at, call.due_at)
        )
    if due_at:
        wake("channels_app.tasks.run_errand", instance.clinic_id, call.pk, at=due_at)


@transaction.atomic
def answer_missed_call(call: ChatJob) -> None:
    chat, now = lock_chat(call.chat_id), timezone.now()
    if chat is None or not ChatJob.objects.filter(pk=call.pk, due_at__lte=now).update(due_at=None):
        return
    silence = why_silent(chat)
    told = chat.messages.filter(details__has_key="missed_call", written_at__gt=now - SAME_OCCASION)
    if chat.contact.opted_out_at or (silence and silence.reason in UNTOLD) or told.exists():
        return
    with translation.override(chat.contact.spoken_language):
        text = own_text(chat.instance, "missed_call_text") or _(
            "We could not take your call. Write to us here and we will help you."
        )
    queue_message(chat, text, origin=Origin.AUTOMATIC, details={"missed_call": True})
