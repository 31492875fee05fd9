"""Noticing a weekday and a day of the month that do not go together."""

import re
from datetime import date

from django.utils.translation import gettext as _

from agents.reader.phrases import words
from scheduling.wording import spoken_day
from tenants.clinics.hours import DAY

WEEKDAYS = ["segunda|monday", "terca|tuesday", "quarta|wednesday", "quinta|thursday", "sexta|friday"]
WEEKDAYS += ["sabado|saturday", "domingo|sunday"]
MONTHS = "jan|fe[vb]|mar[cç]|abr|apr|ma[iy]o?\\b|jun|jul|ago|aug|se[tp]|out[u ]|oct|nov|de[zc]"
# A day followed by a month is not checked, since it may not be the next day with that number.
WITH_A_MONTH = rf" (?:de |of )?(?:{MONTHS})| [0-9]{{1,2}}\b"
PAIR = re.compile(
    rf"\b({'|'.join(WEEKDAYS)})(?: feira)? (?:dia|the) ([0-9]{{1,2}})(?:st|nd|rd|th)?\b(?!{WITH_A_MONTH})"
)


def doubt_about_the_day(text: str, written_on: date) -> str | None:
    """The question to ask about "quinta dia 12" when the next 12th is a Friday."""
    for name, number in PAIR.findall(words(text)):
        weekday = next(at for at, names in enumerate(WEEKDAYS) if name in names.split("|"))
        day = next((day for ahead in range(62) if (day := written_on + DAY * ahead).day == int(number)), None)
        if day and day.weekday() != weekday:
            nearest = day + DAY * ((weekday - day.weekday() + 3) % 7 - 3)
            days = sorted([day, nearest if nearest >= written_on else nearest + 7 * DAY])
            return _("Do you mean %(one)s or %(other)s?") % {"one": spoken_day(days[0]), "other": spoken_day(days[1])}
    return None
