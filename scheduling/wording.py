"""Dates, times and prices as a patient reads them, in the active language and the clinic's zone."""

from datetime import date, datetime, time
from decimal import Decimal

from babel.dates import format_date
from babel.numbers import format_currency, get_territory_currencies
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from tenants.scope import current_clinic


def _in_portuguese() -> bool:
    return translation.get_language() == "pt-br"


def spoken_clock(clock: time) -> str:
    if _in_portuguese():
        return f"{clock.hour}h{clock.minute:02}" if clock.minute else f"{clock.hour}h"
    return f"{clock.hour % 12 or 12}:{clock.minute:02} {'AM' if clock.hour < 12 else 'PM'}"


def spoken_day(day: date) -> str:
    """Weekday and date. The month is spelled out, since 03/04 means two different days."""
    pattern, locale = ("EEEE, d 'de' MMMM", "pt_BR") if _in_portuguese() else ("EEEE, MMMM d", "en_US")
    return format_date(day, pattern, locale)


def spoken_time(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return _("%(day)s at %(clock)s") % {"day": spoken_day(local.date()), "clock": spoken_clock(local.time())}


def spoken_price(amount: Decimal) -> str:
    currency = next(iter(get_territory_currencies(current_clinic().country)), "USD")
    return format_currency(amount, currency, locale="pt_BR" if _in_portuguese() else "en_US")
