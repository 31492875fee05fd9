"""What a contact's message sets off at once: before pairing, exclusion, pause, lateness and any responder."""

import re

from django.utils import translation
from django.utils.translation import gettext as _

from channels_app.contacts.consent import opt_in, opt_out
from channels_app.conversations.silence import command_in, interrupt, staff_hold, why_silent
from channels_app.models import Chat, ConsentSource, Message, Origin, SilenceReason
from channels_app.outbound.outbox import queue_message
from channels_app.safety.alarm import raise_alarm
from channels_app.safety.consent_rules import asks_to_start, asks_to_stop
from channels_app.safety.danger_rules import danger_in
from channels_app.safety.sms_keywords import obey_keyword
from common.text import fold

# An opt-out that also speaks of a visit, or asks something, still needs its answer.
SAYS_MORE = re.compile(
    r"\?|\b(?:consulta|horario|nao vou|(?:re|des)?marc|agend|exame|appointment|visit|book|reschedul)"
)


def react(chat: Chat, message: Message) -> bool:
    """Apply the rules to a message in its locked chat. Return whether that is all the answer it needs."""
    if chat.contact.is_group or message.is_private or not message.text:
        return False
    with translation.override(chat.contact.spoken_language):
        settled = obey_keyword(chat, message) or _obey_command(chat, message) or _note_consent(chat, message)
    if danger := danger_in(message.text):
        raise_alarm(chat, danger, message)
    return settled or danger is not None


def stop_messages(chat: Chat, message: Message) -> None:
    """Record the opt-out that `message` asked for, and acknowledge it once."""
    if opt_out(chat.contact, ConsentSource.MESSAGE, message=message) and not staff_hold(chat):
        text = _(
            "Done: we will send you no more reminders or notices. Your visits stay booked, and you can still write "
            'to us. To get them again, write "START".'
        )
        queue_message(chat, text, origin=Origin.AUTOMATIC)


def _note_consent(chat: Chat, message: Message) -> bool:
    if asks_to_stop(message.text):
        stop_messages(chat, message)
    elif chat.contact.opted_out_at and asks_to_start(message.text):
        opt_in(chat.contact, ConsentSource.MESSAGE, message=message)
        if not staff_hold(chat):
            queue_message(chat, _("Done: you will get our reminders and notices again."), origin=Origin.AUTOMATIC)
    else:
        return False
    return not SAYS_MORE.search(fold(message.text))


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
