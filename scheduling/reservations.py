"""Taking time on the calendar: lock the professional, check the rules, insert."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Contact
from common.errors import Refusal
from scheduling import overlap_guard
from scheduling.availability import (
    Slot,
    blocking_reservations,
    earliest_start,
    last_bookable_day,
    providers_of,
    windows,
)
from scheduling.calendars.busy import busy_intervals
from scheduling.errors import SlotTaken, TimeRefused
from scheduling.models import Appointment, Professional, Reservation, Service
from tenants.hours import DAY
from tenants.scope import current_clinic

HOLD = timedelta(minutes=10)


def lock_professional(professional: Professional) -> None:
    # Rivals queue here. On the exclusion constraint alone they sometimes deadlock.
    Professional.objects.select_for_update(no_key=True).values("pk").get(pk=professional.pk)


def claim_time(
    professional: Professional,
    service: Service,
    starts_at: datetime,
    *,
    contact: Contact | None,
    moving: Appointment | None = None,
) -> Slot:
    """Check that this time can be had, and keep rivals away from it until the transaction ends.

    `contact` is the patient who asks; staff and the API owe no notice.
    """
    lock_professional(professional)
    _check_bounds(starts_at, for_patient=contact is not None)
    starts_at = starts_at.astimezone(UTC)
    ends_at = starts_at + service.duration
    _check_professional(professional, service, starts_at, ends_at)
    overlapping = {"resource": professional.resource, "ends_at__gt": starts_at, "starts_at__lt": ends_at}
    if blocking_reservations(contact, moving).filter(**overlapping).exists():
        raise SlotTaken
    if busy_intervals([professional], starts_at, ends_at):
        raise SlotTaken
    Reservation.objects.filter(appointment=None, **overlapping).delete()  # lapsed holds, and the asker's own
    return Slot(professional, starts_at, ends_at)


def reserve(slot: Slot, **owner: object) -> None:
    try:
        Reservation.objects.create(
            resource=slot.professional.resource, starts_at=slot.starts_at, ends_at=slot.ends_at, **owner
        )
    except IntegrityError as error:
        if overlap_guard.NAME in str(error):
            raise SlotTaken from error
        raise


def _check_bounds(starts_at: datetime, *, for_patient: bool) -> None:
    clinic, now = current_clinic(), timezone.now()
    if starts_at < now:
        raise TimeRefused(_("That time is in the past."), field="starts_at")
    if starts_at < earliest_start(for_patient=for_patient):
        raise TimeRefused(_("That time is too soon to book."), field="starts_at")
    # The first test keeps a far-off year from overflowing the second.
    if starts_at > now + DAY * (clinic.horizon_days + 2) or timezone.localdate(starts_at) > last_bookable_day():
        message = _("That time is beyond the booking horizon of %(days)s days.") % {"days": clinic.horizon_days}
        raise TimeRefused(message, field="starts_at")


def _check_professional(professional: Professional, service: Service, starts_at: datetime, ends_at: datetime) -> None:
    names = {"professional": professional, "service": service}
    if not (service.active and providers_of(service).filter(pk=professional.pk).exists()):
        raise Refusal(_("%(professional)s cannot be booked for %(service)s.") % names, field="professional")
    working = windows(professional.hours.all(), timezone.localdate(starts_at))
    if not any(start <= starts_at and ends_at <= end for start, end in working):
        raise TimeRefused(_("That time is outside the working hours of %(professional)s.") % names, field="starts_at")
    if professional.time_off.filter(ends_at__gt=starts_at, starts_at__lt=ends_at).exists():
        raise TimeRefused(_("%(professional)s has time off then.") % names, field="starts_at")


@transaction.atomic
def hold(
    professional: Professional, service: Service, starts_at: datetime, *, contact: Contact, moving: Appointment | None
) -> None:
    """Keep a time for a few minutes while the patient decides. A contact holds one time at most."""
    slot = claim_time(professional, service, starts_at, contact=contact, moving=moving)
    release_holds(contact)
    if moving and moving.professional_id == professional.pk:
        # The visit keeps its time until the yes, so hold only what that leaves uncovered.
        if slot.starts_at < moving.starts_at < slot.ends_at:
            slot = replace(slot, ends_at=moving.starts_at)
        elif moving.starts_at <= slot.starts_at < moving.ends_at:
            slot = replace(slot, starts_at=moving.ends_at)
    if slot.starts_at < slot.ends_at:
        reserve(slot, held_for=contact, held_until=timezone.now() + HOLD)


def release_holds(contact: Contact) -> None:
    Reservation.objects.filter(held_for=contact).delete()
