"""Joining and leaving the waitlist, and answering its offers."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.booking.appointments import book_appointment, move_appointment
from scheduling.booking.queries import changeable_appointments
from scheduling.errors import SlotTaken
from scheduling.models import Appointment, Source, WaitlistEntry, WaitlistOffer
from scheduling.waitlist.freed import pass_on, waiting
from scheduling.waitlist.offering import close_offers

Outcome = WaitlistOffer.Outcome


@transaction.atomic
def join_waitlist(entry: WaitlistEntry) -> WaitlistEntry:
    """Joining again for the same patient and service changes the preferences and keeps the place."""
    if entry.patient.contact is None:
        raise Refusal(_("The patient has no phone on file."), field="patient")
    if entry.earliest and entry.latest and entry.latest < entry.earliest:
        raise Refusal(_("The end must come after the start."), field="latest")
    if entry.last_day and entry.last_day < max(entry.first_day or entry.last_day, timezone.localdate()):
        raise Refusal(_("The end must come after the start."), field="last_day")
    appointment = entry.appointment
    if appointment and (appointment.patient_id, appointment.service_id) != (entry.patient_id, entry.service_id):
        raise Refusal(_("This place is for moving a visit, so its patient and service cannot change."))
    if entry.pk is None:
        same = {"patient": entry.patient, "service": entry.service}
        entry.appointment = entry.appointment or changeable_appointments(entry.patient.contact).filter(**same).first()
        if earlier := waiting().filter(**same).first():
            entry.pk, entry.created_at, entry._state.adding = earlier.pk, earlier.created_at, False
    entry.save()
    return entry


@transaction.atomic
def leave_waitlist(entry: WaitlistEntry) -> None:
    entry.update(status=WaitlistEntry.Status.LEFT)
    for offer in entry.offers.filter(outcome=Outcome.OPEN):
        pass_offer(offer)


def pass_offer(offer: WaitlistOffer) -> None:
    if offer.outcome == Outcome.OPEN:
        close_offers(WaitlistOffer.objects.filter(pk=offer.pk), Outcome.DECLINED)
        pass_on(offer.freed)


@transaction.atomic
def take_offer(offer: WaitlistOffer) -> Appointment:
    """Book or move to the offered time. An offer stays open until all that was written in time has been read."""
    entry = waiting().filter(pk=offer.entry_id).first()
    if entry is None or offer.outcome != Outcome.OPEN or offer.starts_at <= timezone.now():
        raise SlotTaken
    place: dict[str, Any] = {
        "professional": offer.freed.professional,
        "starts_at": offer.starts_at,
        "by": Source.WAITLIST,
    }
    if appointment := entry.appointment:
        move_appointment(appointment, **place, notify=False)
    else:
        appointment = book_appointment(
            patient=entry.patient, service=entry.service, payer=entry.health_plan, **place, notify=False
        )
    close_offers(WaitlistOffer.objects.filter(pk=offer.pk), Outcome.TAKEN)
    entry.update(status=WaitlistEntry.Status.SERVED)
    return appointment
