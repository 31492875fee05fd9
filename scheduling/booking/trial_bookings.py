from django.db import transaction

from scheduling.booking.queries import visits
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Patient, Source
from tenants.attention import open_items, resolve


@transaction.atomic
def clear_trial_bookings() -> int:
    """Remove every visit and patient made in Try it. Cancelled first, so that calendars and other systems follow."""
    trials = list(visits().filter(patient__contact__is_test=True))
    for visit in trials:
        if visit.is_changeable:
            cancel_appointment(visit, by=Source.STAFF, by_clinic=True)
        resolve(open_items(visit))
        visit.delete()
    Patient.objects.filter(contact__is_test=True).delete()
    return len(trials)
