"""A chat that is still somebody's after the pause that their last message started has run out."""

from channels_app.conversations.quiet_handoffs import SPEAKERS, patient_signed_off
from channels_app.models import Chat, Kind, Message, Origin


def awaiting_follow_up(chat: Chat) -> Message | None:
    """The staff message that the patient is following up: the clinic's last word in an assigned, unresolved chat."""
    if chat.assignee_id is None:
        return None
    said = chat.messages.filter(is_private=False).exclude(kind=Kind.REACTION)
    last = said.filter(origin__in=[Origin.HUMAN, Origin.AGENT]).order_by("pk").last()
    if last is None or last.origin != Origin.HUMAN or (chat.resumed_at and chat.resumed_at >= last.created_at):
        return None
    return None if patient_signed_off(said.filter(origin__in=SPEAKERS)) else last
