"""How fast a list goes, and how long it will take."""

import math
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.utils import timezone

from channels_app.models import Instance
from channels_app.outbound.send_rules import (
    KEPT_FOR_NOTICES,
    next_spare_moment,
    ramp_limit,
    spare_in_ramp,
    spare_per_minute,
    typing_time,
)
from scheduling.models import Broadcast
from tenants.clinics.hours import DAY, day_start

LOOKS_A_MINUTE = 4
LARGEST_BATCH = 25
STEP = timedelta(minutes=30)
LONGEST_FORECAST = 3650


@dataclass(frozen=True)
class Forecast:
    starts_at: datetime
    # The time spent sending, which is spread over days if `last_day` is not the first.
    minutes: int
    last_day: date

    @property
    def days(self) -> int:
        return (self.last_day - timezone.localdate(self.starts_at)).days + 1


def per_minute(number: Instance) -> float:
    each_ms = number.min_interval_ms + number.jitter_ms / 2 + typing_time(number)
    return min(spare_per_minute(number), 60_000 / max(each_ms, 1), LOOKS_A_MINUTE * LARGEST_BATCH)


def batch_size(number: Instance) -> int:
    """How many of a list's messages are in the send queue at once."""
    return math.ceil(per_minute(number) / LOOKS_A_MINUTE)


def room_today(broadcast: Broadcast) -> int:
    if broadcast.pk is None:
        return broadcast.per_day
    gone = broadcast.recipients.filter(queued_at__gte=day_start(timezone.localdate())).count()
    return max(broadcast.per_day - gone, 0)


def forecast(broadcast: Broadcast, phones: int, first_contacts: int) -> Forecast:
    """At best: it cannot know of the replies and reminders that will go first."""
    number, today = broadcast.instance, timezone.localdate()
    starts_at, pace = next_spare_moment(number, timezone.now()), per_minute(number)
    day, minutes = timezone.localdate(starts_at), math.ceil(phones / pace)
    room = min(room_today(broadcast) if day == today else broadcast.per_day, pace * _minutes_open(number, starts_at))
    full_day = min(broadcast.per_day, pace * _minutes_open(number, day_start(day + DAY)))
    left, strangers = float(phones), float(first_contacts)
    for _day in range(LONGEST_FORECAST):
        allowed = 0.0
        if strangers:
            allowed = spare_in_ramp(number) if day == today else ramp_limit(number, day) * (1 - KEPT_FOR_NOTICES)
        known, new = left - strangers, min(strangers, allowed, room)
        left, strangers = left - min(room, known + new), strangers - new
        if left <= 0:
            break
        day, room = day + DAY, full_day
    return Forecast(starts_at, minutes, day)


def _minutes_open(number: Instance, moment: datetime) -> float:
    """From `moment` to the end of its day."""
    end = day_start(timezone.localdate(moment) + DAY)
    moments = (moment + STEP * place for place in range(math.ceil((end - moment) / STEP)))
    return sum(next_spare_moment(number, each) == each for each in moments) * STEP.total_seconds() / 60
