"""What a contact's message sets off at once: before pairing, exclusion, pause, lateness and any responder."""

import re
from collections.abc import Sequence

from django.conf import settings
from django.utils import translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from channels_app.contacts.consent import opt_in, opt_out
from channels_app.conversations.chats import BURST_READ, unanswered_before
from channels_app.conversations.silence import command_in, interrupt, staff_hold, why_silent
from channels_app.models import Access, Chat, ConsentSource, Kind, Message, Origin, SilenceReason
from channels_app.outbound.outbox import queue_message
from channels_app.safety.alarm import raise_alarm
from channels_app.safety.auto_replies import is_from_a_busy_phone, own_words
from channels_app.safety.classifier import subjects_of
from channels_app.safety.consent_rules import asks_for_fewer, asks_to_start, asks_to_stop, is_taken_back, may_go_on
from channels_app.safety.danger_rules import danger_in
from channels_app.safety.sms_keywords import obey_keyword
from channels_app.safety.subjects import Subject
from common.text import fold
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

# A message that also speaks of a visit, or asks something, still needs its answer.
SAYS_MORE = re.compile(
    r"\?|\b(?:consulta|horario|nao vou|(?:re|des)?marc(?!o\b|h)|(?:re)?agend|exame|appointment|visit|book|reschedul"
    r"|citas?\b|turno|no voy|reprogram)"
)


def react(chat: Chat, message: Message) -> bool:
    """Apply the rules to a message in its locked chat. Return whether that is all the answer it needs."""
    if chat.contact.is_group or message.is_private or not message.text or "by_a_system" in message.details:
        return False
    if is_from_a_busy_phone(message.text):
        return True
    words, earlier = own_words(message.text), [each for each in unanswered_before(chat, message) if each.text]
    burst = _words_of([*earlier, message]) if earlier else words
    danger = danger_in(words) or danger_in(burst)
    with translation.override(chat.contact.spoken_language):
        settled = obey_keyword(chat, message) or _obey_command(chat, message)
        # With a turn to come, an opt-out that is only part of what they are typing waits for the rest.
        is_unfinished = message.awaits_turn and may_go_on(burst)
        if not settled and is_unfinished and not danger and asks_to_stop(words):
            message.update(details={**message.details, "may_opt_out": True})
        elif not settled and not (any(map(_may_opt_out, earlier)) and asks_for_fewer(words)):
            settled = _obey_words(chat, message, words, speaks=not danger)
    if danger:
        raise_alarm(chat, danger, message, burst)
        # The alarm answers the whole burst. An opt-out keeps its turn only if the whole still reads as one.
        answered = [each.pk for each in earlier if not (_may_opt_out(each) and asks_to_stop(burst))]
        chat.messages.filter(pk__in=answered).update(awaits_turn=False)
    elif settled and earlier and asks_to_stop(words) and may_go_on(earlier[-1].text):
        earlier[-1].update(awaits_turn=False)  # it was this opt-out's first half
    return settled or danger is not None


def react_to_burst(chat: Chat, burst: Sequence[Message]) -> bool:
    """Apply the rules to what only the finished burst shows. Return whether that is all the answer it needs."""
    waited = next((at for at, message in enumerate(burst) if _may_opt_out(message)), None)
    if chat.contact.is_group or (waited is None and len(burst) == 1):
        return False
    words = _words_of(burst)
    if waited is not None and not is_taken_back(burst[waited].text, _words_of(burst[waited + 1 :])):
        stop_messages(chat, burst[waited])
        return not SAYS_MORE.search(fold(words))
    # What one message says by itself was obeyed as it arrived.
    if waited is None and any(subjects_of(own_words(each.text)) for each in burst[-BURST_READ:]):
        return False
    return _obey_words(chat, burst[-1], words)


def _may_opt_out(message: Message) -> bool:
    return "may_opt_out" in message.details


