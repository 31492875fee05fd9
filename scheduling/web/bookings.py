"""Starting a booking on the page, holding its time, and giving it up."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import get_random_string

from channels_app.conversations.staff_chats import CODE_ALPHABET
from channels_app.models import Contact
from common.phones import keys_of
from scheduling.availability.need import Need, Slot
from scheduling.backends import agenda_for
from scheduling.models import Patient, Policy, WebBooking
from scheduling.patients.details import Kind
from scheduling.web import limits
from tenants.attention import items_about
from tenants.scope import all_clinics

State = WebBooking.State
CODE_PREFIX, CODE_LENGTH = "WEB-", 8
# A code outlasts its hold: if the time is still free when it comes, it is booked.
CODE_LIFETIME = timedelta(hours=1)
KEPT_FOR = timedelta(days=7)


def lock(booking: WebBooking) -> None:
    booking.refresh_from_db(from_queryset=WebBooking.objects.select_for_update(no_key=True))


def hold_time() -> timedelta:
    return timedelta(minutes=min(Policy.current().hold_minutes, CODE_LIFETIME.seconds // 60))


def open_booking(booking: WebBooking, need: Need, slot: Slot | None, visitor: HttpRequest) -> None:
    """Save a new booking and hold its time. Run it in a transaction that may make round trips."""
    limits.spend_a_start(booking.phone, visitor)
    booking.pk, booking._state.adding = None, True  # the work may have been rolled back to run again
    booking.code = CODE_PREFIX + get_random_string(CODE_LENGTH, CODE_ALPHABET)
    booking.expires_at = timezone.now() + CODE_LIFETIME
    booking.save()
    if slot and limits.may_hold(slot):
        agenda_for().hold(need, slot, timezone.now() + hold_time(), web_booking=booking)


def held_until(booking: WebBooking) -> datetime | None:
    return booking.holds.filter(held_until__gt=timezone.now()).values_list("held_until", flat=True).first()


def keep_holding(booking: WebBooking, until: datetime) -> None:
    """A hold that has lapsed stays so: its time may be someone else's by now."""
    booking.holds.filter(held_until__gt=timezone.now(), held_until__lt=until).update(held_until=until)


def close(booking: WebBooking, problem: str) -> None:
    booking.holds.all().delete()
    booking.update(state=State.CLOSED, problem=problem[:500], due_at=None, texted_code="")


@transaction.atomic
def give_up(booking: WebBooking) -> bool:
    """Return False if it is too late, because it has been booked or is with staff."""
    lock(booking)
    if booking.state in (State.PROVING, State.NEW_PRICE):
        close(booking, "")
    return booking.state == State.CLOSED


@transaction.atomic
def withdraw(booking: WebBooking) -> bool:
    """Give it up and delete it, so that its address is free for a corrected one."""
    is_given_up = give_up(booking) and booking.requested_at is None
    if is_given_up:
        booking.delete()
    return is_given_up


def birth_date_in(answers: dict[str, str]) -> date | None:
    return date.fromisoformat(born) if (born := answers.get(Kind.BIRTH_DATE)) else None


def bookings_about(patients: Iterable[Patient], contacts: Iterable[Contact]) -> QuerySet[WebBooking]:
    """Also those that only gave one of these phones."""
    phones = [key for contact in contacts for key in keys_of(contact.phone)]
    return WebBooking.objects.filter(Q(patient__in=patients) | Q(contact__in=contacts) | Q(phone__in=phones))


def forget_old_bookings() -> None:
    with all_clinics():
        old = WebBooking.objects.filter(updated_at__lt=timezone.now() - KEPT_FOR).exclude(state=State.REQUESTED)
        old.delete()
        items_about(WebBooking).exclude(subject_id__in=WebBooking.objects.values("pk")).delete()
