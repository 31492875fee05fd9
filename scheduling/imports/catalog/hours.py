"""What a row says of working hours: a professional's usual week, or a period of the rota."""

import re
from copy import copy
from datetime import time
from typing import Any

from django.utils import timezone
from django.utils.dates import WEEKDAYS as WEEKDAY_NAMES
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.catalog.hours import set_hours, terms_of
from scheduling.catalog.wording import describe_period
from scheduling.imports.catalog import cells
from scheduling.imports.catalog.columns import WEEKDAYS
from scheduling.imports.catalog.directory import Directory
from scheduling.imports.catalog.rows import Row
from scheduling.imports.catalog.wording import in_words, written_day
from scheduling.imports.reading.cells import date_of, text_of
from scheduling.imports.reading.files import usual_date_order
from scheduling.imports.records import Outcome
from scheduling.models import DateOrder, Location, Professional, Service, WorkingHours

Shift = tuple[time, time, Location | None]
# Some hours, and the location in brackets after them.
PLACED = re.compile(r"([^()]+)\(([^()]+)\)")


def days_in(row: Row, directory: Directory) -> dict[str, list[Shift]]:
    """The shifts of each weekday whose cell is not empty."""
    days = {day: _shifts(row, day, directory) for day in WEEKDAYS}
    return {day: shifts for day, shifts in days.items() if shifts is not None}


def _shifts(row: Row, column: str, directory: Directory) -> list[Shift] | None:
    text, usual = text_of(row.cells.get(column)), directory.location(row.text("location"))
    parts = [(hours, directory.location(name)) for hours, name in PLACED.findall(text)]
    parts += [(rest, usual)] if (rest := PLACED.sub("", text).strip(" ,;")) else []
    shifts = [(start, end, place) for hours, place in parts for start, end in cells.periods_of(hours) or ()]
    return sorted(shifts, key=lambda shift: shift[:2]) if text else None


def with_days(person: Professional, days: dict[str, list[Shift]]) -> tuple[list[WorkingHours], list[str]]:
    """All of the professional's hours with these days in their usual week, and each change in words."""
    hours, facts = list(person.hours.select_related("location")) if person.pk else [], []
    for weekday, shifts in ((WEEKDAYS.index(day), shifts) for day, shifts in days.items()):
        old = {(each.start, each.end): each for each in hours if each.weekday == weekday and each.is_usual}
        new = []
        for start, end, place in shifts:
            new.append(copy(old.get((start, end))) or WorkingHours(weekday=weekday, start=start, end=end))
            new[-1].location = place or new[-1].location
        if list(map(terms_of, new)) == list(map(terms_of, old.values())):
            continue
        day, dropped = WEEKDAY_NAMES[weekday], [each for each in old.values() if each not in new]
        loses_location = any(each.location for each in dropped) and not all(each.location for each in new)
        if loses_location or any(each.capacity or each.payer != WorkingHours.Payer.ANY for each in dropped):
            text = _("%(day)s has a location, places or a payer, which a sheet would lose. Change it on the page.")
            raise Refusal(text % {"day": day})
        hours = [*(each for each in hours if each not in old.values()), *new]
        facts.append(f"{day}: {written_day(old.values()) + ' → ' if person.pk else ''}{written_day(new)}")
    return hours, facts


def save_rota_row(row: Row, directory: Directory, hours_before: dict[Professional, list[WorkingHours]]) -> None:
    """A period is matched by its days and its start. `hours_before` gets the hours of those whom the sheet changes."""
    person, days = directory.professional(row.text("professional")), _days(row)
    shifts, is_kept = _shifts(row, "hours", directory), cells.yes_or_no(row.cells.get("active")) is not False
    if not shifts:
        raise Refusal(_("Give the hours, as 08:00-12:00. A day off is entered under Time off."))
    services = directory.services_in(row.cells.get("service"))
    hours = stored = list(person.hours.select_related("location"))
    today = timezone.localdate()
    outcome, facts, said = Outcome.UPDATED, [], {}
    for start, end, place in shifts:
        same = {**days, "start": start}
        matches = [each for each in hours if all(getattr(each, name) == value for name, value in same.items())]
        old = min(matches, key=lambda each: each.is_over(today), default=None)
        new = copy(old) or WorkingHours(**same)
        new.end, new.location, new.last_day = end, place or new.location, _date(row, "last_day") or new.last_day
        new.services = new.services if services is None else [service.pk for service in services]
        said[WorkingHours, person.pk, *same.values()] = is_kept, terms_of(new)
        if (old and terms_of(old)) != (terms_of(new) if is_kept else None):
            hours = [*(each for each in hours if each is not old), *([new] if is_kept else [])]
            outcome = outcome if old else Outcome.NEW
            facts.append(f"{_in_words(old) + ' → ' if old else ''}{_in_words(new) if is_kept else in_words(None)}")
    directory.check_agrees(said)
    if facts:
        set_hours(person, hours, tells_waitlist=False)  # it is told once, of the whole sheet
        hours_before.setdefault(person, stored)
        row.outcome, row.facts = outcome, facts
    directory.note_said(row, said)


def _days(row: Row) -> dict[str, Any]:
    """The day may be a weekday or a date, in either of its columns."""
    weekdays, day = set(), None
    for column in ("weekday", "day"):
        if (weekday := cells.weekday_of(row.cells.get(column))) is not None:
            weekdays.add(weekday)
        elif found := _date(row, column):
            weekdays, day = {*weekdays, found.weekday()}, found
    if len(weekdays) != 1:
        raise Refusal(_("Give one weekday, or one date."))
    repeat = cells.repeat_of(row.cells.get("repeat"))
    return {"weekday": weekdays.pop(), "day": day, "repeat": repeat, "first_day": _date(row, "first_day")}


def _date(row: Row, column: str) -> Any:
    return date_of(row.cells.get(column), day_first=usual_date_order() == DateOrder.DAY_FIRST)


def _in_words(period: WorkingHours) -> str:
    services = ", ".join(Service.objects.filter(pk__in=period.services).values_list("name", flat=True))
    return " · ".join(
        filter(None, [describe_period(period), str(period.location or ""), services and in_words(services)])
    )
