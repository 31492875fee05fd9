"""A visitor sends the form: hold the time, and begin whichever proof the clinic can offer."""

from django.db import transaction
from django.http import HttpRequest

from common.round_trips import with_round_trips
from scheduling.availability.need import Need, Slot
from scheduling.models import WebBooking
from scheduling.web import proofs, requests
from scheduling.web.bookings import open_booking
from scheduling.web.page import whatsapp_digits


@with_round_trips
@transaction.atomic
def start_booking(booking: WebBooking, need: Need, slot: Slot | None, visitor: HttpRequest) -> None:
    """With no `slot`, it is for the waitlist. Nothing here depends on whether the name or the phone is on file."""
    by_whatsapp = bool(whatsapp_digits())
    chat = None if by_whatsapp else proofs.chat_for_a_text(booking.phone)  # a chat is locked before a professional
    open_booking(booking, need, slot, visitor)
    if chat:
        proofs.queue_text(booking, chat, visitor)
    elif not by_whatsapp:
        requests.request_unproved(booking, visitor)
