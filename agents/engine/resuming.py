"""Going back to what patients wrote while sending was suspended."""

from django.db import transaction
from django.utils import timezone

from agents.engine.screening import LEFT_WHILE_SUSPENDED, stale_after
from channels_app.conversations.chats import lock_chat
from channels_app.conversations.silence import why_silent
from channels_app.inbound.turns_due import schedule_turn
from channels_app.models import AgentHook, Chat, Origin
from tenants.attention import items_about, open_items, resolve
from tenants.models import AttentionKind

SETTLED = (LEFT_WHILE_SUSPENDED, "may_opt_out")


def answer_after_suspension() -> None:
    """Each such chat has an open item, so whatever is not answered here, or a lost wake-up, leaves it with staff."""
    waiting = items_about(Chat).filter(kind=AttentionKind.WAITING, resolved_at=None).order_by("pk")
    for chat_id in list(waiting.values_list("subject_id", flat=True)):
        _answer(chat_id)


@transaction.atomic
def _answer(chat_id: int) -> None:
    chat = lock_chat(chat_id)
    # A turn under way is answering newer words, and would mark these as answered without reading them.
    if chat is None or chat.lease_token or why_silent(chat):
        return
    item = open_items(chat).filter(kind=AttentionKind.WAITING)
    last_answer = chat.messages.filter(origin__in=[Origin.HUMAN, Origin.AGENT]).order_by("pk").last()
    left = chat.messages.filter(
        details__has_key=LEFT_WHILE_SUSPENDED,
        pk__gt=last_answer.pk if last_answer else 0,
        written_at__gte=timezone.now() - stale_after(AgentHook.of(chat.instance)),
        deleted_at=None,
    )
    resolved = items_about(Chat).filter(subject_id=chat.pk, kind=AttentionKind.WAITING, resolved_at__isnull=False)
    if last_resolved := resolved.order_by("resolved_at").last():  # staff may have dealt with those words by phone
        left = left.filter(created_at__gt=last_resolved.resolved_at)
    fresh = list(left.order_by("pk")) if item.exists() else []
    if not fresh:
        return
    for message in fresh:
        # An opt-out was settled when they were first screened, and must not undo a "START" that came after it.
        details = {name: value for name, value in message.details.items() if name not in SETTLED}
        message.update(awaits_turn=True, details=details)
    resolve(item.filter(created_at__gte=fresh[0].created_at))  # an older item is about older messages too
    schedule_turn(chat)
