"""Telling other systems of a change to a patient's record, in the change's own transaction."""

from collections.abc import Collection, Iterator
from typing import Any

from scheduling.models import Patient, RemovedPatient
from tenants.events.emitting import emit, emit_each

AT_ONCE = 500


def announce_patients(change: str, ids: Collection[int | None]) -> None:
    emit_each(f"patient.{change}", _as_they_stand([pk for pk in ids if pk]))


def _as_they_stand(ids: list[int]) -> Iterator[dict[str, Any]]:
    from scheduling.patients.payloads import PatientSerializer  # it imports the services that call this module

    patients = Patient.objects.select_related("contact").prefetch_related("labels").order_by("pk")
    for start in range(0, len(ids), AT_ONCE):
        batch = list(patients.filter(pk__in=ids[start : start + AT_ONCE]))
        for patient, shown in zip(batch, PatientSerializer(batch, many=True).data, strict=True):
            yield {**shown, "is_test": patient.is_test}


def announce_removal(patient_id: int, *, external_id: str = "", merged_into: int | None = None) -> None:
    RemovedPatient.objects.create(patient=patient_id, external_id=external_id, merged_into=merged_into)
    gone = {"id": patient_id, "external_id": external_id, "merged_into": merged_into}
    emit("patient.merged" if merged_into else "patient.deleted", lambda: gone)