def _words_of(burst: Sequence[Message]) -> str:
    """What the person wrote, as one text. A message may end in the middle of a phrase, so a space joins them."""
    written = (each for each in burst if each.kind != Kind.REACTION and "by_a_system" not in each.details)
    return " ".join(own_words(message.text) for message in written).strip()


def stop_messages(chat: Chat, message: Message) -> None:
    """Record the opt-out that `message` asked for, and acknowledge it once."""
    if opt_out(chat.contact, ConsentSource.MESSAGE, message=message) and not staff_hold(chat):
        text = _(
            "Done: we will send you no more reminders or notices. Your visits stay booked, and you can still write "
            'to us. To get them again, write "START".'
        )
        queue_message(chat, text, origin=Origin.AUTOMATIC)


def _obey_words(chat: Chat, message: Message, words: str, *, speaks: bool = True) -> bool:
    """Act on news of a death and on consent. Return whether the words need no other answer."""
    is_answered = Subject.DEATH in subjects_of(words) and note_death(chat, words, speaks=speaks)
    if asks_to_stop(words):
        stop_messages(chat, message)
    elif chat.contact.opted_out_at and asks_to_start(words) and not _opted_out_after(chat, message):
        opt_in(chat.contact, ConsentSource.MESSAGE, message=message)
        if not staff_hold(chat):
            queue_message(chat, _("Done: you will get our reminders and notices again."), origin=Origin.AUTOMATIC)
    elif not (is_answered or (asks_for_fewer(words) and _pass_on_request_for_fewer(chat, words, speaks=speaks))):
        return False
    return not SAYS_MORE.search(fold(words))


def _opted_out_after(chat: Chat, message: Message) -> bool:
    """A message that a catch-up brings in may be older than an opt-out whose webhook got through."""
    return chat.contact.consent_changes.filter(granted=False, message__written_at__gt=message.written_at).exists()


def note_death(chat: Chat, words: str, *, speaks: bool = True) -> bool:
    """Tell staff of a death, and hold the notices of this phone's patients. Return whether the writer was answered."""
    has_patients = import_string(settings.DEATH_HOLD)(chat.contact, words)
    if not has_patients:
        ask_for_attention(AttentionKind.DEATH, chat, words)
    if not (speaks and _may_speak(chat)):
        return False
    text = _("I am very sorry for your loss. I have told our team.")
    held = _("No reminders will come to this number until they have read your message.") if has_patients else ""
    queue_message(chat, f"{text} {held}".strip(), origin=Origin.AUTOMATIC)
    return True


def _pass_on_request_for_fewer(chat: Chat, words: str, *, speaks: bool) -> bool:
    """Consent is all or nothing, so only staff can stop one kind of message. Return whether the writer was answered."""
    ask_for_attention(AttentionKind.FEWER_MESSAGES, chat, words)
    if not (speaks and _may_speak(chat)):
        return False
    text = _("I have passed your request to our team.")
    rest = "" if chat.contact.opted_out_at else _('Your reminders still come. To stop all our messages, write "STOP".')
    queue_message(chat, f"{text} {rest}".strip(), origin=Origin.AUTOMATIC)
    return True


def _may_speak(chat: Chat) -> bool:
    is_admitted = chat.instance.business_mode or chat.contact.access == Access.AUTHORIZED
    return is_admitted and why_silent(chat) is None


def _obey_command(chat: Chat, message: Message) -> bool:
    command = command_in(message.text)
    if command == "pause":
        was_speaking = why_silent(chat) is None
        interrupt(chat, SilenceReason.PATIENT)
        if was_speaking:
            text = _("The assistant is paused, and our team will read your messages. Write /resume to bring it back.")
            queue_message(chat, text, origin=Origin.AUTOMATIC)
    elif command == "resume":
        lifted, _counts = chat.silences.filter(reason=SilenceReason.PATIENT).delete()
        if why_silent(chat) or not lifted:
            return False  # an ordinary message: staff see that the patient is waiting, or the assistant answers
        queue_message(chat, _("The assistant is back. How can I help?"), origin=Origin.AUTOMATIC)
    return command is not None
