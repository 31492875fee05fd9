"""Choosing which free times to show."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from itertools import chain, groupby, islice
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue import to_staff
from agents.dialogue.requests import Option, Reply, Request, Window, ask
from agents.dialogue.times.reasons import why_not_at, why_not_on
from agents.dialogue.times.search import Search
from agents.dialogue.times.trips import each_by_itself
from agents.models import Question
from channels_app.conversations.handoff import last_words
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.need import Slot
from scheduling.errors import TimeRefused
from scheduling.wording import spoken_clock_for, spoken_day, spoken_time_for
from tenants.attention import ask_for_attention
from tenants.clinics.hours import DAY
from tenants.models import AttentionKind
from tenants.scope import current_clinic

DAYS_IN_OFFER = 3
# So that the number of a time's option is never an hour at which clinics work.
MOST_TIMES = 6
TIMES_IN_ONE_DAY = 5
DAYS_TO_CHOOSE_FROM = 7
NEAREST = 3
NOON = time(12)


def held_run(search: Search, request: Request) -> list[Slot] | Reply:
    """The time asked for, now held; or an offer, if no time was named or that one is not free."""
    if request.starts_at is None:
        return offer_times(search, request)
    if run := search.run_at(request.starts_at):
        with suppress(TimeRefused):
            search.hold(run)
            return run
    reason = why_not_at(search, request.starts_at, was_shown=request.was_shown)
    return _offer_nearest(search.with_anyone() if request.any_professional else search, request, reason)


def has_a_time(search: Search, request: Request) -> bool:
    if request.starts_at:
        return search.run_at(request.starts_at) is not None
    return any(any(_within(search, request, window)) for window in request.windows)


def offer_times(search: Search, request: Request) -> Reply:
    if request.choosing_day:
        return _offer_days(search, request)
    heading = _("I have these times for %(service)s:")
    if request.lists_every_time:
        times = _within(search, request, request)
        if shown := list(islice(times, MOST_TIMES)):
            later = [(_("Later that day"), request.but(earliest=_clock(slot))) for slot in islice(times, 1)]
            return _offer(search, request, heading, shown, *later)
    elif shown := _some_of_each_window(search, request):
        more = [(_("More times that day"), request.but(lists_every_time=True))] if request.only_day else []
        return _offer(search, request, heading, shown, *(more if len(shown) == TIMES_IN_ONE_DAY else []))
    reason = (request.only_day and why_not_on(search, request.only_day)) or _("I have nothing free then.")
    reply = _offer_instead(search, request, request.first_day, reason)
    if request.squeeze_in and not reply.hands_off:
        ask_for_attention(AttentionKind.SQUEEZE_IN, search.chat, last_words(search.chat))
        return reply.after(_("Only the front desk can fit someone in. I have asked them, and they will answer here."))
    return reply


def _within(search: Search, request: Request, window: Window) -> Iterator[Slot]:
    """A day in the patient's own zone may begin or end on another of the clinic's."""
    zone, margin = (ZoneInfo(request.zone), DAY) if request.zone else (current_clinic().zone, timedelta(0))
    days = window.first_day and window.first_day - margin, window.last_day and window.last_day + margin
    return search.slots(*days, lambda start: window.includes(start.astimezone(zone)))


def _some_of_each_window(search: Search, request: Request) -> list[Slot]:
    share = max(MOST_TIMES // len(request.windows), 1)
    shown = {}
    for window in request.windows:
        days = [list(times) for _date, times in islice(groupby(_within(search, request, window), _day), DAYS_IN_OFFER)]
        is_one_day = len(days) == 1
        some = _evenly(days[0], min(TIMES_IN_ONE_DAY, share)) if is_one_day else _spread(chain(*days))[:share]
        shown.update({slot.starts_at: slot for slot in some})
    return [shown[start] for start in sorted(shown)]


def _evenly(slots: list[Slot], count: int) -> list[Slot]:
    """The first, the last, and some between."""
    last = len(slots) - 1
    return [slots[at] for at in sorted({round(step * last / max(count - 1, 1)) for step in range(count) if slots})]


def _offer_nearest(search: Search, request: Request, reason: str) -> Reply:
    wanted = request.starts_at
    assert wanted is not None
    day = timezone.localdate(wanted)
    nearest = sorted(search.slots(day, day), key=lambda slot: abs(slot.starts_at - wanted))[:NEAREST]
    if nearest:
        heading = _after(reason, _("The nearest times for %(service)s:"))
        return _offer(search, request, heading, sorted(nearest, key=lambda slot: slot.starts_at))
    return _offer_instead(search, request, day, reason)


def _after(reason: str, heading: str) -> str:
    """The heading is filled in later, and a holiday's name may have a percent sign."""
    return f"{reason.replace('%', '%%')} {heading}"


