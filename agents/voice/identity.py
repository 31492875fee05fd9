"""Caller ID can be faked, so a patient's record opens only to their name and birth date, within a few tries."""

from datetime import date, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.voice.models import CallStep, PhoneCall
from common.text import fold
from scheduling.booking.queries import changeable_appointments
from scheduling.models import Appointment, Patient

TRIES_IN_A_CALL = 3
TRIES_IN_A_DAY = 5


def _namesakes(call: PhoneCall, name: str) -> list[Patient]:
    """The caller's patients with this first and last name. People leave out middle names when they speak."""

    def ends(full_name: str) -> list[str]:
        words = fold(full_name).split()
        return words[:1] + words[-1:]

    return [
        patient for patient in Patient.objects.filter(contact__in=call.contacts) if ends(patient.name) == ends(name)
    ]


def has_tries_left(call: PhoneCall) -> bool:
    failures = CallStep.objects.filter(failed_check_of__isnull=False)
    same_phone = Q(failed_check_of__in=call.contacts) | Q(call__chat__contact__in=call.contacts)
    today = failures.filter(same_phone, created_at__gt=timezone.now() - timedelta(days=1))
    return len(failures.filter(call=call).values("pk")) < TRIES_IN_A_CALL and len(today.values("pk")) < TRIES_IN_A_DAY


def verify(step: CallStep, name: str, birth_date: date) -> Patient | None:
    """A miss counts as a try whether or not anyone of that name is on file, so that it tells the caller nothing."""
    call = step.call
    if not has_tries_left(call):
        return None
    if found := next((patient for patient in _namesakes(call, name) if patient.birth_date == birth_date), None):
        call.verified.add(found)
        return found
    step.failed_check_of = call.contact
    return None


def known_caller(step: CallStep, name: str, birth_date: date | None) -> Patient | None:
    """The verified patient for a booking, which goes ahead without one too. A new patient uses up no try."""
    namesakes = _namesakes(step.call, name)
    if verified := step.call.verified.filter(pk__in=[patient.pk for patient in namesakes]).first():
        return verified
    return verify(step, name, birth_date) if birth_date and namesakes else None


def own_appointments(call: PhoneCall) -> QuerySet[Appointment]:
    """The appointments that the caller may change: those of verified patients, and those that this call booked."""
    allowed = Q(patient__in=call.verified.values("pk")) | Q(pk__in=call.booked.values("pk"))
    return changeable_appointments(*call.contacts).filter(allowed)
