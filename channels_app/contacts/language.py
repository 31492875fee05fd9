"""Following the language that a contact writes in."""

from channels_app.models import Contact, Kind, Message
from channels_app.safety.auto_replies import is_auto_reply, is_from_a_busy_phone
from common.language_guess import language_of
from tenants.scope import current_clinic

# By how many words a language must lead: to be a contact's first, to replace one recognised, and one chosen.
LEAD_AT_FIRST = 1
LEAD_TO_CHANGE = 2
LEAD_OVER_A_CHOICE = 4


def recognise_language(contact: Contact, message: Message) -> None:
    """Serve the contact in the language of their message, if it is clear and the clinic offers it."""
    if contact.is_group or message.is_private or message.kind == Kind.REACTION or not message.is_in_words:
        return
    lead = LEAD_OVER_A_CHOICE if contact.is_language_chosen else LEAD_TO_CHANGE if contact.language else LEAD_AT_FIRST
    language = language_of(message.text, current_clinic().offered_languages, lead=lead)
    if language in (None, contact.language):
        return
    if not (is_auto_reply(message.text) or is_from_a_busy_phone(message.text)):
        contact.update(language=language, is_language_chosen=False)
