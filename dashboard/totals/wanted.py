"""Which clinics keep totals, of which tallies, and for which days."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from agents.models import ModelUsage
from agents.tasks import CALLS_KEPT_FOR
from channels_app.models import Message, Origin
from dashboard.reports import bookings, conversations, occupancy, visits
from dashboard.reports.period import MOST_YEARS
from scheduling.broadcasts import credit
from scheduling.models import Appointment, Broadcast, Recipient
from tenants.clinics.days import Days
from tenants.models import Clinic
from tenants.scope import current_clinic
from tenants.totals.tally import Tally

# No more rows than these are quick to count on each request.
MANY_VISITS, MANY_MESSAGES = 3000, 20_000


def is_large() -> Q:
    """A condition on clinics."""
    return (
        _has_more(MANY_VISITS, Appointment.objects.filter(clinic=OuterRef("pk")))
        | _has_more(MANY_MESSAGES, _received().filter(clinic=OuterRef("pk")))
        | _has_more(credit.MANY_RECIPIENTS, Recipient.objects.filter(clinic=OuterRef("pk")))
    )


def wanted_totals() -> list[tuple[Tally, Days]]:
    if not Clinic.objects.filter(is_large(), pk=current_clinic().pk).exists():
        return []
    with_visits, today = _since_the_first(Appointment.objects.all(), "starts_at"), timezone.localdate()
    queued = Recipient.objects.filter(broadcast=OuterRef("pk"), outcome=Recipient.Outcome.QUEUED)
    long_lists = Broadcast.objects.filter(_has_more(credit.MANY_RECIPIENTS, queued))
    return [
        *((tally, with_visits) for tally in (occupancy.TALLY, *map(visits.tally_by, visits.dimensions()))),
        (bookings.TALLY, _since_the_first(Appointment.objects.all(), "created_at")),
        (conversations.CHATS, _since_the_first(_received(), "created_at")),
        (conversations.WAITS, Days(today - CALLS_KEPT_FOR, today)),
        (conversations.USE, _since_the_first(ModelUsage.objects.all(), "created_at")),
        *((tally, credit.days_of(each)) for each in long_lists for tally in credit.tallies_of(each)),
    ]


def _has_more(than: int, rows: QuerySet[Any]) -> Q:
    return Q(Exists(rows[than:]))


def _received() -> QuerySet[Message]:
    return Message.objects.filter(origin=Origin.CONTACT)


def _since_the_first(rows: QuerySet[Any], field: str) -> Days:
    """At least since two days ago: the sweep tells by the newest total whether a clinic is up to date."""
    first, today = rows.order_by(field).values_list(field, flat=True).first(), timezone.localdate()
    days = (today - timezone.localdate(first)).days if first else 0
    return Days(today - timedelta(days=min(max(days, 2), 366 * MOST_YEARS)), today)
