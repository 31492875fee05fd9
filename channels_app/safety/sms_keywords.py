"""STOP, START and HELP by text message. The provider has already obeyed and answered the first two."""

from django.utils.translation import gettext as _

from channels_app.contacts.consent import opt_in, opt_out
from channels_app.models import Chat, ConsentSource, Contact, Message, Origin
from channels_app.outbound.outbox import queue_message
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind
from tenants.scope import current_clinic


def obey_keyword(chat: Chat, message: Message) -> bool:
    """Act on an SMS keyword. Return whether the message was one, and so needs no other answer."""
    match message.details.get("keyword"):
        case "stop":
            opt_out(chat.contact, ConsentSource.MESSAGE, message=message)
            if "cancel" in message.text.lower():
                ask_for_attention(AttentionKind.TEXTED_CANCEL, chat)
        case "start" if _stopped_by_sms(chat.contact):  # otherwise "yes" answers a question
            opt_in(chat.contact, ConsentSource.MESSAGE, message=message)
        case "help" if not chat.contact.opted_out_at:
            text = _(
                "%(clinic)s: text us to book or change a visit, or ask for a person. In an emergency, call your "
                "local emergency number. Reply STOP to get no more texts."
            )
            queue_message(chat, text % {"clinic": current_clinic()}, origin=Origin.AUTOMATIC)
        case _:
            return False
    return True


def _stopped_by_sms(contact: Contact) -> bool:
    last = contact.consent_changes.select_related("message").order_by("pk").last() if contact.opted_out_at else None
    return bool(last and (last.source == ConsentSource.CARRIER or (last.message and "keyword" in last.message.details)))
