"""What staff should hear about a booking or a move that was allowed."""

from datetime import timedelta
from decimal import Decimal

from django.utils import timezone
from django.utils.translation import gettext as _

from scheduling.booking.queries import appointments
from scheduling.models import Appointment
from scheduling.models.appointment import ACTIVE
from scheduling.wording import spoken_ages, spoken_price, spoken_time


def about_price(appointment: Appointment, *, was: Decimal | None) -> list[str]:
    if appointment.price == was:
        return []
    old, new = (_("no price") if price is None else spoken_price(price) for price in (was, appointment.price))
    return [_("The price went from %(old)s to %(new)s. The patient is not told of that.") % {"old": old, "new": new}]


def about_preparation(appointment: Appointment) -> list[str]:
    """A visit that keeps its time is not refused a new service, since the patient may have prepared for it already."""
    hours = appointment.service.preparation_hours
    if not hours or appointment.starts_at - timezone.now() >= timedelta(hours=hours):
        return []
    text = _("Preparing for %(service)s takes %(hours)s hours, and the visit is sooner. Check with the patient.")
    return [text % {"service": appointment.service, "hours": hours}]


def about_unknown_age(*booked: Appointment) -> list[str]:
    limited = [row for visit in booked for row in (visit.service, visit.professional) if row.has_age_limit]
    text = _("%(name)s is for patients %(ages)s, and this patient has no birth date on file.")
    is_unknown = booked[0].patient.birth_date is None
    return [text % {"name": row, "ages": spoken_ages(row)} for row in dict.fromkeys(limited) if is_unknown]


def about_clashes(*booked: Appointment) -> list[str]:
    """A line for each visit that the patient has at the same time. It names no colleague, whom a role may not see."""
    text, others = _("%(patient)s has another visit at the same time: %(when)s."), appointments()
    return [
        text % {"patient": other.patient, "when": spoken_time(other.starts_at)}
        for visit in booked
        for other in others.exclude(pk=visit.pk).filter(
            patient=visit.patient_id, status__in=ACTIVE, starts_at__lt=visit.ends_at, ends_at__gt=visit.starts_at
        )
    ]
