from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from channels_app.models import Message, Status
from channels_app.outbound.outbox import EXPIRED, withdraw
from common.wakeups import wake
from scheduling.models import Appointment, FreedTime, Professional, WaitlistEntry, WaitlistOffer
from scheduling.models.appointment import ACTIVE


def is_waiting() -> Q:
    """An entry ends with its last day, or when the visit that it wanted to move comes."""
    has_appointment = Q(appointment__status=Appointment.Status.DISPLACED) | Q(
        appointment__status__in=ACTIVE, appointment__starts_at__gt=timezone.now()
    )
    in_time = Q(last_day=None) | Q(last_day__gte=timezone.localdate())
    return Q(status=WaitlistEntry.Status.WAITING) & in_time & (Q(appointment=None) | has_appointment)


def waiting() -> QuerySet[WaitlistEntry]:
    return WaitlistEntry.objects.filter(is_waiting()).order_by("pk")


def note_booked(appointment: Appointment) -> None:
    """Tie the patient's waitlist entries to this new appointment, so that an offer moves it and books no second one.

    An entry with an open offer is left alone: that offer was worded as a new booking.
    """
    same = waiting().filter(patient=appointment.patient, service=appointment.service, appointment=None)
    for entry in same.exclude(offers__outcome=WaitlistOffer.Outcome.OPEN):
        entry.update(appointment=appointment)


def note_cancelled(appointment: Appointment) -> None:
    """Whoever wanted to move this visit now waits for a new one, on the same terms."""
    WaitlistEntry.objects.filter(appointment=appointment, status=WaitlistEntry.Status.WAITING).update(
        appointment=None, health_plan=appointment.health_plan
    )


def note_freed_time(appointment: Appointment) -> None:
    """Pass the appointment's time to the waitlist. Call this just before the appointment gives it up."""
    if (
        appointment.is_active
        and not appointment.patient.is_test
        and appointment.starts_at > timezone.now()
        and waiting().exists()
    ):
        place = {
            "professional": appointment.professional,
            "starts_at": appointment.starts_at,
            "ends_at": appointment.ends_at,
        }
        pass_on(FreedTime.objects.create(**place, given_up_by=appointment.patient))


def note_extra_hours(professional: Professional, starts_at: datetime, ends_at: datetime) -> None:
    """Hours that were only edited stay the same occasion, so that nobody is offered them twice."""
    if waiting().exists():
        span = {"starts_at": starts_at, "ends_at": ends_at}
        whose = {"professional": professional, "is_extra_hours": True}
        if earlier := FreedTime.objects.filter(**whose, starts_at__lt=ends_at, ends_at__gt=starts_at).first():
            earlier.update(**span)
        pass_on(earlier or FreedTime.objects.create(**whose, **span))


def pass_on(freed: FreedTime) -> None:
    freed.update(due_at=timezone.now())
    wake("scheduling.tasks.offer_freed_time", freed.clinic_id, freed.pk)


def keeps_its_turn(offer: Message) -> bool:
    """Whether an offer ran out in the send queue, which is no fault of its patient's phone."""
    has_run_out = offer.expires_at is not None and offer.expires_at <= timezone.now()
    return has_run_out and (offer.status == Status.QUEUED or offer.error_code == EXPIRED)


@transaction.atomic
def take_back_offers(offers: QuerySet[WaitlistOffer]) -> None:
    """Undo the open ones as if they had never been made, so that each patient is offered that time again."""
    for offer in offers.filter(outcome=WaitlistOffer.Outcome.OPEN).select_for_update(of=["self"], no_key=True):
        withdraw(Message.objects.filter(pk=offer.message_id or 0))
        pass_on(offer.freed)
        offer.delete()
