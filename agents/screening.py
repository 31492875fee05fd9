"""The rules that come before any responder. They need no network, so they run with the chat locked."""

from agents.dialogue.desk import last_words
from agents.turn import Turn
from channels_app.access import admit
from channels_app.models import SilenceReason
from channels_app.silence import why_silent
from tenants.attention import ask_for_attention, open_items
from tenants.models import AttentionKind


def screen(turn: Turn) -> bool:
    """Say whether a responder should answer. If not, the burst has been dealt with or shown to staff."""
    chat = turn.chat
    if silence := why_silent(chat):
        no_responder = silence.reason == SilenceReason.NO_RESPONDER
        if no_responder or not open_items(chat).filter(kind=AttentionKind.HANDOFF).exists():
            kind = AttentionKind.NO_RESPONDER if no_responder else AttentionKind.WAITING
            ask_for_attention(kind, chat, last_words(chat))
        return False
    return admit(chat)
