"""Dates, times and prices as a patient reads them, in the active language and the clinic's zone."""

from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from zoneinfo import ZoneInfo

import phonenumbers
from babel.dates import format_date, get_timezone_location
from babel.numbers import format_currency, get_territory_currencies
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from phonenumbers.timezone import UNKNOWN_TIMEZONE, time_zones_for_number

from common.text import paragraphs
from scheduling.models import Appointment, Service
from tenants.scope import current_clinic

_format_date = lru_cache(maxsize=1024)(format_date)


def _in_portuguese() -> bool:
    return translation.get_language() == "pt-br"


def spoken_clock(clock: time) -> str:
    if _in_portuguese():
        return f"{clock.hour}h{clock.minute:02}" if clock.minute else f"{clock.hour}h"
    return f"{clock.hour % 12 or 12}:{clock.minute:02} {'AM' if clock.hour < 12 else 'PM'}"


def spoken_day(day: date) -> str:
    """Weekday and date. The month is spelled out, since 03/04 means two different days."""
    pattern, locale = ("EEEE, d 'de' MMMM", "pt_BR") if _in_portuguese() else ("EEEE, MMMM d", "en_US")
    return _format_date(day, pattern, locale)


def spoken_time(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return _("%(day)s at %(clock)s") % {"day": spoken_day(local.date()), "clock": spoken_clock(local.time())}


def spoken_price(amount: Decimal) -> str:
    currency = next(iter(get_territory_currencies(current_clinic().country)), "USD")
    return format_currency(amount, currency, locale="pt_BR" if _in_portuguese() else "en_US")


def spoken_time_for(moment: datetime, service: Service, phone: str, zone: str = "") -> str:
    return _in_both_zones(spoken_time(moment), moment, _zones_of(service, phone, zone))


def spoken_clock_for(moment: datetime, service: Service, phone: str, zone: str = "") -> str:
    return _in_both_zones(spoken_clock(timezone.localtime(moment).time()), moment, _zones_of(service, phone, zone))


def _zones_of(service: Service, phone: str, zone: str) -> Sequence[str]:
    """The zone that the patient named or, for a remote appointment, those of their area code."""
    if zone:
        return [zone]
    return time_zones_for_number(phonenumbers.parse(phone)) if service.is_remote and phone else ()


def _in_both_zones(spoken: str, moment: datetime, zones: Sequence[str]) -> str:
    clocks = {moment.astimezone(ZoneInfo(zone)).time() for zone in zones if zone != UNKNOWN_TIMEZONE}
    if not zones or clocks == {timezone.localtime(moment).time()}:
        return spoken
    placed = _("%(time)s in %(city)s")
    here = placed % {"time": spoken, "city": _city(current_clinic().timezone)}
    if len(clocks) != 1:
        return here
    there = moment.astimezone(ZoneInfo(zones[0]))
    theirs = spoken_clock(clocks.pop())
    if there.date() != timezone.localdate(moment):
        theirs = _("%(day)s at %(clock)s") % {"day": spoken_day(there.date()), "clock": theirs}
    return f"{here} ({placed % {'time': theirs, 'city': _city(zones[0])}})"


def _city(zone: str) -> str:
    return get_timezone_location(ZoneInfo(zone), "pt_BR" if _in_portuguese() else "en_US", return_city=True)


def appointment_time(appointment: Appointment) -> str:
    return spoken_time_for(appointment.starts_at, appointment.service, appointment.patient.phone)


def arrival_order_note(ends_at: datetime) -> str:
    clock = spoken_clock(timezone.localtime(ends_at).time())
    return _("Patients are seen in order of arrival, until %(clock)s.") % {"clock": clock}


def instructions(service: Service) -> str:
    """What to bring and how to prepare, in the clinic's own words."""
    bring = _("Please bring: %(things)s") % {"things": service.what_to_bring} if service.what_to_bring else ""
    return paragraphs(bring, service.preparation)
