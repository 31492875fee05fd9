"""Proving a phone: the visitor sends us a code on WhatsApp, or types one that we texted."""

import re
import secrets
from datetime import timedelta
from urllib.parse import quote

import phonenumbers
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone, translation
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from channels_app.contacts.records import change_contact, chat_with
from channels_app.conversations.silence import why_silent
from channels_app.models import Access, Channel, Chat, Contact, Instance, Message, Origin, SilenceReason
from channels_app.outbound.outbox import queue_message
from channels_app.outbound.routes import texting_instances
from channels_app.providers.events import Party
from common.errors import Conflict, Refusal
from common.phones import is_landline, keys_of
from common.text import words_in
from common.wakeups import wake
from scheduling.models import WebBooking
from scheduling.web import limits
from scheduling.web.bookings import CODE_LENGTH, CODE_PREFIX, close, hold_time, keep_holding, lock
from scheduling.web.page import is_open, page_url, sms_number, whatsapp_digits
from tenants.accounts.attempts import TooManyAttempts
from tenants.scope import current_clinic

State = WebBooking.State
CODE = re.compile(rf"\b{CODE_PREFIX}[0-9A-Z]{{{CODE_LENGTH}}}\b", re.IGNORECASE | re.ASCII)
FINISH_TASK = "scheduling.tasks.finish_web_booking"
TEXT_LIFETIME = timedelta(minutes=10)


def whatsapp_text(code: str) -> str:
    return _("Hello! My booking code is %(code)s") % {"code": code}


def whatsapp_link(booking: WebBooking, digits: str) -> str:
    return f"https://wa.me/{digits}?text={quote(whatsapp_text(booking.code))}"


def take_code(chat: Chat, message: Message) -> bool:
    """Act on a code in a contact's message, whoever answers the locked chat. Return whether it said nothing else."""
    written, traits = CODE.search(message.text), chat.instance.traits
    if written is None or chat.contact.is_group or traits.is_simulated or not traits.proves_sender:
        return False
    booking = WebBooking.objects.select_for_update(no_key=True).filter(code=written[0].upper()).first()
    if not is_open() or (booking is None and not _is_only_a_code(message.text, written[0])):
        return False  # an ordinary message, which the assistant or staff answer
    with translation.override(booking.language if booking else chat.contact.spoken_language):
        reply(chat, _answer_to_code(chat, booking, message), is_private=message.is_private)
    return _is_only_a_code(message.text, written[0])


def _is_only_a_code(text: str, code: str) -> bool:
    ours = set()
    for language in current_clinic().offered_languages:
        with translation.override(language):
            ours.update(words_in(whatsapp_text(code)))
    return set(words_in(text)) <= ours


def _answer_to_code(chat: Chat, booking: WebBooking | None, message: Message) -> str:
    """Nothing is said of the booking to any phone but its own."""
    contact = chat.contact
    if booking and booking.contact_id == contact.pk and booking.state != State.CLOSED:
        return _("We already have this code, so there is no need to send it again.")
    if booking is None or booking.state != State.PROVING or message.written_at > booking.expires_at:
        return _("This code is no longer valid. To book, please start again: %(link)s") % {"link": page_url()}
    # Where WhatsApp hides the phone, the visit goes to whoever wrote, and the typed phone is not used.
    if contact.phone and contact.phone not in keys_of(booking.phone):
        booking.update(
            problem=_("The code came from another phone. Send it from the one that you gave, or change that.")
        )
        return _("This code is for another phone number. On the booking page, change the number to this one.")
    _prove(booking, contact, chat)
    wake(FINISH_TASK, booking.clinic_id, booking.pk)
    return ""


def reply(chat: Chat, text: str, *, is_private: bool = False) -> None:
    """Answer in a locked chat, unless a person has it or the clinic chose not to hear from it."""
    silence = why_silent(chat) if text else None
    if not text or (silence and silence.reason != SilenceReason.NO_RESPONDER):
        return
    # No loop guard counts these replies, so someone who keeps sending codes hears each only once.
    if not chat.messages.filter(text=text, created_at__gt=timezone.now() - TEXT_LIFETIME).exists():
        queue_message(chat, text, origin=Origin.AUTOMATIC, is_private=is_private)


