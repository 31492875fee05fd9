"""Passing a handed-off chat on to the provider's own inbox, where that is where staff work."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from ulid import ULID

from channels_app.models import Chat, ChatJob, Message, SilenceReason
from channels_app.providers.base import OutcomeUnknown, ProviderError, TryLater
from channels_app.providers.registry import provider_for
from common.wakeups import wake
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.models import AttentionKind

WITH_STAFF = [SilenceReason.HANDOFF, SilenceReason.ERROR]
UNFINISHED = [AttentionKind.CRISIS, AttentionKind.EMERGENCY, AttentionKind.TRANSFER_FAILED]
MAX_ATTEMPTS = 4
# The wait before a retry outlasts the provider calls of one attempt.
RETRY = timedelta(minutes=1)


def request_transfer(chat: Chat) -> None:
    job = ChatJob.objects.create(
        instance=chat.instance, chat=chat, kind=ChatJob.Kind.TRANSFER, key=str(ULID()), due_at=timezone.now()
    )
    wake("channels_app.tasks.run_errand", chat.clinic_id, job.pk)


def transfer(job: ChatJob) -> None:
    now, chat = timezone.now(), job.chat
    if not ChatJob.objects.filter(pk=job.pk, due_at__lte=now).update(due_at=now + RETRY, attempts=F("attempts") + 1):
        return
    try:
        # Do not transfer a chat that staff have given back, or that a person has answered meanwhile.
        is_taken = chat.silences.filter(reason=SilenceReason.STAFF, until__gt=now).exists()
        if chat.silences.filter(reason__in=WITH_STAFF).exists() and not is_taken:
            provider_for(chat.instance).transfer(chat, _note(chat))
    except ProviderError as error:
        if isinstance(error, TryLater | OutcomeUnknown) and job.attempts + 1 < MAX_ATTEMPTS:
            return  # the sweep retries the transfer
        with transaction.atomic():
            ask_for_attention(AttentionKind.TRANSFER_FAILED, chat, str(error), urgent=True)
    job.update(due_at=None)


def end_handoff_if_closed(chat: Chat, message: Message) -> None:
    """End the handoff when the contact writes in a new session.

    In the provider's inbox, staff give a chat back by closing its session.
    """
    if "session" not in message.details or not (handoffs := chat.silences.filter(reason__in=WITH_STAFF)).exists():
        return
    before = chat.messages.filter(details__has_key="session", pk__lt=message.pk).order_by("pk").last()
    is_new = (
        before and before.details["session"] != message.details["session"] and before.written_at <= message.written_at
    )
    if is_new and not open_items(chat).filter(kind__in=UNFINISHED).exists():
        handoffs.delete()
        chat.update(resumed_at=timezone.now())
        resolve(open_items(chat).filter(kind=AttentionKind.HANDOFF))


def _note(chat: Chat) -> str:
    reasons = [f"{item.get_kind_display()}: {item.detail}".removesuffix(": ") for item in open_items(chat)[:3]]
    return "\n".join(reasons) or str(SilenceReason.HANDOFF.label)
