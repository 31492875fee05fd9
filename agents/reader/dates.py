"""Noticing a weekday and a day of the month that do not go together."""

from datetime import date
from itertools import pairwise

from django.utils.translation import gettext as _

from agents.reader.mentions import Mentions
from scheduling.wording import spoken_day
from tenants.clinics.hours import DAY


def doubt_about_the_day(named: Mentions, written_on: date) -> str | None:
    """The question to ask about "quinta dia 12" when the next 12th is a Friday."""
    for first, second in pairwise(named.days):
        are_together = named.text[first.end : second.start].strip(" ,") in ("", "feira")
        # A day with a month is not checked, since it may not be the next day with that number.
        if first.weekday is None or second.number is None or second.month or not are_together:
            continue
        day = next((day for ahead in range(62) if (day := written_on + DAY * ahead).day == second.number), None)
        if day and day.weekday() != first.weekday:
            nearest = day + DAY * ((first.weekday - day.weekday() + 3) % 7 - 3)
            days = sorted([day, nearest if nearest >= written_on else nearest + 7 * DAY])
            return _("Do you mean %(one)s or %(other)s?") % {"one": spoken_day(days[0]), "other": spoken_day(days[1])}
    return None
