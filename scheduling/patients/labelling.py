"""Putting a label on many patients, and taking it off."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scheduling.models import Patient
from scheduling.patients.events import announce_patients
from tenants.accounts.acting import rows_written
from tenants.models import Label

BATCH = 500


@transaction.atomic
def set_label(patients: QuerySet[Patient], label: Label, *, is_on: bool) -> int:
    """Return how many patients changed."""
    changing = patients.exclude(labels=label) if is_on else patients.filter(labels=label)
    pks = list(changing.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(pks), BATCH):
        batch = Patient.objects.filter(pk__in=pks[start : start + BATCH])
        batch.update(updated_at=timezone.now())  # for systems that ask what has changed
        rows = list(batch.only("clinic"))
        (label.patients.add if is_on else label.patients.remove)(*rows)
        rows_written.send(None, action="changed", rows=rows)
    announce_patients("updated", pks)
    return len(pks)


@transaction.atomic
def remove_label(label: Label) -> None:
    set_label(Patient.objects.all(), label, is_on=False)
    label.delete()
