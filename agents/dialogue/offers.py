"""Choosing which free times to show."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from itertools import groupby, islice

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue import to_staff
from agents.dialogue.requests import Option, Reply, Request, ask
from agents.dialogue.search import Search
from agents.models import Question
from channels_app.conversations.handoff import last_words
from channels_app.models import Chat
from scheduling.availability.need import Slot
from scheduling.errors import TimeRefused
from scheduling.wording import spoken_day, spoken_time_for
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

DAYS_IN_OFFER = 3
TIMES_IN_ONE_DAY = 8
DAYS_TO_CHOOSE_FROM = 7
NEAREST = 3
NOON = time(12)


def held_run(search: Search, request: Request) -> list[Slot] | Reply:
    """The time wished for, now held; or an offer, if no time was named or that one is not free."""
    if request.starts_at is None:
        return offer_times(search, request)
    if run := search.run_at(request.starts_at):
        with suppress(TimeRefused):
            search.hold(run)
            return run
    return offer_nearest(search.with_anyone() if request.any_professional else search, request, request.starts_at)


def offer_times(search: Search, request: Request) -> Reply:
    if request.choosing_day:
        return _offer_days(search, request)
    earliest, latest = request.earliest or time.min, request.latest or time.max
    wanted = (
        slot
        for slot in search.slots(request.first_day, request.last_day)
        if earliest <= _clock(slot) <= latest and (not request.weekdays or _day(slot).weekday() in request.weekdays)
    )
    if request.first_day and request.first_day == request.last_day:
        shown = list(islice(wanted, TIMES_IN_ONE_DAY))
        later = [(_("Later that day"), request.but(earliest=_clock(slot))) for slot in islice(wanted, 1)]
    else:
        shown, later = _spread(wanted), []
    if shown:
        return _offer(search, request, _("I have these times for %(service)s:"), shown, *later)
    reply = _offer_instead(
        search, request, request.first_day, _("I have nothing free then. The nearest times for %(service)s:")
    )
    if request.squeeze_in and not reply.hands_off:
        ask_for_attention(AttentionKind.SQUEEZE_IN, search.chat, last_words(search.chat))
        return reply.after(_("Only the front desk can fit someone in. I have asked them, and they will answer here."))
    return reply


def offer_nearest(search: Search, request: Request, wanted: datetime) -> Reply:
    heading = _("That time is not available. The nearest times for %(service)s:")
    if search.has_companions and search.alone().run_at(wanted):
        heading = _("That time has room for only one of you. The nearest times for %(service)s:")
    day = timezone.localdate(wanted)
    nearest = sorted(search.slots(day, day), key=lambda slot: abs(slot.starts_at - wanted))[:NEAREST]
    if nearest:
        return _offer(search, request, heading, sorted(nearest, key=lambda slot: slot.starts_at))
    return _offer_instead(search, request, day, heading)


def _offer_instead(search: Search, request: Request, first_day: date | None, heading: str) -> Reply:
    if shown := _spread(search.slots(first_day)) or _spread(search.slots()):
        return _offer(search, request, heading, shown, last=[_waitlist(request)])
    if search.has_companions:
        one = offer_times(search.alone(), request.without_time().but(companions=()))
        return one.after(_("I have no times one straight after the other, so let us book one person at a time."))
    return no_times(search.chat)


def _waitlist(request: Request) -> Option:
    return _("Tell me if a time opens"), request.without_time().but(goal="wait", choosing_day=False)


def no_times(chat: Chat) -> Reply:
    reply = to_staff.hand_off(chat, gettext_lazy("Wants to book, and the calendar has no free time."))
    return reply.after(_("I have no free times to offer at the moment."))


def _offer(
    search: Search, request: Request, heading: str, slots: list[Slot], *more: Option, last: Sequence[Option] = ()
) -> Reply:
    anytime = _anytime(request)
    options = [
        (_label(search, slot), anytime.but(starts_at=slot.starts_at, professional=slot.professional.pk))
        for slot in slots
    ]
    options += [*more, (_("Another day or time"), anytime.but(choosing_day=True)), *last]
    text = heading % {"service": search.need.service}
    if search.has_companions:
        text += "\n" + _("Each is the first of %(count)s visits in a row.") % {"count": len(search.needs)}
    return ask(Question.Kind.OFFER, text, request.without_time(), options)


def _label(search: Search, slot: Slot) -> str:
    when = spoken_time_for(slot.starts_at, search.need.service, search.chat.contact.phone)
    notes = [slot.professional, slot.location, slot.places_left and _("in order of arrival")]
    return f"{capfirst(when)} ({', '.join(str(note) for note in notes if note)})"


def _offer_days(search: Search, request: Request) -> Reply:
    free_days = (day for day, _slots in groupby(search.slots(request.first_day), _day))
    options = [
        (capfirst(spoken_day(day)), _anytime(request).but(first_day=day, last_day=day))
        for day in islice(free_days, DAYS_TO_CHOOSE_FROM)
    ]
    if not options:
        return offer_times(search, _anytime(request))
    options += [(_("Later days"), request.but(first_day=day)) for day in islice(free_days, 1)]
    options += [(_("Talk to a person"), Request(goal="staff")), _waitlist(_anytime(request))]
    return ask(Question.Kind.CHOICE, _("Which day suits you?"), request, options)


def _anytime(request: Request) -> Request:
    anywhen = {"first_day": None, "last_day": None, "earliest": None, "latest": None, "weekdays": ()}
    return request.without_time().but(**anywhen, choosing_day=False, squeeze_in=False)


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