def _prove(booking: WebBooking, contact: Contact, chat: Chat | None) -> None:
    now = timezone.now()
    booking.update(state=State.PROVED, contact=contact, chat=chat, due_at=now, problem="", texted_code="")
    keep_holding(booking, now + hold_time())


def number_that_texts(phone: str) -> Instance | None:
    """Only mobiles in the clinic's or the number's own country are texted: abroad is where SMS fraud pays."""
    number = sms_number()
    if number is None or is_landline(phone):
        return None
    parsed, home = phonenumbers.parse(phone), {current_clinic().country}
    if number.phone_number_id:
        home.add(phonenumbers.region_code_for_number(phonenumbers.parse(number.phone_number_id)) or "")
    region = phonenumbers.region_code_for_number(parsed)
    return number if (region or phonenumbers.region_code_for_country_code(parsed.country_code or 0)) in home else None


def chat_for_a_text(phone: str) -> Chat | None:
    """The locked chat in which a code can be texted to this phone."""
    number = number_that_texts(phone)
    return chat_with(number, Party(address=phone, phone=phone)) if number else None


@transaction.atomic
def text_code(booking: WebBooking, visitor: HttpRequest) -> None:
    chat = chat_for_a_text(booking.phone)
    lock(booking)
    if not awaits_code(booking):
        return
    if chat is None:
        raise Conflict(_("We cannot send a text message to this number."))
    if booking.texted_at and timezone.now() < booking.texted_at + limits.BETWEEN_TEXTS:
        raise TooManyAttempts(_("We have just sent the code. Give it half a minute."))
    queue_text(booking, chat, visitor)


def queue_text(booking: WebBooking, chat: Chat, visitor: HttpRequest) -> None:
    """A blocked or opted-out phone gets no text, and the page looks the same, so that it tells a stranger nothing."""
    limits.spend_a_text(booking.phone, visitor)
    now = timezone.now()
    booking.update(texted_code=booking.texted_code or f"{secrets.randbelow(10**6):06}", texted_at=now, problem="")
    if chat.contact.opted_out_at or chat.contact.access == Access.REJECTED:
        return
    text = _("%(code)s is your code to book at %(clinic)s. If you did not ask for it, ignore this message.")
    text %= {"code": booking.texted_code, "clinic": current_clinic().name}
    # Private, so that neither the inbox nor a subscribed system shows the code.
    options = {"is_private": True, "expires_at": now + TEXT_LIFETIME, "details": {"is_a_code": True}}
    queue_message(chat, text, origin=Origin.AUTOMATIC, **options)


def awaits_code(booking: WebBooking) -> bool:
    return booking.state == State.PROVING and timezone.now() <= booking.expires_at


def _keep_to_sms(contact: Contact) -> None:
    """They passed over WhatsApp, where the notices of someone who has never written would go."""
    has_written = contact.chats.filter(last_received_at__isnull=False, instance__in=texting_instances()).exists()
    if whatsapp_digits() and not (contact.preferred_channel or has_written):
        change_contact(contact, preferred_channel=Channel.SMS)


def check_texted_code(booking: WebBooking, typed: str) -> None:
    """A wrong code is counted for good before it is refused."""
    with transaction.atomic():
        lock(booking)
        if not (awaits_code(booking) and booking.texted_code):
            return
        contact = Contact.objects.filter(phone__in=keys_of(booking.phone)).first()
        if contact and constant_time_compare(re.sub(r"\D", "", typed), booking.texted_code):
            _keep_to_sms(contact)
            _prove(booking, contact, None)
            return
        booking.update(wrong_codes=booking.wrong_codes + 1)
        if booking.wrong_codes >= limits.WRONG_CODES:
            close(booking, _("The code was wrong too many times."))
            return
    raise Refusal(_("That is not the code that we sent. Please check it."), field="code")
