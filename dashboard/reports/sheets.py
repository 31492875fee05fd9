"""A report as spreadsheets: its figures, and the visits behind one of them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from dashboard.reports.bookings import CHANNELS
from dashboard.reports.report import MONEY, Report
from dashboard.reports.visits import OUTCOMES, dimensions
from scheduling.models import Appointment
from tenants.accounts.acting import rows_written
from tenants.clinics.hours import MINUTE

BATCH = 1000


def outcome_names() -> list[str]:
    return [_("Visits"), _("Visits confirmed"), _("Attended"), _("No-shows"), _("Cancellations")]


def figures_sheet(report: Report) -> Iterator[list[object]]:
    for label, value, unit, *_more in (*report.returns, *report.agenda, *report.desk):
        yield [label if unit in ("", MONEY) else f"{label} ({unit.strip()})", value]
    yield []
    yield [capfirst(_("day")), *(channel.label for channel in CHANNELS)]
    yield from ([day, *(report.bookings.count(channel, [day]) for channel in CHANNELS)] for day in report.period.days)
    yield []
    occupancy = [f"{_('Occupancy')} (%)"] if report.has_occupancy else []
    yield [dimensions()[report.dimension], *outcome_names(), _("Value attended"), *occupancy]
    for row in report.breakdown:
        counts, value = [row[name] for name in OUTCOMES], round(Decimal(row["value"]), 2)
        yield [row["name"], *counts, value, *([row["occupancy"]] if occupancy else [])]


def visits_sheet(ids: Sequence[int]) -> Iterator[list[object]]:
    """Each patient's audit trail notes the export."""
    times = [_("Starts"), _("Minutes"), _("Patient")]
    yield [*times, *dimensions().values(), _("Booked on"), _("Confirmed on"), _("Status"), _("Price")]
    rows = Appointment.objects.select_related("patient").prefetch_related(
        "professional", "service", "health_plan", "location"
    )
    for start in range(0, len(ids), BATCH):
        found = rows.in_bulk(ids[start : start + BATCH])
        batch = [found[pk] for pk in ids[start : start + BATCH] if pk in found]
        rows_written.send(None, action="exported", rows=batch)
        yield from map(_cells, batch)


def _cells(visit: Appointment) -> list[object]:
    return [
        _local(visit.starts_at),
        (visit.ends_at - visit.starts_at) // MINUTE,
        visit.patient.name,
        visit.professional,
        visit.service,
        visit.health_plan,
        visit.location,
        visit.get_source_display(),
        _local(visit.created_at),
        _local(visit.confirmed_at),
        visit.get_status_display(),
        visit.price,
    ]


def _local(moment: datetime | None) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M}" if moment else ""
