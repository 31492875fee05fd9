"""Telling staff of a booked visit whose time has since been taken in Google."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from scheduling.booking.queries import appointments
from scheduling.models import Appointment, BusyTime
from scheduling.models.appointment import ACTIVE
from tenants.attention import ask_for_attention, items_about, resolve
from tenants.models import AttentionKind

ADVICE = _("The visit and its reminders stand. Ask the professional, then move the visit or resolve this.")


@contextmanager
def reporting_clashes(professional_id: int) -> Iterator[None]:
    """Wrap a change to busy times. An older clash is not reported again: staff overbooked it, or have resolved it."""
    before = _clashing(professional_id)
    yield
    after = _clashing(professional_id)
    for visit in appointments().filter(pk__in=after - before):
        ask_for_attention(AttentionKind.GOOGLE_CLASH, visit, ADVICE)
    resolve(items_about(Appointment).filter(kind=AttentionKind.GOOGLE_CLASH, subject_id__in=before - after))


def _clashing(professional_id: int) -> set[int]:
    busy = BusyTime.objects.filter(
        calendar__professional=professional_id, starts_at__lt=OuterRef("ends_at"), ends_at__gt=OuterRef("starts_at")
    )
    upcoming = Appointment.objects.filter(professional=professional_id, status__in=ACTIVE, starts_at__gt=timezone.now())
    return set(upcoming.filter(Exists(busy)).values_list("pk", flat=True))
