from django.db import transaction

from scheduling.booking.queries import appointments
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Patient, Source
from scheduling.patients.events import announce_removal
from tenants.attention import open_items, resolve


@transaction.atomic
def clear_trial_bookings() -> int:
    """Remove every visit and patient made in Try it. Cancelled first, so that calendars and other systems follow."""
    trials = list(appointments().filter(patient__contact__is_test=True))
    for appointment in trials:
        if appointment.is_changeable:
            cancel_appointment(appointment, by=Source.STAFF, by_clinic=True)
        resolve(open_items(appointment))
        appointment.delete()
    for patient in Patient.objects.filter(contact__is_test=True):
        announce_removal(patient.pk)
        patient.delete()
    return len(trials)
