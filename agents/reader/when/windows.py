"""The days and hours that periods stand for, given what was shown or said before.

Where the words can mean two days or two hours, both are kept, so that the offer lets the patient choose.
"""

from calendar import monthrange
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from agents.dialogue.requests import Window
from agents.reader.mentions import Day
from agents.reader.when.periods import PARTS_OF_THE_DAY, Bound, Period
from tenants.clinics.hours import DAY

WEEK = 7 * DAY
MINUTE = timedelta(minutes=1)
MOST_WINDOWS = 4
# With nothing else to go by, "às 7" is in the morning and "às 6" in the afternoon.
EARLIEST_HOUR = time(7)
Days = tuple[date | None, date | None, tuple[int, ...]]
Hours = tuple[time | None, time | None]
ANY_DAY: Days = (None, None, ())
ANY_HOUR: Hours = (None, None)


@dataclass(frozen=True)
class Setting:
    """What the words are read against. Times are local."""

    today: date
    is_month_first: bool = False
    # The times that were just offered, and what they were an offer for.
    shown: Sequence[datetime] = ()
    earlier: Window = field(default_factory=Window)
    # The time that was read back, or else that of the visit to move.
    anchor: datetime | None = None
    work_starts: time = time.min


def windows_for(periods: Sequence[Period], setting: Setting) -> list[Window]:
    wanted, unwanted = ([each for each in periods if each.is_ruled_out == out] for out in (False, True))
    dated = [each for each in wanted if each.has_days]
    spans = [each.span for each in dated if each.span and not each.days]
    if spans and any(each.days for each in dated):  # "semana que vem, de preferência na terça"
        dated = [each for each in dated if each.days]
    shared = [each for each in wanted if each.has_hours and not each.has_days]
    is_a_choice = any(each.lead.split()[:1] in (["ou"], ["or"], ["o"]) for each in wanted[1:])
    pairs: list[tuple[Days, Hours]] = []
    for period in dated:
        hours = _hours([period] if is_a_choice else [period, *shared], setting)
        pairs += [(days, each) for days in _days(period, setting, "".join(spans[:1])) for each in hours]
    if shared and (is_a_choice or not dated):
        hours = _hours(shared, setting)
        pairs += [(days, each) for each in hours for days in ([ANY_DAY] if dated else _days_implied(each, setting))]
    if not pairs and unwanted:
        pairs = [((setting.earlier.first_day, setting.earlier.last_day, ()), ANY_HOUR)]
    windows = [_window(days, hours, unwanted, setting) for days, hours in pairs]
    return list(dict.fromkeys(windows))[:MOST_WINDOWS]


def _window(days: Days, hours: Hours, unwanted: Sequence[Period], setting: Setting) -> Window:
    (first, last, weekdays), earlier = days, setting.earlier
    if hours == ANY_HOUR:
        refused = [each for period in unwanted if not period.has_days for each in _hours([period], setting)]
        hours = next(filter(any, map(_other_hours, refused)), ANY_HOUR)
    is_turned_down = earlier.only_day and unwanted
    if hours == ANY_HOUR and not (earlier.only_time or is_turned_down):
        hours = earlier.earliest, earlier.latest
    out = [day for period in unwanted if not period.has_hours for _bound, day in period.days]
    if first is not None and first == last and days[0] in {each for day in out for each in _dates(day, setting)}:
        first, last = first + DAY, None
    elif first != last or first is None:
        off = {each.weekday() for day in out for each in _dates(day, setting)}
        weekdays = tuple(each for each in weekdays or range(7) if each not in off) if off else weekdays
    if any(period.span == "this_week" for period in unwanted) and first is None:
        first = _monday(setting.today) + WEEK
    return Window(first_day=first, last_day=last, weekdays=weekdays, earliest=hours[0], latest=hours[1])


def _other_hours(refused: Hours) -> Hours:
    """What is left of the day. "Trabalho das 8 às 17" leaves the evening."""
    earliest, latest = refused
    if earliest == latest:
        return ANY_HOUR
    return (latest, None) if latest and latest != time(18) else (None, earliest and _just_before(earliest))


def _days_implied(hours: Hours, setting: Setting) -> list[Days]:
    """For an hour with no day: where it was shown, or else the days that were being talked about."""
    shown, earlier = {start.date() for start in setting.shown}, setting.earlier
    matching = {start.date() for start in setting.shown if (start.time(),) * 2 == hours}
    if matching or len(shown) == 1:
        return [(day, day, ()) for day in sorted(matching or shown)]
    if setting.anchor and not shown:
        return [(setting.anchor.date(), setting.anchor.date(), ())]
    is_still_meant = all(
        earlier.first_day is None or earlier.first_day <= day <= (earlier.last_day or day) for day in shown
    )
    return [(earlier.first_day, earlier.last_day, earlier.weekdays) if is_still_meant else (min(shown), None, ())]


# Days


def _days(period: Period, setting: Setting, span_said_apart: str) -> list[Days]:
    span = span_of(period.span or span_said_apart, setting.today)
    bounds: dict[Bound, Day] = {bound: day for bound, day in period.days if bound != Bound.ON}
    if bounds:
        return [_between(bounds, period, setting, span)]
    named = [day for _bound, day in period.days]
    weekdays = tuple(sorted({day.weekday for day in named if day.weekday is not None}))
    dated = [each for day in named if day.weekday is None for each in _dates(day, setting)]
    if dated:
        lone = [weekday for weekday in weekdays if weekday not in map(date.weekday, dated)]
        dated += [each for weekday in lone for each in _weekday(weekday, period, setting, span or _week_of(dated[0]))]
    elif month := next((day.month for day in named if day.month), None):
        return [(*_month(month, setting.today), weekdays)]
    elif not named or period.is_any_week:
        first, last = span or (None, None)
        return [(first, last, weekdays)]
    else:
        dated = [each for weekday in weekdays for each in _weekday(weekday, period, setting, span)]
    return [(day, day, ()) for day in sorted(set(dated))]


