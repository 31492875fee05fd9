"""Bookings that staff must approve: those whose phone cannot be proved, and those that the page cannot finish."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone, translation
from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy
from django.utils.translation import gettext as _

from channels_app.contacts.records import contact_with_phone
from channels_app.conversations.chats import lock_chat
from channels_app.models import Access
from common.errors import Conflict
from common.phones import display_phone
from common.round_trips import with_round_trips
from scheduling.models import WebBooking
from scheduling.web import limits, proofs, records
from scheduling.web.bookings import close, keep_holding, lock
from scheduling.web.page import whatsapp_digits
from scheduling.wording import spoken_time
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.clinics.hours import after_working_time
from tenants.models import AttentionItem, AttentionKind, User
from tenants.scope import current_clinic

State = WebBooking.State
HELD_FOR_WORKING_TIME = timedelta(hours=4)
UNPROVED = gettext_lazy("Nobody has proved this phone, so call it before you approve.")


def staff_requests() -> QuerySet[WebBooking]:
    return WebBooking.objects.filter(requested_at__isnull=False)


def can_be_proved(booking: WebBooking) -> bool:
    return bool(whatsapp_digits() or proofs.number_that_texts(booking.phone))


@transaction.atomic
def ask_staff_instead(booking: WebBooking, visitor: HttpRequest) -> None:
    """For a visitor whose only way to prove the phone has gone down since they began."""
    lock(booking)
    if proofs.awaits_code(booking) and not can_be_proved(booking):
        request_unproved(booking, visitor)


def request_unproved(booking: WebBooking, visitor: HttpRequest) -> None:
    limits.spend_a_request(booking.phone, visitor)
    hand_to_staff(booking, UNPROVED)


def hand_to_staff(booking: WebBooking, reason: str | Promise) -> None:
    clinic, now = current_clinic(), timezone.now()
    booking.update(state=State.REQUESTED, requested_at=now, due_at=None, problem="", texted_code="")
    keep_holding(booking, after_working_time(clinic, now, HELD_FOR_WORKING_TIME))
    with translation.override(clinic.language):
        when = spoken_time(booking.starts_at) if booking.starts_at else gettext("Waitlist")
        detail = f"{booking.service}, {when} · {display_phone(booking.phone)} · {reason}"
    ask_for_attention(AttentionKind.BOOKING_REQUEST, booking, detail)


def _lock_undecided(booking: WebBooking) -> None:
    lock(booking)
    if booking.state != State.REQUESTED:
        raise Conflict(gettext("This request has already been decided."))


@with_round_trips
@transaction.atomic
def approve(booking: WebBooking, *, by: User) -> None:
    _lock_undecided(booking)
    contact = booking.contact or contact_with_phone(booking.phone)
    if contact.access == Access.REJECTED:
        raise Conflict(gettext("This contact is blocked. Approve them first."))
    records.carry_out(booking, records.need_of(booking, contact), is_approved=True)
    resolve(open_items(booking), by=by)


@transaction.atomic
def decline(booking: WebBooking, *, by: User) -> None:
    chat = lock_chat(booking.chat_id) if booking.chat_id else None
    _lock_undecided(booking)
    with translation.override(booking.language):
        close(booking, _("The clinic could not confirm this request. Please contact the clinic."))
    if chat:
        proofs.reply(chat, booking.problem)
    resolve(open_items(booking), by=by)


def refuse_to_resolve(item: AttentionItem, **signal: Any) -> None:
    """The visitor would wait for an answer that nobody is going to give."""
    if WebBooking.objects.filter(pk=item.subject_id, state=State.REQUESTED).exists():
        raise Conflict(gettext("Open the request, and approve or decline it."))
