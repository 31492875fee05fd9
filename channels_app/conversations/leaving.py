"""The conversations of someone who leaves the staff."""

from typing import Any

from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from channels_app.conversations.chats import locked_chats
from channels_app.conversations.silence import running_silences
from channels_app.models import SilenceReason
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind, Membership
from tenants.scope import current_clinic

# A crisis, and a handoff that nobody has answered, still wait for a person.
BECAUSE_OF_THEM = Q(reason=SilenceReason.STAFF) | Q(is_routine=True, is_answered=True)


def release_chats_of(membership: Membership, **signal: Any) -> str:
    """The assistant answers again, and a colleague is asked to look at each one that was under way."""
    chats = list(locked_chats().filter(assignee=membership.user).order_by("pk"))
    with translation.override(current_clinic().language):
        detail = _("This conversation was with %(name)s, who has left the staff.") % {"name": membership.user}
    for chat in chats:
        if chat.unread_count or running_silences().filter(chat=chat).exists():
            ask_for_attention(AttentionKind.WAITING, chat, detail)
        has_resumed = chat.silences.filter(BECAUSE_OF_THEM).delete()[0]
        chat.update(assignee=None, resumed_at=timezone.now() if has_resumed else chat.resumed_at)
    return _("Conversations that are no longer assigned to anyone: %(count)s.") % {"count": len(chats)} if chats else ""
