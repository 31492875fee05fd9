"""What resolving or reopening a needs-attention item does to its chat, so that it means the same as in the inbox."""

from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from channels_app.conversations.chats import lock_chat
from channels_app.conversations.inbox import give_back
from channels_app.conversations.quiet_handoffs import DANGER
from channels_app.conversations.silence import interrupt
from channels_app.models import Kind, Origin, SilenceReason
from common.errors import Conflict
from tenants.attention import open_items
from tenants.models import AttentionItem, AttentionKind, User

# The items that a silent assistant waits on. Any other is a task beside the conversation.
HOLDING_THE_CHAT = [
    *DANGER,
    AttentionKind.HANDOFF,
    AttentionKind.WAITING,
    AttentionKind.ASSISTANT_FAILED,
    AttentionKind.LOOP_GUARD,
]


def resolve_chat_of(item: AttentionItem, by: User, **signal: Any) -> None:
    chat = lock_chat(item.subject_id) if item.kind in HOLDING_THE_CHAT else None
    if chat is None or not open_items().filter(pk=item.pk).exists():
        return
    written = chat.messages.filter(origin=Origin.CONTACT, is_private=False).exclude(kind=Kind.REACTION)
    if chat.unread_count and written.filter(Q(created_at__gt=item.created_at) | Q(awaits_turn=True)).exists():
        raise Conflict(_("The patient has written since. Read it before you resolve the conversation."))
    if not open_items(chat).filter(kind__in=HOLDING_THE_CHAT).exclude(pk=item.pk).exists():
        give_back(chat, by=by)


def reopen_chat_of(item: AttentionItem, **signal: Any) -> None:
    if chat := lock_chat(item.subject_id):
        chat.update(resolved_at=None)
        if item.kind in [*DANGER, AttentionKind.HANDOFF]:
            interrupt(chat, SilenceReason.HANDOFF)
