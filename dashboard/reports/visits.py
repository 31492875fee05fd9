"""What became of the visits whose time came in a period."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from dashboard.reports.conversations import testers
from scheduling.models import Appointment, ImportedVisit, Patient, Source
from scheduling.models.appointment import ATTENDED
from tenants.clinics.days import Days
from tenants.models.totals import Topic
from tenants.totals.tally import Rows, Tally, add_up

Status = Appointment.Status
KEEPS_ITS_TIME = ~Q(status__in=[Status.CANCELLED, Status.DISPLACED])
CONFIRMED, MISSED = Q(confirmed_at__isnull=False), Q(status=Status.NO_SHOW)
MARKED = Q(status__in=ATTENDED) | MISSED
OUTCOMES = {
    "visits": KEEPS_ITS_TIME,
    "confirmed": CONFIRMED & KEEPS_ITS_TIME,
    "attended": Q(status__in=ATTENDED),
    "no_shows": MISSED,
    "cancelled": Q(status=Status.CANCELLED),
}
SELECTIONS = {**OUTCOMES, "marked_confirmed": MARKED & CONFIRMED, "marked_unconfirmed": MARKED & ~CONFIRMED}
TOTALS = {
    **{name: Count("pk", filter=condition) for name, condition in SELECTIONS.items()},
    "missed_confirmed": Count("pk", filter=MISSED & CONFIRMED),
    "value": Sum("price", filter=OUTCOMES["attended"], default=0),
}


def real_visits() -> QuerySet[Appointment]:
    return Appointment.objects.exclude(patient__in=Patient.objects.filter(contact__in=testers()))


def dimensions() -> dict[str, str]:
    """The fields by which visits are broken down, and their headings."""
    return {
        "professional": _("Professional"),
        "service": _("Service"),
        "health_plan": _("Health plan"),
        "location": capfirst(_("location")),
        "source": _("Booked by"),
    }


def names_in(dimension: str) -> dict[Any, str]:
    if dimension == "source":
        return {value: str(label) for value, label in Source.choices}
    model: Any = Appointment._meta.get_field(dimension).related_model
    nothing = _("Private") if dimension == "health_plan" else _("No location")
    return {**dict(model.objects.values_list("pk", "name")), None: nothing}


@dataclass(frozen=True)
class Outcomes:
    period: Days
    dimension: str

    @property
    def all(self) -> QuerySet[Appointment]:
        """A spreadsheet's history is another system's work, until staff mark one of its visits otherwise."""
        is_remarked = Exists(ImportedVisit.objects.filter(~Q(status=OuterRef("status")), appointment=OuterRef("pk")))
        is_ours = ~Q(source=Source.IMPORT) | Q(created_at__lt=F("starts_at")) | is_remarked
        has_come = Q(starts_at__lte=timezone.now()) | MARKED
        return real_visits().filter(self.period.holds("starts_at"), has_come, is_ours)

    @cached_property
    def rows(self) -> dict[Any, dict[str, Any]]:
        by_key = add_up(tally_by(self.dimension).read(self.period), by=1)
        sums = {key: dict(zip(TOTALS, values, strict=True)) for (key,), values in by_key.items()}
        return {key: {**row, "value": Decimal(row["value"]) / 100} for key, row in sums.items()}

    @cached_property
    def total(self) -> dict[str, Any]:
        return {name: sum(row[name] for row in self.rows.values()) for name in TOTALS}


def tally_by(dimension: str) -> Tally:
    return Tally(f"visits by {dimension}", partial(_count, dimension), Topic.VISITS)


def _count(dimension: str, days: Days) -> Rows:
    groups = Outcomes(days, dimension).all.values_list(dimension).annotate(**TOTALS).order_by()
    return [(*counts, round(100 * value)) for *counts, value in groups]
