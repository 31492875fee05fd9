"""Which times are free in our own calendar. Offers and bookings are judged by the same code, so they cannot differ."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from functools import cache
from itertools import count
from operator import attrgetter

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from scheduling.availability import rules, timelines
from scheduling.availability.closures import Closures
from scheduling.availability.need import Need, Slot
from scheduling.availability.timelines import Interval, Timeline
from scheduling.errors import OutsideHours, SlotTaken, TimeRefused
from scheduling.models import Professional, Resource, Service, WorkingHours
from scheduling.models.catalog import not_over
from scheduling.wording import spoken_clock
from tenants.clinics.hours import DAY, day_start, days_between, instant
from tenants.models.compiled import compiled
from tenants.scope import current_clinic


def window(day: date, start: time, end: time) -> Interval:
    zone = current_clinic().zone
    return instant(day, start, zone), instant(day, end, zone)


@compiled
def _hours_of(professional_ids: list[int], since: date) -> QuerySet[WorkingHours]:
    return WorkingHours.objects.filter(not_over(since), professional__pk__in=professional_ids).select_related(
        "location"
    )


@compiled
def _rooms_for(service_id: int) -> QuerySet[Resource]:
    return Resource.objects.filter(pk__in=Service.objects.filter(pk=service_id).values("resources"))


class Planner:
    """The calendar as one need sees it over some local dates, read in a fixed number of queries."""

    def __init__(self, need: Need, first_day: date, last_day: date) -> None:
        self.need, self.first_day, self.last_day = need, first_day, last_day
        self.professionals = rules.candidates(need)
        self.hours: dict[tuple[int, int], list[WorkingHours]] = defaultdict(list)
        for period in _hours_of([person.pk for person in self.professionals], first_day):
            self.hours[period.professional_id, period.weekday].append(period)
        rooms = list(_rooms_for(need.service.pk))
        self.rooms_by_kind = [
            group for kind in Resource.Kind if (group := [room for room in rooms if room.kind == kind])
        ]
        self.closures = Closures(first_day, last_day)

        # Read one more day, for a room's cleaning that runs past midnight.
        span = day_start(first_day), window(last_day + DAY, time.max, time.max)[1]
        resources = [*(person.resource for person in self.professionals), *(room.resource for room in rooms)]
        self.reserved = timelines.reserved(resources, span, need)
        self.away = timelines.away(self.professionals, span, need.moving)

    def __iter__(self) -> Iterator[Slot]:
        """Free times, earliest first."""
        grid = cache(self._grid)
        for day in days_between(self.first_day, self.last_day):
            slots: list[Slot] = []
            for person in (each for each in self.professionals if rules.is_of_age(self.need, each, day)):
                for period in self._periods(person, day):
                    if not self._objection(person, period, day):
                        slots += self._seats(person, period, grid(day, period.start, period.end, bool(period.capacity)))
            yield from sorted(slots, key=attrgetter("starts_at"))

    def at(self, person: Professional, starts_at: datetime) -> Slot:
        """The slot at this time, even between the steps of the offers. A refusal says what is in the way."""
        day, start = rules.bookable_day(starts_at), starts_at.astimezone(UTC)
        if person not in self.professionals:
            raise rules.why_not(self.need, person)
        is_overridden = rules.overrides_age_limit(self.need, person, day)
        try:
            slot = self._by_the_rules(person, day, start)
            return slot._replace(seat=None) if is_overridden else slot
        except TimeRefused:
            if not self.need.overbooks:
                raise
        return self._squeezed_in(person, day, start)

    def _by_the_rules(self, person: Professional, day: date, start: datetime) -> Slot:
        period, names = self._period_at(person, day, start), {"professional": person}
        opens, closes = window(day, period.start, period.end) if period else (start, start)
        end = closes if period and period.capacity else start + self.need.duration
        rules.check_not_too_soon(self.need, self._last_arrival(start, end) if period and period.capacity else start)
        if period is None or end > closes:
            raise OutsideHours(_("That time is outside the working hours of %(professional)s.") % names)
        if period.capacity and start != opens:
            text = _("%(professional)s sees patients in order of arrival then. Book the start of the block, %(clock)s.")
            raise TimeRefused(text % {**names, "clock": spoken_clock(period.start)})
        if objection := self._objection(person, period, day):
            raise TimeRefused(objection)
        if not self.away[person.pk].is_free(start, end):
            if any(item.is_time_off for item in self.away[person.pk].during(start, end)):
                raise TimeRefused(_("%(professional)s has time off then.") % names)
            raise SlotTaken(_("%(professional)s is busy then in Google Calendar.") % names)
        if slots := self._seats(person, period, [(start, end)]):
            return slots[0]
        is_free = self.reserved[person.resource].is_free(start, end)
        raise SlotTaken(_("No room or equipment for this service is free then.") if is_free else "")

    def _squeezed_in(self, person: Professional, day: date, start: datetime) -> Slot:
        period, end = self._period_at(person, day, start), start + self.need.duration
        rules.check_not_too_soon(self.need, end)
        slot = Slot(person, start, end, period.location if period else self.need.location, seat=None)
        return slot._replace(rooms=tuple(self._free_room(group, slot) or group[0] for group in self.rooms_by_kind))

    def _periods(self, person: Professional, day: date) -> list[WorkingHours]:
        return [period for period in self.hours[person.pk, day.weekday()] if period.applies_on(day)]

    def _period_at(self, person: Professional, day: date, start: datetime) -> WorkingHours | None:
        for period in self._periods(person, day):
            opens, closes = window(day, period.start, period.end)
            if opens <= start < closes:
                return period
        return None

    def _grid(self, day: date, opens: time, closes: time, is_block: bool) -> list[Interval]:
        (start, end), duration, step = window(day, opens, closes), self.need.duration, self.need.service.step
        earliest = rules.earliest_start(self.need)
        if is_block:
            return [(start, end)] if start < end and self._last_arrival(start, end) >= earliest else []
        starts = (start + step * steps for steps in range((end - start - duration) // step + 1))
        return [(moment, moment + duration) for moment in starts if moment >= earliest]

    def _last_arrival(self, start: datetime, end: datetime) -> datetime:
        """The desk may still add someone who walks in to a block that is under way."""
        return end - self.need.duration if not self.need.by_patient and start < timezone.now() else start

    def _objection(self, person: Professional, period: WorkingHours, day: date) -> str | None:
        need = self.need
        if holiday := self.closures.reason(day, period.location_id):
            return _("The clinic is closed that day: %(holiday)s.") % {"holiday": holiday}
        if need.location and period.location_id != need.location.pk:
            return _("%(professional)s is not at %(location)s then.") % {
                "professional": person,
                "location": need.location,
            }
        if not period.is_for(need.service.pk):
            return _("That time is kept for other services.")
        if period.payer == WorkingHours.Payer.PRIVATE and need.plan:
            return _("That time is for private visits only.")
        if period.payer == WorkingHours.Payer.PLAN and not need.plan:
            return _("That time is for health plans only.")
        return None

    def _seats(self, person: Professional, period: WorkingHours, times: list[Interval]) -> list[Slot]:
        """Those of the period's `times` at which the professional, and each room that is needed, is free."""
        reserved, away, location = self.reserved[person.resource], self.away[person.pk], period.location
        times = [interval for interval in times if away.is_free(*interval)] if away.taken else times
        if period.capacity:
            blocks = (_seat_in_block(Slot(person, *block, location), period.capacity, reserved) for block in times)
            slots = [slot for slot in blocks if slot.places_left > 0]
        else:
            slots = [Slot(person, start, end, location) for start, end in times if reserved.is_free(start, end)]
        for group in self.rooms_by_kind:
            rooms = ((slot, self._free_room(group, slot)) for slot in slots)
            slots = [slot._replace(rooms=(*slot.rooms, room)) for slot, room in rooms if room]
        return slots

    def _free_room(self, group: list[Resource], slot: Slot) -> Resource | None:
        place, start, end = slot.location, slot.starts_at, slot.ends_at
        usable = [room for room in group if room.active and (not place or room.location_id in (None, place.pk))]
        for room in usable if slot.places_left else ():
            taken = self.reserved[room.resource].during(start, end + room.cleaning)
            if {(item.professional_id, item.starts_at) for item in taken} == {(slot.professional.pk, start)}:
                return room  # this arrival-order block already uses the room
        return next((room for room in usable if self.reserved[room.resource].is_free(start, end + room.cleaning)), None)


def _seat_in_block(block: Slot, capacity: int, reserved: Timeline) -> Slot:
    taken = reserved.during(block.starts_at, block.ends_at)
    seat = next(number for number in count() if all(item.seat != number for item in taken))
    return block._replace(seat=seat, places_left=capacity - len(taken))
