"""What the agenda draws, in the terms of its calendar library and in a fixed number of queries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from scheduling.admin.at_location import is_at
from scheduling.availability.closures import Closures
from scheduling.availability.planner import window
from scheduling.calendars.busy import busy_intervals
from scheduling.models import Appointment, Location, Professional, Reservation, Resource, Service, TimeOff, WorkingHours
from scheduling.models.appointment import TRIAL
from scheduling.models.catalog import not_over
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
    # With one, visits elsewhere are left out, and hours elsewhere are drawn as away.
    location: Location | None = None

    @property
    def span(self) -> tuple[datetime, datetime]:
        return day_start(self.days[0]), day_start(self.days[-1] + DAY)

    def visits(self, allowed: QuerySet[Appointment]) -> list[tuple[int, Appointment]]:
        """The appointments to draw, each with the id of its column."""
        start, end = self.span
        within = allowed.filter(starts_at__gte=start, starts_at__lt=end).exclude(status__in=WITHOUT_A_TIME)
        within = within.filter(is_at(self.location)) if self.location else within
        if not self.by_room:
            shown = within.filter(professional__in=[column.pk for column in self.columns])
            return [(appointment.professional_id, appointment) for appointment in shown]
        by_id = {appointment.pk: appointment for appointment in within}
        rooms = self._reservations("", TRIAL).filter(appointment__isnull=False).order_by("starts_at")
        return [(room, by_id[pk]) for room, pk in rooms.values_list("room", "appointment") if pk in by_id]

    def events(self, allowed: QuerySet[Appointment], *, may_move: bool) -> list[Event]:
        url = admin_url(Appointment, "change", 0)
        drawn = [
            _appointment(column, appointment, url, may_move and not self.by_room)
            for column, appointment in self.visits(allowed)
        ]
        return [*(() if self.by_room else self._backdrop()), *self._holds(), *drawn]

    def _reservations(self, *prefixes: str) -> QuerySet[Reservation]:
        resources = [prefix + column.resource for column in self.columns for prefix in prefixes]
        return Reservation.objects.filter(resource__in=resources, ends_at__gt=self.span[0], starts_at__lt=self.span[1])

    def _holds(self) -> Iterator[Event]:
        for hold in self._reservations("").filter(held_until__gt=timezone.now()):
            title = _("Offered to the waitlist") if hold.offer_id else _("Held: a patient is deciding")
            yield _backing(hold.room_id or hold.professional_id, hold.starts_at, hold.ends_at, "held", title)

    def _backdrop(self) -> Iterator[Event]:
        people: Any = self.columns
        closures = Closures(self.days[0], self.days[-1])
        periods = WorkingHours.objects.filter(not_over(self.days[0]), professional__in=people).select_related(
            "location"
        )
        names = dict(
            Service.objects.filter(pk__in={pk for each in periods for pk in each.services}).values_list("pk", "name")
        )
        for period in periods:
            for day in (day for day in self.days if period.applies_on(day)):
                holiday = closures.reason(day, period.location_id)
                hours = window(day, period.start, period.end)
                is_elsewhere = self.location and period.location not in (None, self.location)
                kind = "away" if holiday or is_elsewhere else "open"
                yield _backing(period.professional_id, *hours, kind, holiday or _rules(period, names))
        start, end = self.span
        for away in TimeOff.objects.filter(professional__in=people, ends_at__gt=start, starts_at__lt=end):
            yield _backing(away.professional_id, away.starts_at, away.ends_at, "away", away.reason or _("Away"))
        for professional_id, since, until in busy_intervals(people, start, end):
            yield _backing(professional_id, since, until, "google", _("Busy in Google Calendar"))


def _rules(period: WorkingHours, names: dict[int, str]) -> str:
    services = Truncator(", ".join(names[pk] for pk in period.services)).chars(60)
    rules = [
        period.location,
        period.day and _("Extra hours"),
        services and _("Only for: %(services)s") % {"services": services},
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