def _offer_instead(search: Search, request: Request, first_day: date | None, reason: str) -> Reply:
    """Other days, at the hours that the patient asked for if any has them."""
    same_hours = Window(first_day=first_day, earliest=request.earliest, latest=request.latest)
    has_hours = request.earliest or request.latest
    shown = _spread(_within(search, request, same_hours)) if has_hours else []
    if shown := shown or _spread(search.slots(first_day)) or _spread(search.slots()):
        heading = _after(reason, _("The nearest times for %(service)s:"))
        return _offer(search, request, heading, shown, last=_waitlist(search, request))
    if search.is_a_trip:
        text = _("I have no times for all of them one after another, in one place, so let us take them one at a time.")
        return Reply(text, instead=each_by_itself(request))
    if search.has_companions:
        one = offer_times(search.alone(), request.without_time().but(companions=()))
        return one.after(_("I have no times one straight after the other, so let us book one person at a time."))
    return no_times(search.chat)


def _waitlist(search: Search, request: Request) -> list[Option]:
    """A freed time is one visit's, so nobody waits for a whole trip."""
    waiting = request.without_time().but(goal="wait", choosing_day=False)
    return [] if search.is_a_trip else [(_("Tell me if a time opens"), waiting)]


def no_times(chat: Chat) -> Reply:
    reply = to_staff.hand_off(chat, gettext_lazy("Wants to book, and the calendar has no free time."))
    return reply.after(_("I have no free times to offer at the moment."))


def _offer(
    search: Search, request: Request, heading: str, slots: list[Slot], *more: Option, last: Sequence[Option] = ()
) -> Reply:
    anytime, need, where = request.anytime(), search.need, (search.chat.contact.phone, request.zone)
    # What all the times share is said once, in the heading.
    shared = [note for note in search.notes(slots[0]) if all(note in search.notes(slot) for slot in slots)]
    options: list[Option] = []
    lines: list[str] = []
    for day, of_the_day in groupby(slots, _day):
        lines += ["", f"*{capfirst(spoken_day(day))}*"]
        for slot in of_the_day:
            label = _noted(capfirst(spoken_time_for(slot.starts_at, need.service, *where)), search.notes(slot))
            options.append((label, search.choosing(anytime.but(starts_at=slot.starts_at), slot)))
            own_notes = [note for note in search.notes(slot) if note not in shared]
            lines.append(f"{len(options)}. {_noted(spoken_clock_for(slot.starts_at, need.service, *where), own_notes)}")
    times, others = "\n".join(lines).strip(), [*more, (_("Another day or time"), anytime.but(choosing_day=True)), *last]
    if search.is_a_trip and request.goal == "book":
        others.append((_("Book them one at a time"), request.without_time().but(one_at_a_time=True)))
    rest = "\n".join(f"{number}. {label}" for number, (label, _meaning) in enumerate(others, len(options) + 1))
    text = heading % {"service": _noted(search.what, shared)}
    if search.has_companions:
        text += "\n" + _("Each is the first of %(count)s visits in a row.") % {"count": len(search.needs)}
    if search.is_a_trip:
        text += "\n" + _("One after another, on one trip.")
    closing = _("Does one suit you? If not, I can put you on the waitlist.") if last else _("Which suits you?")
    if len(slots) >= TIMES_IN_ONE_DAY and not last:
        closing += " " + _("You can also ask for another time.")
    return replace(
        ask(Question.Kind.OFFER, text, request.without_time(), [*options, *others]),
        listing=paragraphs(times, rest),
        with_a_model=(len(options), paragraphs(times, closing)),
    )


def _noted(text: str, notes: list[str]) -> str:
    return f"{text} ({', '.join(notes)})" if notes else text


def _offer_days(search: Search, request: Request) -> Reply:
    free_days = (day for day, _slots in groupby(search.slots(request.first_day), _day))
    options = [
        (capfirst(spoken_day(day)), request.anytime().but(first_day=day, last_day=day, lists_every_time=True))
        for day in islice(free_days, DAYS_TO_CHOOSE_FROM)
    ]
    if not options:
        return offer_times(search, request.anytime())
    options += [(_("Later days"), request.but(first_day=day)) for day in islice(free_days, 1)]
    options += [(_("Talk to a person"), Request(goal="staff")), *_waitlist(search, request.anytime())]
    return ask(Question.Kind.CHOICE, _("Which day suits you?"), request, options)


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
