"""What the agenda draws, in the terms of its calendar library and in a fixed number of queries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from scheduling.availability.closures import Closures
from scheduling.availability.planner import window
from scheduling.calendars.busy import busy_intervals
from scheduling.models import Appointment, Professional, Reservation, Resource, TimeOff, WorkingHours
from tenants.admin.pages import admin_url
from tenants.clinics.hours import DAY, day_start

Event = dict[str, Any]
Column = Professional | Resource
WITHOUT_A_TIME = [Appointment.Status.CANCELLED, Appointment.Status.DISPLACED]


@dataclass(frozen=True)
class Sheet:
    """Some days of some professionals, or of some rooms."""

    columns: Sequence[Column]
    days: list[date]
    by_room: bool

    @property
    def span(self) -> tuple[datetime, datetime]:
        return day_start(self.days[0]), day_start(self.days[-1] + DAY)

    def visits(self, allowed: QuerySet[Appointment]) -> list[tuple[int, Appointment]]:
        """The appointments to draw, each with the id of its column."""
        start, end = self.span
        within = allowed.filter(starts_at__gte=start, starts_at__lt=end).exclude(status__in=WITHOUT_A_TIME)
        if not self.by_room:
            shown = within.filter(professional__in=[column.pk for column in self.columns])
            return [(appointment.professional_id, appointment) for appointment in shown]
        by_id = {appointment.pk: appointment for appointment in within}
        rooms = self._reservations().filter(appointment__isnull=False).order_by("starts_at")
        return [(room, by_id[pk]) for room, pk in rooms.values_list("room", "appointment") if pk in by_id]

    def events(self, allowed: QuerySet[Appointment], *, may_move: bool) -> list[Event]:
        url = admin_url(Appointment, "change", 0)
        drawn = [
            _appointment(column, appointment, url, may_move and not self.by_room)
            for column, appointment in self.visits(allowed)
        ]
        return [*(() if self.by_room else self._backdrop()), *self._holds(), *drawn]

    def _reservations(self) -> QuerySet[Reservation]:
        resources = [column.resource for column in self.columns]
        return Reservation.objects.filter(resource__in=resources, ends_at__gt=self.span[0], starts_at__lt=self.span[1])

    def _holds(self) -> Iterator[Event]:
        for hold in self._reservations().filter(held_until__gt=timezone.now()):
            title = _("Offered to the waitlist") if hold.offer_id else _("Held: a patient is deciding")
            yield _backing(hold.room_id or hold.professional_id, hold.starts_at, hold.ends_at, "held", title)

    def _backdrop(self) -> Iterator[Event]:
        people: Any = self.columns
        closures = Closures(self.days[0], self.days[-1])
        for period in WorkingHours.objects.filter(professional__in=people).select_related("location"):
            for day in (day for day in self.days if period.applies_on(day)):
                holiday = closures.reason(day, period.location_id)
                hours = window(day, period.start, period.end)
                yield _backing(period.professional_id, *hours, "away" if holiday else "open", holiday or _rules(period))
        start, end = self.span
        for away in TimeOff.objects.filter(professional__in=people, ends_at__gt=start, starts_at__lt=end):
            yield _backing(away.professional_id, away.starts_at, away.ends_at, "away", away.reason or _("Away"))
        for professional_id, since, until in busy_intervals(people, start, end):
            yield _backing(professional_id, since, until, "google", _("Busy in Google Calendar"))


def _rules(period: WorkingHours) -> str:
    rules = [
        period.location,
        period.payer != WorkingHours.Payer.ANY and period.get_payer_display(),
        period.capacity and _("%(count)s places, in order of arrival") % {"count": period.capacity},
    ]
    return " · ".join(str(rule) for rule in rules if rule)


def _placed(column: int, start: datetime, end: datetime) -> Event:
    """An event's column and times. The times have no offset, so any browser draws the clinic's wall clock."""
    wall = [timezone.localtime(moment).strftime("%Y-%m-%dT%H:%M:%S") for moment in (start, end)]
    return {"resourceIds": [column], "start": wall[0], "end": wall[1]}


def _backing(column: int, start: datetime, end: datetime, kind: str, title: str) -> Event:
    return {**_placed(column, start, end), "display": "background", "classNames": [f"b-{kind}"], "title": title}


def _appointment(column: int, appointment: Appointment, url: str, may_move: bool) -> Event:
    marks = [appointment.overbooking_reason and _("Overbooked"), appointment.patient.is_test and _("Test")]
    return {
        **_placed(column, appointment.starts_at, appointment.ends_at),
        "id": f"visit-{appointment.pk}-{column}",
        "title": appointment.patient.name,
        "classNames": ["b-visit", f"b-is-{appointment.status}"],
        "startEditable": may_move and appointment.is_changeable,
        "extendedProps": {
            "url": url.replace("/0/", f"/{appointment.pk}/"),
            "state": appointment.seen_state,
            "detail": " · ".join(
                str(part) for part in [appointment.service, appointment.get_status_display(), *marks] if part
            ),
        },
    }
