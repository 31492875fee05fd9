"""The same visit every week."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.round_trips import gathering_round_trips, with_round_trips
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_day
from scheduling.backends import agenda_for
from scheduling.booking.appointments import book_appointment
from scheduling.booking.queries import appointments
from scheduling.booking.statuses import cancel_appointment
from scheduling.errors import AgendaUnavailable, SlotTaken, TimeRefused
from scheduling.models import Appointment, Notice, Professional, Series, Source
from scheduling.models.appointment import CHANGEABLE
from tenants.attention import ask_for_attention
from tenants.clinics.hours import exact_instant, quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic

MAX_WEEKS = 52


@dataclass
class BookedSeries:
    visits: list[Appointment]
    # Each date that could not be had, with the reason.
    failed: dict[date, str] = field(default_factory=dict)


def _later_weeks(starts_at: datetime, weeks: int) -> list[datetime]:
    """The later weeks' starts as wall-clock times, so that the series keeps its local time across a clock change."""
    wall = timezone.localtime(starts_at).replace(tzinfo=None)
    return [wall + timedelta(weeks=ahead) for ahead in range(1, weeks)]


def _instant(wall: datetime) -> datetime:
    try:
        return exact_instant(wall, current_clinic().zone)
    except Refusal as refusal:
        raise TimeRefused(str(refusal)) from refusal


def dates_that_fail(need: Need, professional: Professional, starts_at: datetime, weeks: int) -> list[date]:
    later, failing = _later_weeks(starts_at, weeks), []
    times = agenda_for().find_times(replace(need, is_first_visit=False), later[0].date(), later[-1].date())
    for wall in later:
        try:
            bookable_day(_instant(wall))
            times.at(professional, _instant(wall))
        except TimeRefused:
            failing.append(wall.date())
    return failing


@with_round_trips
@transaction.atomic
def book_series(
    *, starts_at: datetime, weeks: int, leave_out: Collection[date] = (), **appointment: Any
) -> BookedSeries:
    """The first date must be free. Of the others, those that are not are named and skipped."""
    series = Series.objects.create()
    booked = BookedSeries([book_appointment(starts_at=starts_at, series=series, **appointment)])
    same = {**appointment, "first_visit": False, "external_id": "", "overbooking_reason": ""}
    troubles: list[AgendaUnavailable] = []

    def book_week(wall: datetime) -> None:
        try:
            if wall.date() in leave_out:
                raise SlotTaken
            if troubles and troubles[-1].is_an_outage:
                raise troubles[-1].with_traceback(None)
            booked.visits.append(book_appointment(starts_at=_instant(wall), series=series, **same))
        except (TimeRefused, AgendaUnavailable) as refusal:
            booked.failed[wall.date()] = str(refusal)
            troubles.extend([refusal] if isinstance(refusal, AgendaUnavailable) else [])

    gathering_round_trips(_later_weeks(starts_at, weeks), book_week)
    if troubles:  # the weeks that the other system has booked stand, so they are kept
        with translation.override(current_clinic().language):
            line = _("Weeks of this series that were not booked: %(count)s. %(cause)s")
        detail = line % {"count": len(booked.failed), "cause": troubles[-1]}
        ask_for_attention(AttentionKind.CHECK_AGENDA, booked.visits[0], detail)
    return booked


def following(appointment: Appointment) -> list[Appointment]:
    if appointment.series_id is None:
        return []
    return list(
        appointments().filter(series=appointment.series_id, status__in=CHANGEABLE, starts_at__gt=appointment.starts_at)
    )


@with_round_trips
@transaction.atomic
def cancel_following(
    appointment: Appointment, *, by: Source, by_clinic: bool = False, notice: Notice | None = None
) -> None:
    """End its series: cancel this visit and the later ones. One `notice`, about the first still ahead, tells of all."""
    ending = [appointment, *following(appointment)]
    ahead = [each for each in ending if each.status in CHANGEABLE and each.starts_at > timezone.now()]
    # The notice of a visit that starts before quiet hours end cannot go, and so cannot speak for the others.
    quiet = quiet_period(current_clinic(), timezone.now())
    told = ahead[: 2 if quiet and ahead and ahead[0].starts_at <= quiet[1] else 1]
    gathering_round_trips(
        reversed(ending),  # last first, or an unpaid deposit would pass from each to the next
        lambda each: cancel_appointment(each, by=by, by_clinic=by_clinic, notice=notice if each in told else None),
    )
