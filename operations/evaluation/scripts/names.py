"""From the short names in a file, such as "Helena", to those of the clinic in scope."""

from typing import Any

from common.errors import Refusal
from common.text import fold
from operations.evaluation.scripts.format import Person, Visit
from scheduling.availability.rules import bookable_services
from scheduling.models import HealthPlan, Professional, Service


def one_named(model: Any, name: str) -> Any:
    """The row with this name or, failing that, the only one whose name has all of its words."""
    rows, words = list(model.objects.filter(active=True).order_by("pk")), fold(name).split()
    found = [row for row in rows if fold(row.name).split() == words]
    found = found or [row for row in rows if set(words) <= set(fold(row.name).split())]
    if len(found) == 1:
        return found[0]
    trouble = "More than one" if found else "No"
    names = ", ".join(row.name for row in found or rows) or "none"
    raise Refusal(f'{trouble} {model._meta.verbose_name} is named "{name}". The clinic has: {names}.')


def resolved(visit: Visit, usual_patient: str, patients: list[Person]) -> Visit:
    """With full names. A visit that names no service is for the first that its professional offers."""
    professional = one_named(Professional, visit.professional) if visit.professional else None
    offered = bookable_services().order_by("pk")
    offered = offered.filter(professionals=professional) if professional else offered
    service = one_named(Service, visit.service) if visit.service else offered.first()
    if service is None or service not in offered:
        raise Refusal(f"{professional or 'The clinic'} does not offer {service or 'any service'}.")
    on_file = (person.name for person in patients if fold(visit.patient) == fold(person.name).split()[0])
    if not (patient := next(on_file, visit.patient or usual_patient)):
        raise Refusal('Nobody is on file under this phone, so say whose it is: for = "Full Name".')
    return visit.model_copy(
        update={
            "professional": professional and professional.name,
            "service": service.name,
            "plan": visit.plan and one_named(HealthPlan, visit.plan).name,
            "patient": patient,
        }
    )
