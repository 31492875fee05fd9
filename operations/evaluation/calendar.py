"""What the calendar holds, against what the patient wanted it to."""

from operations.evaluation.clinic import SERIES_WEEKS
from operations.evaluation.script import ZONE, Step, Visit, When
from scheduling.booking.queries import appointments
from scheduling.models import Appointment

# Every visit so far, in the order of booking. A cancelled one keeps its place, as None.
Wanted = list[Visit | None]


def booked() -> list[Appointment]:
    return list(appointments().order_by("pk"))


def each_week(appointment: Visit) -> list[Visit]:
    weeks = range(SERIES_WEEKS if appointment.weekly else 1)
    return [appointment.model_copy(update={"when": appointment.when.weeks_later(week)}) for week in weeks]


def as_it_stands(appointment: Appointment) -> Visit:
    return Visit(
        when=When.model_validate(f"{appointment.starts_at.astimezone(ZONE):%m-%d %H:%M}"),
        patient=appointment.patient.name,
        service=appointment.service.name,
        professional=appointment.professional.name,
        plan=appointment.health_plan.name if appointment.health_plan else None,
        confirmed=appointment.status == Appointment.Status.CONFIRMED,
    )


def after(step: Step, before: Wanted) -> Wanted:
    """The calendar that the patient wants once this step is over."""
    wanted = [*before, *([step.taken] if step.taken else [])]
    if step.until:
        return wanted
    if step.book:
        wanted += each_week(step.book)
    if step.book and step.companion:
        wanted.append(step.book.model_copy(update={"patient": step.companion}))
    if step.move:
        colleague = {"professional": step.move.professional} if step.move.professional else {}
        _change(wanted, step.move.visit, when=step.move.to, **colleague)
    for place in step.confirm:
        _change(wanted, place, confirmed=True)
    return [None if place in step.cancel else appointment for place, appointment in enumerate(wanted)]


def _change(wanted: Wanted, place: int, **changes: object) -> None:
    appointment = wanted[place]
    assert appointment is not None
    wanted[place] = appointment.model_copy(update=changes)


def differences(wanted: Wanted) -> list[str]:
    """How the calendar differs from `wanted`. Empty if it holds these appointments and no others."""
    spare, missing = [appointment for appointment in booked() if appointment.is_active], []
    for appointment in filter(None, wanted):
        if found := next((each for each in spare if _is(each, appointment)), None):
            spare.remove(found)
        else:
            missing.append(f"Not in the calendar: {appointment}")
    return [*missing, *(f"Should not be in the calendar: {as_it_stands(appointment)}" for appointment in spare)]


def _is(appointment: Appointment, wanted: Visit) -> bool:
    has = as_it_stands(appointment)
    return (
        wanted.when.includes(appointment.starts_at)
        and wanted.professional in (None, has.professional)
        and (has.patient, has.service, has.plan) == (wanted.patient, wanted.service, wanted.plan)
        and (has.confirmed or not wanted.confirmed)
    )
