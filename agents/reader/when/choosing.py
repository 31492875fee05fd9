"""Giving a request the time, or the windows, that a message asks for."""

import re
from datetime import datetime

from agents.dialogue.requests import Request, Window
from agents.reader.changes.intents import Intent
from agents.reader.mentions import mentions_in
from agents.reader.scene import Scene
from agents.reader.vocabulary.lookup import either
from agents.reader.when.periods import ANY_DAY, Period, periods_in
from agents.reader.when.windows import MINUTE, WEEK, Setting, windows_for
from scheduling.models import Appointment
from tenants.clinics.hours import DAY, instant
from tenants.scope import current_clinic

BARE_NUMBER = re.compile(rf"(?<![\w:/])([01]?\d|2[0-3])(?![\w:/]| {either('UNITS')})")
# In a longer message, a number with nothing to mark it is more likely an age or an amount.
MOST_WORDS_AROUND_A_NUMBER = 12
DAYS_NAMED_BY_NUMBER = 21


def with_times(
    request: Request,
    intent: Intent,
    periods: list[Period],
    scene: Scene,
    visit: Appointment | None = None,
    *,
    goes_on: bool = False,
) -> Request:
    """`visit` is the one to move. `goes_on` if the times that were last shown are for this request."""
    setting = scene.setting(request, visit, goes_on=goes_on)
    windows = _by_number(intent, periods, setting) or windows_for(periods, setting)
    windows = _beside_the_anchor(intent, windows, setting)
    windows = _among_those_shown(intent, windows, setting) or _earlier_or_later(intent, windows, setting) or windows
    if not windows and request.squeeze_in and not request.has_a_time:
        windows = [Window(first_day=setting.today, last_day=setting.today)]
    if not windows:
        is_turned_down = intent.says("ANOTHER_TIME") or intent.verb == "cannot_come"
        return request.anytime().but(choosing_day=True) if goes_on and is_turned_down else request
    first, *others = windows
    if others or not (first.only_day and first.only_time):
        return request.anytime().but(**dict(first), other_windows=tuple(others), squeeze_in=request.squeeze_in)
    start = instant(first.only_day, first.only_time, current_clinic().zone)
    if start == request.starts_at:
        return request
    chosen = request.anytime().but(starts_at=start)
    shown = scene.times_shown.get(start) if goes_on else None
    return chosen.but(professional=shown.professional) if shown else chosen


def _exactly(start: datetime) -> Window:
    return Window(first_day=start.date(), last_day=start.date(), earliest=start.time(), latest=start.time())


def _by_number(intent: Intent, periods: list[Period], setting: Setting) -> list[Window]:
    """In "10 tá bom" or "quinta 3", a number is an hour. If it is also an option's, both are offered."""
    text = mentions_in(re.sub(r"\bas duas\b", "as 2", intent.text) if setting.shown else intent.text).text
    numbers = BARE_NUMBER.findall(text)
    is_short = len(text.split()) <= MOST_WORDS_AROUND_A_NUMBER
    if len(numbers) != 1 or not is_short or any(period.has_a_number for period in periods):
        return []
    number = int(numbers[0])
    as_an_hour = windows_for([*periods, *periods_in(f"at {number}")], setting)
    if periods:
        follows_a_day = re.search(rf"\b(?:{ANY_DAY}) {number}\b", text)
        return (_as_its_date(number, periods, setting) or as_an_hour) if follows_a_day else []
    if not (setting.shown and number):
        return []
    if number > len(setting.shown) or re.search(rf"\b{either('AT')} {number}\b", text):
        return as_an_hour
    listed = [window for window in as_an_hour if window in map(_exactly, setting.shown)]
    return list(dict.fromkeys([_exactly(setting.shown[number - 1]), *listed]))


def _as_its_date(number: int, periods: list[Period], setting: Setting) -> list[Window]:
    """ "Quinta 15" is a date if the 15th is a Thursday, and is near."""
    days = [setting.today + ahead * DAY for ahead in range(DAYS_NAMED_BY_NUMBER)]
    named = [each for period in periods for _bound, each in period.days]
    fitting = [day for day in days if day.day == number and all(each.is_among([day], setting.today) for each in named)]
    return [each.but(first_day=day, last_day=day) for day in fitting for each in windows_for(periods, setting)[:1]]


def _beside_the_anchor(intent: Intent, windows: list[Window], setting: Setting) -> list[Window]:
    """ "No mesmo dia", "mesmo horário" and "uma semana pra frente", against the read-back or the visit."""
    anchor = setting.anchor
    if anchor is None:
        return windows
    if intent.says("SAME_DAY") or intent.says("A_WEEK_LATER"):
        day = anchor.date() if intent.says("SAME_DAY") else anchor.date() + WEEK
        windows = [each.but(first_day=day, last_day=day, weekdays=()) for each in windows or [Window()]]
    if intent.says("SAME_TIME"):
        windows = [each.but(earliest=anchor.time(), latest=anchor.time()) for each in windows]
    return windows


def _shown_within(windows: list[Window], setting: Setting) -> list[datetime]:
    return [start for start in setting.shown if not windows or any(each.includes(start) for each in windows)]


def _among_those_shown(intent: Intent, windows: list[Window], setting: Setting) -> list[Window]:
    """ "O primeiro", or "o último de quinta"."""
    shown = _shown_within(windows, setting)
    if not shown or any(window.only_time for window in windows):
        return []
    return [_exactly(shown[0])] if intent.says("SOONEST") else [_exactly(shown[-1])] if intent.says("LAST") else []


def _earlier_or_later(intent: Intent, windows: list[Window], setting: Setting) -> list[Window]:
    """ "Mais tarde" is later in the day than what was shown, read back or booked."""
    known = _shown_within(windows, setting) or ([setting.anchor] if setting.anchor else [])
    if not known or any(window.earliest or window.latest for window in windows):
        return []
    days = windows[0] if windows else Window(first_day=known[0].date(), last_day=known[-1].date())
    if intent.says("LATER"):
        return [days.but(earliest=(max(known, key=datetime.time) + MINUTE).time())]
    # Of a booked visit, "mais cedo" with no day may as well mean an earlier date.
    if intent.says("EARLIER") and (windows or setting.shown or intent.verb != "move"):
        return [days.but(latest=(min(known, key=datetime.time) - MINUTE).time())]
    return []
