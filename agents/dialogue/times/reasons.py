"""Why a time or a day cannot be had, in words for the patient. None says anything of another patient."""

from copy import copy
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from agents.dialogue.times.search import Search
from common.errors import Refusal
from scheduling.availability import rules
from scheduling.availability.closures import Closures
from scheduling.errors import AgendaUnavailable, OutsideHours, SlotTaken
from scheduling.models import WorkingHours
from scheduling.wording import spoken_clock


def why_not_at(search: Search, starts_at: datetime, *, was_shown: bool) -> str:
    need = search.need
    try:
        day = rules.bookable_day(starts_at)
        rules.check_not_too_soon(need, starts_at)
    except Refusal as refusal:
        return str(refusal)
    if search.is_a_trip:
        return why_not_on(search, day) or _("They do not all fit one after another at that time.")
    if search.has_companions and search.alone().run_at(starts_at):
        return _("That time has room for only one of you.")
    shorter = replace(need, is_first_visit=False)
    if shorter.duration < need.duration and replace(search, needs=(shorter,)).run_at(starts_at):
        return _("A first visit takes %(minutes)s minutes, and there is no room for it then.") % {
            "minutes": need.service.first_visit_minutes
        }
    return why_not_on(search, day) or _what_is_in_the_way(search, day, starts_at, was_shown)


def why_not_on(search: Search, day: date) -> str:
    """Empty if the day is an ordinary working one."""
    location = search.need.location
    if holiday := Closures(day, day).reason(day, location.pk if location else None):
        return _("The clinic is closed that day: %(holiday)s.") % {"holiday": holiday}
    if day < timezone.localdate() or day > rules.last_bookable_day():
        return _("That day is not open for booking.")
    hours = [] if search.is_a_trip else _hours(search)
    if hours and not any(period.applies_on(day) for period in hours):
        if any(period.weekday == day.weekday() for period in hours):
            return _("We have no hours for %(service)s on that day.") % {"service": search.need.service}
        if not WorkingHours.objects.filter(weekday=day.weekday()).exists():
            return _("The clinic sees no patients on that day of the week.")
        if (person := search.need.professional) and not person.hours.filter(weekday=day.weekday()).exists():
            return _("%(professional)s does not work here on that day of the week.") % {
                "professional": search.need.professional
            }
        return _("We have no hours for %(service)s on that day of the week.") % {"service": search.need.service}
    return ""


def _hours(search: Search) -> list[WorkingHours]:
    """None for an outside agenda, which keeps its own."""
    people = rules.candidates(search.need) if search.agenda.keeps_our_hours else []
    return [
        each for each in WorkingHours.objects.filter(professional__in=people) if each.is_for(search.need.service.pk)
    ]


def _what_is_in_the_way(search: Search, day: date, starts_at: datetime, was_shown: bool) -> str:
    times, refusals = search.agenda.find_times(search.need, day, day), []
    for person in rules.candidates(search.need):
        try:
            slot = times.at(person, starts_at)
        except AgendaUnavailable:
            raise
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            is_their_own = not search.alone().suits_everyone([slot])
            return _("That clashes with another of your visits.") if is_their_own else _("That time is not available.")
    if any(isinstance(refusal, SlotTaken) for refusal in refusals):
        if not was_shown and _has_room_for_half(search, starts_at):
            return _("%(service)s takes %(minutes)s minutes, and there is no room for it then.") % _length(search)
        return _("That time has just been taken.") if was_shown else _("That time is already taken.")
    if within_hours := [refusal for refusal in refusals if not isinstance(refusal, OutsideHours)]:
        return str(within_hours[0])
    spans = _joined([(period.start, period.end) for period in _hours(search) if period.applies_on(day)])
    hours = [
        _("%(start)s to %(end)s") % {"start": spoken_clock(start), "end": spoken_clock(end)} for start, end in spans
    ]
    if not hours:
        return _("That time is not available.")
    clock = timezone.localtime(starts_at).time()
    if closing := next((end for start, end in spans if start <= clock < end), None):
        return _("%(service)s takes %(minutes)s minutes, and must end by %(time)s.") % {
            **_length(search),
            "time": spoken_clock(closing),
        }
    return _("That is outside the hours for that day: %(hours)s.") % {"hours": get_text_list(hours, _("and"))}


def _has_room_for_half(search: Search, starts_at: datetime) -> bool:
    """Whether the time itself is free, and only the visit's length is in the way."""
    shorter = copy(search.need.service)
    shorter.duration_minutes = search.need.duration // timedelta(minutes=2)
    need = replace(search.need, service=shorter, is_first_visit=False)
    return search.agenda.keeps_our_hours and bool(replace(search, needs=(need,)).run_at(starts_at))


def _length(search: Search) -> dict[str, object]:
    return {"service": search.need.service, "minutes": search.need.duration // timedelta(minutes=1)}


def _joined(spans: list[tuple[time, time]]) -> list[tuple[time, time]]:
    joined: list[tuple[time, time]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(joined.pop()[1], end)
        joined.append((start, end))
    return joined
