"""What availability needs to know of Google."""

import logging
import time
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from common.round_trips import round_trip
from scheduling.calendars.errors import PASSING
from scheduling.calendars.sync import sync
from scheduling.models import Appointment, BusyTime, GoogleAccount, LinkedCalendar, MirroredEvent, Professional
from tenants.models.compiled import compiled

logger = logging.getLogger(__name__)

FRESH_FOR = timedelta(seconds=15)
REFRESH_SECONDS = 2.0


def busy_intervals(
    professionals: Iterable[Professional], start: datetime, end: datetime, moving: Appointment | None = None
) -> list[tuple[int, datetime, datetime]]:
    """(professional's id, start, end) of all that overlaps the span, from our copy. They may overlap each other."""
    return list(_overlapping([person.pk for person in professionals], start, end, moving.pk if moving else None))


@compiled
def _overlapping(
    professional_ids: list[int], start: datetime, end: datetime, moving_id: int | None
) -> QuerySet[BusyTime, tuple[Any, ...]]:
    theirs = BusyTime.objects.filter(calendar__professional__pk__in=professional_ids)
    overlapping = theirs.filter(ends_at__gt=start, starts_at__lt=end)
    if moving_id:  # the time that was added to its own event is not in a visit's way
        own = MirroredEvent.objects.filter(appointment=moving_id)
        overlapping = overlapping.exclude(event_id__in=own.values("event_id"))
    return overlapping.values_list("calendar__professional", "starts_at", "ends_at")


def refresh_before_proposal(professionals: Iterable[Professional]) -> None:
    """Bring the copy up to date if Google is quick about it. No failure of Google's reaches the caller."""
    stale = LinkedCalendar.objects.filter(
        professional__in=professionals, due_at__isnull=False, synced_at__lt=timezone.now() - FRESH_FOR
    ).order_by("synced_at")
    calendars = [calendar for calendar in stale if not calendar.problem]
    # Recovery is left to the poll, so an outage keeps only a professional's first patient waiting.
    if calendars and not any(calendar.problem in PASSING for calendar in stale):
        round_trip("busy time", lambda: _refresh(calendars))


def _refresh(calendars: list[LinkedCalendar]) -> None:
    deadline = time.monotonic() + REFRESH_SECONDS
    try:
        account = GoogleAccount.objects.get()
        for calendar in calendars:
            if (left := deadline - time.monotonic()) > 0:
                sync(account, calendar, seconds=left)
    except Exception:  # whatever it is, the patient gets an answer from the copy that we have
        logger.exception("Busy time could not be refreshed")
