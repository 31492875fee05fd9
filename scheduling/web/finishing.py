"""Making the booking once its phone is proved, or saying why it cannot be made."""

from datetime import timedelta
from decimal import Decimal

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone, translation
from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from channels_app.conversations.chats import lock_chat
from channels_app.models import Access, Channel, Contact
from common.errors import Refusal
from common.round_trips import with_round_trips
from scheduling.availability.need import Need
from scheduling.booking.queries import passes_future_limit
from scheduling.errors import AgendaRefused, AgendaUnavailable
from scheduling.models import Appointment, WebBooking
from scheduling.payments.pricing import deposit_for, price_of
from scheduling.web import limits, records
from scheduling.web.bookings import close, hold_time, keep_holding, lock
from scheduling.web.links import visit_url
from scheduling.web.page import is_open, page_path
from scheduling.web.proofs import reply
from scheduling.web.requests import hand_to_staff
from scheduling.wording import appointment_time, spoken_price

State = WebBooking.State
# Longer than the calls of one booking in an outside agenda take.
LEASE = timedelta(minutes=1)
MAX_ATTEMPTS = 3
TOO_MANY = gettext_lazy("The phone is proved, and has as many future visits as it may book by itself.")
NO_ANSWER = gettext_lazy("The phone is proved, but the agenda gave no clear answer. Check it before you approve.")
REFUSED = gettext_lazy("The phone is proved, but the agenda did not take the visit.")
DECEASED = gettext_lazy("The phone is proved, but a death was reported of the patient with this name.")


def finish(booking_id: int) -> None:
    """The page and a worker may both try, so the booking is claimed first."""
    now = timezone.now()
    due = WebBooking.objects.filter(pk=booking_id, due_at__lte=now)
    if due.update(due_at=now + LEASE, attempts=F("attempts") + 1):
        _finish(booking_id)


@with_round_trips
@transaction.atomic
def _finish(booking_id: int) -> None:
    booking = WebBooking.objects.get(pk=booking_id)
    chat = lock_chat(booking.chat_id) if booking.chat_id else None
    lock(booking)
    if booking.state != State.PROVED or booking.contact is None:
        return
    with translation.override(booking.language):
        answer = _decide(booking, booking.contact)
    if chat:
        reply(chat, answer)


def _decide(booking: WebBooking, contact: Contact) -> str:
    """Return what to say in the chat, beyond the notice that any new visit gets."""
    if not is_open() or contact.access == Access.REJECTED:
        return _turn_away(booking)
    if booking.attempts > MAX_ATTEMPTS:
        return _leave_to_staff(booking, NO_ANSWER)
    need = records.need_of(booking, contact)
    if reason := _needs_approval(booking, need, contact):
        return _leave_to_staff(booking, reason) if limits.may_ask_again(contact) else _turn_away(booking)
    if _costs_more(booking, need):
        text = _("Your visit is not booked yet: its price is %(price)s. To accept that, go back to the booking page.")
        return text % {"price": spoken_price(booking.price or booking.deposit or Decimal(0))}
    try:
        with transaction.atomic():
            records.carry_out(booking, need)
    except AgendaRefused as refusal:
        return _leave_to_staff(booking, format_lazy("{} {}", REFUSED, refusal))
    except AgendaUnavailable:
        return _leave_to_staff(booking, NO_ANSWER)
    except Refusal as refusal:
        close(booking, str(refusal))
        again = {"reason": refusal, "link": settings.PUBLIC_BASE_URL + page_path()}
        return _("We could not book your visit. %(reason)s You can choose again here: %(link)s") % again
    return _confirmation(booking, contact)


def _needs_approval(booking: WebBooking, need: Need, contact: Contact) -> Promise | None:
    if need.patient and not need.patient.gets_notices:
        return DECEASED
    return TOO_MANY if booking.starts_at and passes_future_limit(contact, 1) else None


def _turn_away(booking: WebBooking) -> str:
    close(booking, _("We could not book this here. Please contact the clinic."))
    return booking.problem


def _leave_to_staff(booking: WebBooking, reason: Promise) -> str:
    hand_to_staff(booking, reason)
    return _("Your visit is not booked yet. Our team has your request, and will get back to you.")


def _costs_more(booking: WebBooking, need: Need) -> bool:
    """If it does, the new terms wait for the patient's yes. A lower price needs none."""
    if not (booking.starts_at and booking.professional):
        return False
    price = price_of(need, booking.professional, booking.starts_at)
    deposit = deposit_for(need, price)
    if (price or 0) <= (booking.price or 0) and (deposit or 0) <= (booking.deposit or 0):
        return False
    booking.update(state=State.NEW_PRICE, price=price, deposit=deposit, due_at=None, attempts=0)
    keep_holding(booking, timezone.now() + hold_time())
    return True


def _confirmation(booking: WebBooking, contact: Contact) -> str:
    visit = booking.appointment
    if visit is None:
        text = _("%(patient)s is on the waitlist for %(service)s. If a time opens, I will write here.")
        notices = _('You turned our notices off. Write "START" so that I can tell you.') if contact.opted_out_at else ""
        return f"{text % {'patient': booking.name, 'service': booking.service}} {notices}".strip()
    if not contact.opted_out_at and contact.preferred_channel in ("", Channel.WHATSAPP):
        return ""
    # No notice goes to this chat, but its message is owed an answer.
    if visit.status == Appointment.Status.AWAITING_DEPOSIT:
        text = _("We are holding %(when)s for you. To book it, pay the deposit: %(link)s")
    else:
        text = _("Your visit is booked for %(when)s. See or change it: %(link)s")
    return text % {"when": appointment_time(visit), "link": visit_url(visit)}


def accept_price(booking: WebBooking, seen: str) -> None:
    """`seen` is the `terms_of` the page that was answered."""
    with transaction.atomic():
        lock(booking)
        if booking.state == State.NEW_PRICE and seen == terms_of(booking.price, booking.deposit):
            booking.update(state=State.PROVED, due_at=timezone.now())
    finish(booking.pk)


def terms_of(price: Decimal | None, deposit: Decimal | None) -> str:
    return "/".join("" if amount is None else f"{amount:.2f}" for amount in (price, deposit))
