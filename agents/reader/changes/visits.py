"""Which of the phone's visits a message speaks of."""

from dataclasses import dataclass
from datetime import date, time

from django.utils import timezone

from agents.reader.names import directory, people
from agents.reader.names.procedures import procedures_in
from agents.reader.scene import Scene
from agents.reader.vocabulary.lookup import says
from agents.reader.when.periods import PARTS_OF_THE_DAY, Bound, Period
from agents.reader.when.windows import span_of
from scheduling.models import Appointment


@dataclass(frozen=True)
class Meant:
    # Those that fit what was said, which are all of them if nothing was.
    visits: list[Appointment]
    # The periods that described them, and whether anything did.
    described_by: list[Period]
    is_named: bool

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(visit.pk for visit in self.visits)

    @property
    def only_visit(self) -> Appointment | None:
        """Of a weekly series, "a de quinta" is the next one."""
        is_clear = len(self.visits) == 1 or (self.described_by and self.is_one_series)
        return self.visits[0] if is_clear else None

    @property
    def is_one_series(self) -> bool:
        series = {visit.series_id for visit in self.visits}
        return len(series) == 1 and None not in series

    @property
    def is_one_trip(self) -> bool:
        return len(self.visits) > 1 and len({visit.outing for visit in self.visits}) == 1

    def other_than_its_own(self, periods: list[Period]) -> list[Period]:
        return [period for period in periods if not any(period is each for each in self.described_by)]


def visits_meant(text: str, periods: list[Period], among: list[Appointment], scene: Scene) -> Meant:
    """What fits none of them is left out, since it may be about a new time or another professional."""
    today = scene.today
    used = [period for period in periods if any(describes(period, each, today) for each in among)]
    patients = people.patients_meant(text, scene.patients, scene.writer)
    professionals = scene.professionals_in(text)
    services = directory.services_named(directory.terms_in(text))
    if services and says("AND", text):
        services += [pk for procedure in procedures_in([text]) for pk in procedure]
    left, is_named = among, False
    for fits in (
        lambda visit: any(describes(period, visit, today) for period in used),
        lambda visit: visit.patient in patients,
        lambda visit: visit.professional_id in professionals,
        lambda visit: visit.service_id in services,
    ):
        if fitting := list(filter(fits, left)):
            left, is_named = fitting, True
    return Meant(left, used, is_named)


def describes(period: Period, visit: Appointment, today: date) -> bool:
    start = timezone.localtime(visit.starts_at)
    first, last = span_of(period.span, today) or (date.min, date.max)
    parts = [PARTS_OF_THE_DAY[part] for part in period.parts]
    days = [day.is_among([start.date()], today) for _bound, day in period.days]
    return (
        all(bound == Bound.ON for bound, _mark in (*period.days, *period.clocks))
        and (any(days) if period.lists_days else all(days))
        and (not period.clocks or any(start.time() in readings for _bound, readings in period.clocks))
        and all((earliest or time.min) <= start.time() <= (latest or time.max) for earliest, latest in parts)
        and first <= start.date() <= last
    )
