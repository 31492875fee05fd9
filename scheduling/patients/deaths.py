"""News of a death: holding a patient's notices until staff decide, and what they may decide."""

from django.db import transaction
from django.utils import timezone

from channels_app.models import Contact
from channels_app.outbound.opening import withdraw_first_messages
from scheduling.booking.queries import appointments
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Patient, Reminder, Source, WaitlistEntry, WaitlistOffer
from scheduling.models.appointment import CHANGEABLE
from scheduling.notices.follow_ups import disarm
from scheduling.notices.plan import plan_again, recall_notices
from scheduling.patients.events import announce_patients
from scheduling.waitlist.entries import leave_waitlist, pass_offer
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.models import AttentionKind, User


def hold_notices(contact: Contact, news: str) -> bool:
    """Hold the notices of every patient on this phone, and ask staff about each. Return whether there was any.

    The words seldom say which of them died: "this is Ana, my mother has died" names the one who lives.
    """
    patients = list(contact.patients.filter(marked_deceased_at=None))
    for patient in patients:
        patient.update(death_reported_at=patient.death_reported_at or timezone.now())
        ask_for_attention(AttentionKind.DEATH, patient, news)
        _recall_queued(patient)
    announce_patients("updated", [patient.pk for patient in patients])
    disarm(contact)
    return bool(patients)


@transaction.atomic
def resume_notices(patient: Patient, *, by: User) -> None:
    """The patient lives. Each notice that waited meets the usual rules, which skip what is out of date."""
    patient.update(death_reported_at=None, marked_deceased_at=None)
    announce_patients("updated", [patient.pk])
    plan_again(Reminder.objects.filter(appointment__patient=patient, outcome=Reminder.Outcome.HELD))
    resolve(open_items(patient).filter(kind=AttentionKind.DEATH), by=by)


def mark_deceased(patient: Patient, *, by: User) -> None:
    """Send nothing more about the patient, and free their times with no notice.

    Each step commits by itself. If another system's agenda refuses a cancellation, nothing is sent all the same, the
    item stays open, and a second call does the rest.
    """
    with transaction.atomic():
        patient.update(marked_deceased_at=patient.marked_deceased_at or timezone.now())
        announce_patients("updated", [patient.pk])
        _recall_queued(patient)
    for entry in WaitlistEntry.objects.filter(patient=patient, status=WaitlistEntry.Status.WAITING):
        leave_waitlist(entry)
    for appointment in reversed(visits_ahead(patient)):  # last first, or an unpaid deposit would pass along a series
        cancel_appointment(appointment, by=Source.STAFF, by_clinic=True)
    resolve(open_items(patient).filter(kind=AttentionKind.DEATH), by=by)


def visits_ahead(patient: Patient) -> list[Appointment]:
    return list(appointments().filter(patient=patient, status__in=CHANGEABLE, ends_at__gt=timezone.now()))


def _recall_queued(patient: Patient) -> None:
    """Take the patient's notices out of the send queue, and make their reminders due again, for the rules to judge."""
    recall_notices(Reminder.objects.filter(appointment__patient=patient))
    for offer in WaitlistOffer.objects.filter(entry__patient=patient, outcome=WaitlistOffer.Outcome.OPEN):
        pass_offer(offer)
    if patient.contact:
        withdraw_first_messages(patient.contact)
