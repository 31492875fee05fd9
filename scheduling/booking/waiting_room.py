"""Who is in the clinic now, waiting to be seen."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from scheduling.booking.queries import appointments, by_outing
from scheduling.models import Appointment
from scheduling.models.appointment import ACTIVE, ATTENDED
from tenants.clinics.hours import DAY, day_start

LONG_WAIT = timedelta(minutes=15)


@dataclass(frozen=True)
class Waiting:
    """One patient on one outing."""

    arrived_at: datetime
    # The procedures that are still to be done, in order.
    visits: list[Appointment]

    @property
    def minutes(self) -> int:
        return int((timezone.now() - self.arrived_at).total_seconds() // 60)

    @property
    def is_kept_waiting(self) -> bool:
        """Coming early does not count."""
        return timezone.now() - max(self.arrived_at, self.visits[0].starts_at) >= LONG_WAIT


def waiting_room(shown: QuerySet[Appointment]) -> list[Waiting]:
    """In order of arrival, with only the visits in `shown`. Who came in for one procedure of a trip is here for all."""
    today = timezone.localdate()
    todays = appointments().filter(starts_at__gte=day_start(today), starts_at__lt=day_start(today + DAY))
    begun_trips = todays.filter(status__in=ATTENDED, trip__isnull=False).values("trip")
    here = list(todays.filter(Q(status=Appointment.Status.ARRIVED) | Q(trip__in=begun_trips)))
    pending = set(shown.filter(pk__in=[visit.pk for visit in here], status__in=ACTIVE).values_list("pk", flat=True))
    line = [
        Waiting(_arrival_of(outing), visits)
        for outing in by_outing(here)
        if (visits := [visit for visit in outing if visit.pk in pending])
    ]
    return sorted(line, key=lambda each: each.arrived_at)


def _arrival_of(outing: list[Appointment]) -> datetime:
    """A visit that was marked as seen without an arrival has only the time of that mark."""
    return min(visit.arrived_at or visit.updated_at for visit in outing if visit.status in ATTENDED)
