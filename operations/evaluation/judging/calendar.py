"""What the calendar holds, against what the patient wants it to."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from channels_app.models import Contact
from operations.evaluation.scripts.format import Visit
from operations.evaluation.scripts.when import When
from scheduling.booking.queries import appointments
from scheduling.models import Appointment, Policy


def booked() -> list[Appointment]:
    return list(appointments().order_by("pk"))


def visits_of(contact: Contact) -> dict[int, Visit]:
    """The active visits of this phone's patients, by id."""
    return {each.pk: as_it_stands(each) for each in booked() if each.is_active and each.patient.contact == contact}


def as_it_stands(appointment: Appointment) -> Visit:
    return Visit.model_construct(
        at=When.exactly(timezone.localtime(appointment.starts_at)),
        patient=appointment.patient.name,
        service=appointment.service.name,
        professional=appointment.professional.name,
        plan=appointment.health_plan.name if appointment.health_plan else None,
        confirmed=appointment.status == Appointment.Status.CONFIRMED,
    )


def each_week(visit: Visit) -> list[Visit]:
    weeks = range(1, Policy.current().series_weeks if visit.weekly else 1)
    later = (When.exactly(visit.at.start + timedelta(weeks=week)) for week in weeks)
    return [visit, *(visit.model_copy(update={"at": at}) for at in later)]


def compared(wanted: list[Visit], held: Iterable[Visit]) -> tuple[list[Visit], list[Visit]]:
    """The wanted visits that are missing, and the upcoming ones that are not wanted, confirmed or not."""
    missing, spare = [], list(held)
    # Those with an exact time go first, so that one with a range does not take their match.
    for visit in sorted((week for each in wanted for week in each_week(each)), key=lambda each: not each.at.is_exact):
        if found := next((each for each in spare if satisfies(each, visit)), None):
            spare.remove(found)
        else:
            missing.append(visit)
    now = timezone.localtime().replace(tzinfo=None)
    return missing, [each for each in spare if each.at.start > now]


def satisfies(held: Visit, wanted: Visit) -> bool:
    return (
        wanted.at.includes(held.at.start)
        and wanted.professional in (None, held.professional)
        and (held.patient.casefold(), held.service, held.plan)
        == (wanted.patient.casefold(), wanted.service, wanted.plan)
    )
