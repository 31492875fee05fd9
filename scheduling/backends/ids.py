"""How another system names our catalog's rows and our patients."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from scheduling.backends.systems.base import Person
from scheduling.models import HealthPlan, Location, Patient, Professional, RemotePatient, RemoteRecord, Service

Row = Professional | Service | HealthPlan | Location
KINDS: dict[Any, str] = {Location: "unit", Professional: "professional", Service: "service", HealthPlan: "plan"}


class TypedIds:
    """For the clinic's own server: the id that staff typed, or else ours. A plan goes by its name."""

    units: dict[str, Location] = {}

    def of(self, rows: Sequence[Row]) -> dict[str, Any]:
        named = (row for row in rows if not isinstance(row, Location))
        return {row.name if isinstance(row, HealthPlan) else row.external_id or str(row.pk): row for row in named}

    def of_one(self, row: Row | None) -> str:
        return next(iter(self.of([row])), "") if row else ""

    def of_patient(self, patient: Patient) -> str:
        return ""

    def remember(self, patient: Patient, remote_id: str) -> None:
        """The server is asked each time."""


class VendorIds(TypedIds):
    """The ids that came over with the rows. They are kept apart from `external_id`, which a CRM may be using."""

    @cached_property
    def units(self) -> dict[str, Location]:  # type: ignore[override]
        links = RemoteRecord.objects.exclude(unit=None).select_related("unit")
        return {link.remote_id: link.unit for link in links if link.unit}

    def places(self, **only: object) -> set[tuple[int, int]]:
        """Who works where: pairs of a professional's id and a location's."""
        links = RemoteRecord.objects.exclude(professional=None).filter(**only).values_list("professional", "seen")
        pairs = ((person, unit) for person, seen in links for unit in seen.get("units", []))
        return {(person, self.units[unit].pk) for person, unit in pairs if unit in self.units}

    def of(self, rows: Sequence[Row]) -> dict[str, Any]:
        """Rows of one kind. One that the vendor does not have is left out."""
        if not rows:
            return {}
        kind, by_pk = KINDS[type(rows[0])], {row.pk: row for row in rows}
        links = RemoteRecord.objects.filter(**{f"{kind}__in": rows}).order_by("pk")
        return {remote_id: by_pk[pk] for remote_id, pk in links.values_list("remote_id", kind)}

    def of_patient(self, patient: Patient) -> str:
        return patient.remote_records.order_by("pk").values_list("remote_id", flat=True).last() or ""

    def remember(self, patient: Patient, remote_id: str) -> None:
        if not patient.remote_records.filter(remote_id=remote_id).exists():
            RemotePatient.objects.create(patient=patient, remote_id=remote_id)


def person_of(patient: Patient, remote_id: str = "") -> Person:
    phones = (patient.phone,) if patient.phone else ()
    details = patient.birth_date, patient.cpf, patient.email, patient.external_id
    return Person(patient.name, phones, *details, id=remote_id, has_a_chat=patient.contact_id is not None)
