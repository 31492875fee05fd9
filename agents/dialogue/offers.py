"""Choosing which free times to show."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby, islice

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue import desk
from agents.dialogue.wish import Option, Reply, Wish, ask
from agents.models import Question
from channels_app.models import Chat
from scheduling.availability import Slot, free_slots, last_bookable_day
from scheduling.models import Appointment, Professional, Service
from scheduling.wording import spoken_day, spoken_time

DAYS_IN_OFFER = 3
TIMES_IN_ONE_DAY = 8
DAYS_TO_CHOOSE_FROM = 7
NEAREST = 3
NOON = time(12)
# The calendar is read a fortnight at a time, because most offers need only its first days.
FORTNIGHT = timedelta(days=14)


@dataclass(frozen=True)
class Search:
    chat: Chat
    service: Service
    professional: Professional | None
    moving: Appointment | None = None

    def slots(self, first_day: date | None = None, last_day: date | None = None) -> Iterator[Slot]:
        """One slot for each free time, with the first professional who has it."""
        day = max(first_day or date.min, timezone.localdate())
        last_day = min(last_day or date.max, last_bookable_day())
        while day <= last_day:
            found = free_slots(
                self.service,
                day,
                min(last_day, day + FORTNIGHT),
                professional=self.professional,
                contact=self.chat.contact,
                moving=self.moving,
            )
            current = (self.moving.starts_at, self.moving.professional) if self.moving else None
            others = (slot for slot in found if (slot.starts_at, slot.professional) != current)
            yield from (next(same) for _start, same in groupby(others, lambda slot: slot.starts_at))
            day += FORTNIGHT + timedelta(days=1)

    def slot_at(self, starts_at: datetime) -> Slot | None:
        day = timezone.localdate(starts_at)
        return next((slot for slot in self.slots(day, day) if slot.starts_at == starts_at), None)


def offer_times(search: Search, wish: Wish) -> Reply:
    if wish.choosing_day:
        return _offer_days(search, wish)
    earliest, latest = wish.earliest or time.min, wish.latest or time.max
    wanted = (slot for slot in search.slots(wish.first_day, wish.last_day) if earliest <= _clock(slot) <= latest)
    if wish.first_day and wish.first_day == wish.last_day:
        shown = list(islice(wanted, TIMES_IN_ONE_DAY))
        later = [(_("Later that day"), wish.but(earliest=_clock(slot))) for slot in islice(wanted, 1)]
    else:
        shown, later = _spread(wanted), []
    if shown:
        return _offer(search, wish, _("I have these times for %(service)s:"), shown, *later)
    return _offer_instead(
        search, wish, wish.first_day, _("I have nothing free then. The nearest times for %(service)s:")
    )


def offer_nearest(search: Search, wish: Wish, wanted: datetime) -> Reply:
    heading = _("That time is not available. The nearest times for %(service)s:")
    day = timezone.localdate(wanted)
    nearest = sorted(search.slots(day, day), key=lambda slot: abs(slot.starts_at - wanted))[:NEAREST]
    if nearest:
        return _offer(search, wish, heading, sorted(nearest, key=lambda slot: slot.starts_at))
    return _offer_instead(search, wish, day, heading)


def _offer_instead(search: Search, wish: Wish, first_day: date | None, heading: str) -> Reply:
    if shown := _spread(search.slots(first_day)) or _spread(search.slots()):
        return _offer(search, wish, heading, shown)
    return no_times(search.chat)


def no_times(chat: Chat) -> Reply:
    reply = desk.hand_off(chat, gettext_lazy("Wants to book, and the calendar has no free time."))
    return reply.after(_("I have no free times to offer at the moment."))


def _offer(search: Search, wish: Wish, heading: str, slots: list[Slot], *more: Option) -> Reply:
    anytime = _anytime(wish)
    options = [
        (
            f"{capfirst(spoken_time(slot.starts_at))} ({slot.professional})",
            anytime.but(starts_at=slot.starts_at, professional=slot.professional.pk),
        )
        for slot in slots
    ]
    options += [*more, (_("Another day or time"), anytime.but(choosing_day=True))]
    return ask(Question.Kind.OFFER, heading % {"service": search.service}, wish.without_time(), options)


def _offer_days(search: Search, wish: Wish) -> Reply:
    free_days = (day for day, _slots in groupby(search.slots(wish.first_day), _day))
    options = [
        (capfirst(spoken_day(day)), _anytime(wish).but(first_day=day, last_day=day))
        for day in islice(free_days, DAYS_TO_CHOOSE_FROM)
    ]
    if not options:
        return offer_times(search, _anytime(wish))
    options += [(_("Later days"), wish.but(first_day=day)) for day in islice(free_days, 1)]
    options.append((_("Talk to a person"), Wish(goal="staff")))
    return ask(Question.Kind.CHOICE, _("Which day suits you?"), wish, options)


def _anytime(wish: Wish) -> Wish:
    return wish.without_time().but(first_day=None, last_day=None, earliest=None, latest=None, choosing_day=False)


def _spread(slots: Iterable[Slot]) -> list[Slot]:
    """For each of the first days, its first time and one later: after noon if there is one, else midway."""
    shown = []
    for _date, group in islice(groupby(slots, _day), DAYS_IN_OFFER):
        first, *rest = group
        afternoon = [slot for slot in rest if _clock(first) < NOON <= _clock(slot)]
        shown += [first, *(afternoon or rest[len(rest) // 2 :])[:1]]
    return shown


def _day(slot: Slot) -> date:
    return timezone.localdate(slot.starts_at)


def _clock(slot: Slot) -> time:
    return timezone.localtime(slot.starts_at).time()