def _between(bounds: dict[Bound, Day], period: Period, setting: Setting, span: tuple[date, date] | None) -> Days:
    found = {
        bound: (_dates(day, setting) if day.weekday is None else _weekday(day.weekday, period, setting, span))
        or [setting.today]
        for bound, day in bounds.items()
    }
    first, last = span or (None, None)
    if Bound.FROM in found:
        first = found[Bound.FROM][0]
    if ends := found.get(Bound.UNTIL) or [day - DAY for day in found.get(Bound.BEFORE, [])]:
        last = ends[0] + WEEK if first and ends[0] < first else ends[0]
    weekdays = tuple(day.weekday for bound, day in period.days if bound == Bound.ON and day.weekday is not None)
    if first and not last and weekdays == (first.weekday(),):  # "toda quinta a partir do dia 15"
        last = first
    return first, last, weekdays


def _dates(day: Day, setting: Setting) -> list[date]:
    """The first such day that is not past. None if there is no such date."""
    today = setting.today
    if day.ahead is not None:
        return [today + day.ahead * DAY]
    if day.weekday is not None:
        return [_next(day.weekday, today)]
    readings = [(day.number, day.month)]
    if day.pair:
        readings = [day.pair[::-1], day.pair] if setting.is_month_first else [day.pair, day.pair[::-1]]
    for number, month in readings:
        for ahead in range(13 if number else 0):
            years, month_ahead = divmod(today.month - 1 + ahead, 12)
            with suppress(ValueError):
                found = date(today.year + years, month_ahead + 1, number or 0)
                if found >= today and month in (None, found.month):
                    return [found]
    return []


def _weekday(weekday: int, period: Period, setting: Setting, span: tuple[date, date] | None) -> list[date]:
    today, anchor, since = setting.today, setting.anchor, setting.earlier.first_day
    coming = _next(weekday, today if period.is_this else today + DAY)
    if span:
        return [_next(weekday, max(span[0], today))]
    if period.is_this:
        return [coming]
    if period.is_next and not setting.shown:
        return [coming, coming + WEEK] if _monday(coming) == _monday(today) else [coming]
    shown = sorted({start.date() for start in setting.shown if start.weekday() == weekday})
    if shown and period.is_next:
        return [max(shown[-1], coming)]
    if shown:
        return shown
    if since and (since > today or setting.earlier.last_day):
        return [max(_monday(since) + weekday * DAY, coming)]
    in_its_week = anchor and _monday(anchor.date()) + weekday * DAY
    if anchor and in_its_week and in_its_week > coming:
        return [in_its_week] if in_its_week > coming + WEEK else [coming, in_its_week]
    return [coming]


def _next(weekday: int, since: date) -> date:
    return since + (weekday - since.weekday()) % 7 * DAY


def _monday(day: date) -> date:
    return day - day.weekday() * DAY


def _week_of(day: date) -> tuple[date, date]:
    return _monday(day), _monday(day) + 6 * DAY


def span_of(name: str, today: date) -> tuple[date, date] | None:
    if name == "weekend":
        return _monday(today) + 5 * DAY, _monday(today) + 6 * DAY
    if name == "next_month":
        return _month(today.month % 12 + 1, today)
    weeks = {"this_week": 0, "next_week": 1, "week_after": 2}.get(name)
    return None if weeks is None else _week_of(today + weeks * WEEK)


def _month(month: int, today: date) -> tuple[date, date]:
    year = today.year + (month < today.month)
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])


# Hours


def _hours(periods: Sequence[Period], setting: Setting) -> list[Hours]:
    parts = [PARTS_OF_THE_DAY[part] for period in periods for part in period.parts]
    clocks = [(bound, _reading(readings, parts, setting)) for period in periods for bound, readings in period.clocks]
    if exact := [clock for bound, clock in clocks if bound == Bound.ON]:
        return [(clock, clock) for clock in exact]
    if not clocks:
        narrowest = [part for part in parts if not any(other != part and _is_within(other, part) for other in parts)]
        return narrowest or [ANY_HOUR]
    earliest, latest = parts[0] if len(parts) == 1 else ANY_HOUR
    for bound, clock in clocks:
        if bound == Bound.FROM:
            earliest, latest = clock, latest if latest and latest > max(clock, time(12)) > clock else None
        else:
            latest = clock if bound == Bound.UNTIL else _just_before(clock)
    return [(earliest, latest)]


def _is_within(inner: Hours, outer: Hours) -> bool:
    return (inner[0] or time.min) >= (outer[0] or time.min) and (inner[1] or time.max) <= (outer[1] or time.max)


def _reading(readings: frozenset[time], parts: list[Hours], setting: Setting) -> time:
    """Whether "às 7" is in the morning or the evening."""
    left, earlier = sorted(readings), setting.earlier
    afternoons = [part for part in parts or [(earlier.earliest, earlier.latest)] if part[0] and part[0] >= time(12)]
    for fits in (
        lambda clock: bool(parts) and (clock.hour >= 12) == bool(afternoons),
        lambda clock: clock in [start.time() for start in setting.shown],
        lambda clock: bool(afternoons) and 12 <= clock.hour <= 20,
        lambda clock: clock >= max(EARLIEST_HOUR, setting.work_starts) and clock.hour <= 20,
        lambda clock: clock >= EARLIEST_HOUR,
    ):
        left = list(filter(fits, left)) or left
    return left[0]


def _just_before(clock: time) -> time:
    return (datetime.combine(date(2000, 1, 2), clock) - MINUTE).time()
