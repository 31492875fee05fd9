"""Which of a patient's visits a row is. Nothing here writes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.imports.reading.survey import Survey
from scheduling.imports.records import VisitRow
from scheduling.models import Appointment, Patient
from scheduling.models.appointment import CHANGEABLE


class State(NamedTuple):
    professional: int
    starts_at: datetime
    status: str

    @classmethod
    def of(cls, row: VisitRow) -> "State":
        return cls(row.professional.pk, row.starts_at, row.status)

    @property
    def place(self) -> tuple[int, datetime]:
        return self.professional, self.starts_at

    @property
    def is_cancelled(self) -> bool:
        return self.status == Appointment.Status.CANCELLED


@dataclass(slots=True, eq=False)
class Visit:
    """One that is on file, or in an earlier row."""

    pk: int | None
    service: int
    external_id: str
    here: State
    # As the last file had it. None if no file has.
    there: State | None


def visits_of(patients: Iterable[int]) -> Iterator[tuple[int, Visit]]:
    """Each with its patient's id. Queried from the patients' side, or SQLite walks all the clinic's visits."""
    state = [*State._fields]
    fields = ["pk", "service", "external_id", *state, *(f"imported_as__{name}" for name in state)]
    rows = Patient.objects.filter(pk__in=patients).values_list("pk", *(f"appointments__{name}" for name in fields))
    for patient, pk, service, external_id, *states in rows:
        if pk:
            yield (
                patient,
                Visit(pk, service, external_id, State(*states[:3]), State(*states[3:]) if states[3] else None),
            )


def same_visit(row: VisitRow, visits: list[Visit]) -> Visit | None:
    """By its id or, with none, by where a file or the agenda has it. A cancelled one and a live one are two."""
    if row.external_id and (found := [visit for visit in visits if visit.external_id == row.external_id]):
        return found[0]
    wanted, visits = State.of(row), _with_no_other_id(row, visits)
    sides = [*((visit, visit.there) for visit in visits), *((visit, visit.here) for visit in visits)]
    alike = (
        visit
        for visit, state in sides
        if state and state.place == wanted.place and state.is_cancelled == wanted.is_cancelled
    )
    return next(alike, None)


def changed_visit(row: VisitRow, name: str, visits: list[Visit], survey: Survey, *, updates: bool) -> Visit | None:
    """The visit that a row which matches none is a later state of. `name` is folded."""
    wanted, visits = State.of(row), _with_no_other_id(row, visits)
    in_its_place = [visit for visit in visits if (visit.there or visit.here).place == wanted.place]
    if row.is_cancelled:
        was_booked_again = survey.has_visit(name, *wanted.place, cancelled=False)
        return None if was_booked_again else next(iter(in_its_place), None)
    if any(visit.there is None for visit in in_its_place) and not survey.has_visit(name, *wanted.place, cancelled=True):
        raise Refusal(_("This visit is on file as cancelled. If it stands, book it in the agenda."))
    moved = (visit for visit in visits if visit.service == row.service.pk and is_missing(visit, name, survey))
    return next(moved, None) if updates and row.takes_time else None


def is_missing(visit: Visit, name: str, survey: Survey) -> bool:
    """Whether it is still to come and was in an earlier file, and this one should have it and does not."""
    is_ahead = visit.here.status in CHANGEABLE and visit.here.starts_at > timezone.now()
    return is_ahead and visit.there is not None and survey.lacks_visit(name, *visit.there.place)


def _with_no_other_id(row: VisitRow, visits: list[Visit]) -> list[Visit]:
    """An id that no file gave, such as a CRM's, says nothing of this row."""
    return [visit for visit in visits if not (row.external_id and visit.external_id and visit.there)]
