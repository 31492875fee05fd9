"""Putting a chat aside until a time. It comes back by the clock alone, so no task has to run."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.conversations.chats import relock
from channels_app.conversations.inbox import has_unseen
from channels_app.models import Chat
from common.errors import Conflict, Refusal
from tenants.attention import items_about
from tenants.models import AttentionItem

LONGEST = timedelta(days=366)


def _urgent_items() -> QuerySet[AttentionItem]:
    return items_about(Chat).filter(resolved_at=None, urgent=True)


def is_snoozed() -> Q:
    """A chat with an urgent item is never snoozed, whenever the item came."""
    return Q(snoozed_until__gt=timezone.now()) & ~Q(pk__in=_urgent_items().values("subject_id"))


@transaction.atomic
def snooze(chat: Chat, until: datetime | None, *, seen: int | None = None) -> None:
    """None ends the snooze. `seen` is the newest message on the person's screen."""
    relock(chat)
    if until == chat.snoozed_until:
        return
    if until is None:
        chat.update(snoozed_until=None)
        return
    if not timezone.now() < until <= timezone.now() + LONGEST:
        raise Refusal(_("Choose a time in the future, within a year."), field="snoozed_until")
    if _urgent_items().filter(subject_id=chat.pk).exists():
        raise Conflict(_("Something urgent waits in this conversation, so it cannot be snoozed."))
    if seen is not None and has_unseen(chat, seen):
        raise Conflict(_("A new message has just arrived. Read it before you snooze the conversation."))
    chat.update(snoozed_until=until, resolved_at=None)
