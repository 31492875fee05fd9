"""The rules that come before any responder. They need no network, so they run with the chat locked."""

from datetime import timedelta

from django.utils import timezone

from agents.dialogue.answers import plain_answer
from agents.dialogue.attendance import record_confirmation
from agents.dialogue.meanwhile import may_book_meanwhile
from agents.engine import loop_guard
from agents.engine.outreach_answers import settles_outreach
from agents.engine.state import Turn
from agents.models import AgentCall
from agents.reader.phrases import is_plain_no, is_plain_yes
from channels_app.contacts.access import admit
from channels_app.contacts.addresses import is_listed, party_named
from channels_app.conversations.assigned import awaiting_follow_up
from channels_app.conversations.handoff import ask_staff, last_words
from channels_app.conversations.quiet_handoffs import end_if_quiet
from channels_app.conversations.silence import why_silent
from channels_app.models import AgentHook, Kind, Message, Silence, SilenceReason
from channels_app.safety.alarm import keep_watch
from channels_app.safety.auto_replies import is_auto_reply
from channels_app.safety.reflexes import react_to_burst
from tenants.attention import ask_for_attention, open_items
from tenants.models import AttentionKind

SKIPPED = AgentCall.Status.SKIPPED
# Silences for contacts whom the clinic chose not to hear from.
UNWANTED = {SilenceReason.IGNORED, SilenceReason.GROUP, SilenceReason.REJECTED}
ALREADY_WITH_STAFF = [AttentionKind.HANDOFF, AttentionKind.CRISIS, AttentionKind.EMERGENCY]
LEFT_TO_ASSIGNEE_FOR = timedelta(hours=24)
BUILTIN_STALE_AFTER = timedelta(hours=12)
OUTSIDE_STALE_AFTER = timedelta(minutes=5)
# In the `details` of a message that gets another turn when sending is resumed.
LEFT_WHILE_SUSPENDED = "left_while_suspended"


def screen(turn: Turn) -> bool:
    """Say whether a responder should answer. If not, the burst has been dealt with or shown to staff.

    A turn with a head start may be screened twice, so a rule that acts and still passes it on needs the whole pause.
    """
    if react_to_burst(turn.chat, turn.burst):
        turn.log(SKIPPED, "safety_rule")
        return False
    silence = why_silent(turn.chat, may_have_silences=turn.may_have_silences)
    if silence:
        turn.require_whole_pause()
    if silence and silence.is_routine and end_if_quiet(turn.chat, silence):
        silence = why_silent(turn.chat)
    if silence and (words := _written_by_a_person(turn)):
        keep_watch(turn.chat, words)
    if (silence or turn.hook.is_outside) and _confirms_appointments(turn) and silence:
        turn.log(SKIPPED, "confirmed")
        return False
    if silence and silence.reason == SilenceReason.NO_RESPONDER and settles_outreach(turn):
        turn.log(SKIPPED, "outreach")
        return False
    if silence and turn.text and may_book_meanwhile(turn.chat, silence):
        turn.handoff = silence
    elif silence:
        leave_to_staff(turn, silence)
        return False
    if not admit(turn.chat):
        turn.log(SKIPPED, "pairing")
        return False
    if not (_keep_what_can_be_answered(turn) and _is_fresh(turn) and loop_guard.allows(turn)):
        return False
    if silence is None and settles_outreach(turn):
        turn.log(SKIPPED, "outreach")
        return False
    if silence is None:
        _tell_assignee(turn)
    return True


def _tell_assignee(turn: Turn) -> None:
    """The pause after a staff message runs out, but the patient may still be waiting for whoever wrote it."""
    followed_up = awaiting_follow_up(turn.chat)
    if followed_up and not (turn.question and plain_answer(turn.question, turn.burst)):
        turn.require_whole_pause()
        ask_staff(turn.chat, turn.text)
        is_recent = timezone.now() - followed_up.created_at < LEFT_TO_ASSIGNEE_FOR
        turn.is_for_assignee = is_recent and bool(turn.hook.human_pause) and not turn.hook.is_outside


def _written_by_a_person(turn: Turn) -> str:
    """The burst's words, or the kind of file that was sent with none."""
    said = [message for message in turn.burst if message.kind not in (Kind.REACTION, Kind.STICKER)]
    return " ".join(message.text or message.get_kind_display() for message in said if not is_auto_reply(message.text))


def _confirms_appointments(turn: Turn) -> bool:
    """A plain yes to a reminder counts whoever answers this chat, or if nobody does."""
    request = plain_answer(turn.question, turn.burst) if turn.question else None
    return bool(
        request
        and request.goal == "confirm"
        and record_confirmation(turn.chat.contact, request)
        and not request.undecided
    )


def leave_to_staff(turn: Turn, silence: Silence) -> None:
    chat = turn.chat
    turn.log(AgentCall.Status.PAUSED if silence.until else SKIPPED, silence.reason)
    if silence.reason == SilenceReason.SUSPENDED:
        for message in turn.burst:
            message.update(details={**message.details, LEFT_WHILE_SUSPENDED: True})
    if silence.reason == SilenceReason.NO_RESPONDER:
        ask_for_attention(AttentionKind.NO_RESPONDER, chat, last_words(chat))
    elif silence.reason not in UNWANTED and not open_items(chat).filter(kind__in=ALREADY_WITH_STAFF).exists():
        ask_for_attention(AttentionKind.WAITING, chat, last_words(chat))


def _keep_what_can_be_answered(turn: Turn) -> bool:
    kept = []
    for message in turn.burst:
        if reason := _reason_to_skip(turn, message):
            turn.log(SKIPPED, reason)
        else:
            kept.append(message)
    if kept:
        turn.burst, turn.call.message = kept, kept[-1]
        turn.log(AgentCall.Status.OK, "")
    return bool(kept)


def _reason_to_skip(turn: Turn, message: Message) -> str | None:
    sender = message.details.get("sender")
    if sender and is_listed(turn.hook.ignore, party_named(sender, field="sender").phone, sender):
        return "ignored"
    if message.kind == Kind.REACTION:
        is_an_answer = is_plain_yes(message.text, "confirm") or is_plain_no(message.text)
        return None if is_an_answer and not turn.hook.is_outside else "reaction"
    if turn.hook.is_outside:
        if message.kind == Kind.UNKNOWN:
            ask_for_attention(AttentionKind.ATTACHMENT, turn.chat, Kind.UNKNOWN.label)
            return "unsupported"
    elif message.kind == Kind.STICKER:
        return "sticker"
    elif "by_a_system" in message.details or is_auto_reply(message.text):
        ask_for_attention(AttentionKind.AUTO_REPLY, turn.chat, message.text)
        return "auto_reply"
    return None


def stale_after(hook: AgentHook) -> timedelta:
    return max(OUTSIDE_STALE_AFTER, hook.timeout * 2) if hook.is_outside else BUILTIN_STALE_AFTER


def _is_fresh(turn: Turn) -> bool:
    if timezone.now() - max(message.written_at for message in turn.burst) <= stale_after(turn.hook):
        return True
    turn.log(SKIPPED, "stale")
    ask_for_attention(AttentionKind.STALE, turn.chat, last_words(turn.chat))
    return False
