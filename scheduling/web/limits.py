"""What strangers may use up through the page. docs/operator/limits.md states each figure."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from threading import Lock

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Contact
from common.phones import keys_of
from scheduling.availability.need import Slot
from scheduling.backends import agenda_for
from scheduling.models import BookingPage, Reservation, WebBooking
from tenants.accounts.attempts import Limit, TooManyAttempts, public_address
from tenants.api.limits import is_within_rate
from tenants.clinics.hours import DAY, day_start
from tenants.scope import current_clinic

HOUR = timedelta(hours=1)
STARTS = Limit("web-start", HOUR, per_pair=5, per_subject=8, per_address=10)
STARTS_FOR_A_CLINIC = 200
TEXTS = Limit("web-text", DAY, per_pair=5, per_subject=5, per_address=10)
BETWEEN_TEXTS = timedelta(seconds=30)
WRONG_CODES = 5
REQUESTS = Limit("web-request", DAY, per_pair=3, per_subject=3, per_address=5)
OPEN_REQUESTS = 30
OPEN_REQUESTS_OF_A_PROVED_PHONE = 3
# Each move sends a message.
MOVES = Limit("web-move", DAY, per_pair=5, per_subject=5, per_address=30)
HOLDS_FOR_A_CLINIC = 20
HOLDS_IN_A_DAY = 3
# These two are for a minute.
VIEWS_FOR_A_VISITOR = 240
SEARCHES_OF_AN_OUTSIDE_AGENDA = 60
SEARCHES_AT_ONCE = 4

# Each clinic's searches of an outside agenda that are under way in this process.
_searches, _searches_lock = Counter[int](), Lock()


class PageIsBusy(TooManyAttempts):
    def __init__(self) -> None:
        super().__init__(_("This page is very busy. Please try again in a minute."))


class PageIsFull(TooManyAttempts):
    """The clinic's count is used up, perhaps by others."""

    def __init__(self) -> None:
        super().__init__(_("We cannot take more requests here right now. Please contact the clinic."))


def _spend(limit: Limit, phone: str, visitor: HttpRequest) -> None:
    """Each clinic has its own counts, since a mobile carrier puts many people behind one address."""
    replace(limit, name=f"{limit.name}-{current_clinic().pk}").spend(min(keys_of(phone)), visitor)


def _spend_for_clinic(name: str, window: timedelta, most: int) -> None:
    """It also locks the clinic's count until the transaction ends, so that rivals are judged one at a time."""
    try:
        Limit(name, window, per_pair=most, per_subject=most, per_address=most).spend(current_clinic().pk)
    except TooManyAttempts:
        raise PageIsFull from None


def spend_a_start(phone: str, visitor: HttpRequest) -> None:
    _spend_for_clinic("web-starts", HOUR, STARTS_FOR_A_CLINIC)
    _spend(STARTS, phone, visitor)


def spend_a_text(phone: str, visitor: HttpRequest) -> None:
    _spend_for_clinic("web-texts", DAY, BookingPage.current().texts_per_day)
    _spend(TEXTS, phone, visitor)


def spend_a_request(phone: str, visitor: HttpRequest) -> None:
    if WebBooking.objects.filter(state=WebBooking.State.REQUESTED, contact=None).count() >= OPEN_REQUESTS:
        raise PageIsFull
    _spend(REQUESTS, phone, visitor)


def may_ask_again(contact: Contact) -> bool:
    """Each request holds its time for hours, so over a weekend one phone could otherwise hold a whole agenda."""
    waiting = WebBooking.objects.filter(state=WebBooking.State.REQUESTED, contact=contact)
    return waiting.count() < OPEN_REQUESTS_OF_A_PROVED_PHONE


def may_hold(slot: Slot) -> bool:
    """Past these limits a booking goes on with no hold: refusing it would let a stranger shut patients out."""
    held = Reservation.objects.filter(
        web_booking__isnull=False, web_booking__contact=None, room=None, held_until__gt=timezone.now()
    )
    day = timezone.localdate(slot.starts_at)
    that_day = held.filter(
        professional=slot.professional, starts_at__gte=day_start(day), starts_at__lt=day_start(day + DAY)
    )
    return held.count() < HOLDS_FOR_A_CLINIC and that_day.count() < HOLDS_IN_A_DAY


def may_view(visitor: HttpRequest) -> bool:
    address = public_address(visitor)
    return not address or is_within_rate(f"web@{address}", VIEWS_FOR_A_VISITOR)


@contextmanager
def searching() -> Iterator[None]:
    """Strangers must not use up what an outside agenda allows the clinic, which its chats need too.

    Nor may they fill the web's threads while that agenda hangs, which would stop every clinic's webhooks and pages.
    """
    if agenda_for().keeps_our_hours:
        yield
        return
    clinic = current_clinic()
    with _searches_lock:
        if _searches[clinic.pk] >= SEARCHES_AT_ONCE or _searches.total() >= max(settings.WEB_THREADS // 2, 1):
            raise PageIsBusy
        _searches[clinic.pk] += 1
    try:
        if not is_within_rate(f"web-search:{clinic.uid}", SEARCHES_OF_AN_OUTSIDE_AGENDA):
            raise PageIsBusy
        yield
    finally:
        with _searches_lock:
            _searches[clinic.pk] -= 1
