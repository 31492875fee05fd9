"""Dates, times and prices as a patient reads them, in the active language and the clinic's zone."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from zoneinfo import ZoneInfo

import phonenumbers
from babel import localedata
from babel.dates import format_date, format_skeleton, get_timezone_location
from babel.numbers import format_currency, get_territory_currencies
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext
from phonenumbers.timezone import UNKNOWN_TIMEZONE, time_zones_for_number

from common.languages import active_language
from common.text import paragraphs
from scheduling.models import Appointment, Service
from scheduling.models.catalog import AgeLimited
from tenants.scope import current_clinic

_format_date = lru_cache(maxsize=1024)(format_date)
_is_a_locale = lru_cache(maxsize=1024)(localedata.exists)


def spoken_clock(clock: time) -> str:
    if active_language().has_24_hour_clock:
        return f"{clock.hour}h{clock.minute:02}" if clock.minute else f"{clock.hour}h"
    return f"{clock.hour % 12 or 12}:{clock.minute:02} {'AM' if clock.hour < 12 else 'PM'}"


def clock_of(moment: datetime) -> str:
    return spoken_clock(timezone.localtime(moment).time())


def until(moment: datetime) -> str:
    return _("until %(clock)s") % {"clock": clock_of(moment)}


def spoken_day(day: date) -> str:
    """Weekday and date. The month is spelled out, since 03/04 means two different days."""
    language = active_language()
    return _format_date(day, language.day_pattern, language.locale)


def spoken_date(day: date) -> str:
    """Day and month, for a list whose weekday is already said."""
    return format_skeleton("MMMMd", day, locale=active_language().locale)


def spoken_time(moment: datetime) -> str:
    return _day_at_clock(timezone.localtime(moment))


def _day_at_clock(local: datetime) -> str:
    parts = {"day": spoken_day(local.date()), "clock": spoken_clock(local.time())}
    if local.hour == 1 or (local.hour == 13 and not active_language().has_24_hour_clock):
        return pgettext("one o'clock", "%(day)s at %(clock)s") % parts  # "a la 1:00", but "a las 2:00"
    return _("%(day)s at %(clock)s") % parts


def spoken_ages(limited: AgeLimited) -> str:
    """It follows the word "patients". Empty if there is no limit."""
    youngest, oldest = limited.min_age, limited.max_age
    if oldest is None:
        text = ngettext("aged %(youngest)s or over", "aged %(youngest)s or over", youngest) if youngest else ""
    elif youngest:
        text = ngettext("aged %(youngest)s to %(oldest)s", "aged %(youngest)s to %(oldest)s", oldest)
    else:
        text = ngettext("aged up to %(oldest)s", "aged up to %(oldest)s", oldest)
    return text % {"youngest": youngest, "oldest": oldest}


def spoken_price(amount: Decimal) -> str:
    country, language = current_clinic().country, active_language()
    currency = next(iter(get_territory_currencies(country)), "USD")
    local = f"{language.short_code}_{country}"  # Spanish from elsewhere writes "BRL" for "R$"
    return format_currency(amount, currency, locale=local if _is_a_locale(local) else language.locale)


def spoken_time_for(moment: datetime, service: Service, phone: str, zone: str = "") -> str:
    return _in_both_zones(spoken_time(moment), moment, _zones_of(service, phone, zone))


def spoken_clock_for(moment: datetime, service: Service, phone: str, zone: str = "") -> str:
    return _in_both_zones(clock_of(moment), moment, _zones_of(service, phone, zone))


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
        theirs = _day_at_clock(there)
    return f"{here} ({placed % {'time': theirs, 'city': _city(zones[0])}})"


def _city(zone: str) -> str:
    return get_timezone_location(ZoneInfo(zone), active_language().locale, return_city=True)


def appointment_time(appointment: Appointment) -> str:
    return spoken_time_for(appointment.starts_at, appointment.service, appointment.patient.phone)


def spoken_status(appointment: Appointment) -> str:
    # The statuses that a patient is told of are repeated here, to be in the patients' catalogues.
    told: dict[str, str] = {
        Appointment.Status.AWAITING_DEPOSIT: _("Awaiting deposit"),
        Appointment.Status.ARRIVED: _("Arrived"),
        Appointment.Status.DISPLACED: _("Needs a new time"),
        Appointment.Status.CANCELLED: _("Cancelled"),
    }
    return told.get(appointment.status) or appointment.get_status_display()


def arrival_order_note(ends_at: datetime) -> str:
    return _("Patients are seen in order of arrival, until %(clock)s.") % {"clock": clock_of(ends_at)}


def instructions(*services: Service, named: bool = False) -> str:
    """What to bring and how to prepare, in the clinic's own words, with each text once.

    With `named`, a text that is not for all of them says which it is for.
    """
    things = "; ".join(dict.fromkeys(filter(None, (each.translated("what_to_bring") for each in services))))
    bring = _("Please bring: %(things)s") % {"things": things} if things else ""
    by_text = defaultdict(list)
    for service in dict.fromkeys(services):
        by_text[service.translated("preparation")].append(service.name)
    is_named = named and len(by_text) > 1
    return paragraphs(bring, *(f"*{', '.join(names)}*\n" * is_named + text for text, names in by_text.items() if text))
