"""The days on which the clinic, or one of its locations, is closed."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache

import holidays
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common.languages import LANGUAGES, active_language
from scheduling.models import Holiday, Policy
from tenants.clinics.hours import days_between
from tenants.models.compiled import compiled
from tenants.scope import current_clinic


@lru_cache(maxsize=512)
def _public_holidays(country: str, state: str, with_optional: bool, year: int, language: str) -> dict[date, str]:
    locale = LANGUAGES[language].holidays_locale
    try:
        calendar = holidays.country_holidays(country)
    except NotImplementedError:
        return {}
    optional = [holidays.OPTIONAL] if with_optional and holidays.OPTIONAL in calendar.supported_categories else []
    names = dict(
        holidays.country_holidays(
            country,
            subdiv=state if state in calendar.subdivisions else None,
            years=year,
            categories=(holidays.PUBLIC, *optional),
            language=locale if locale in calendar.supported_languages else "en_US",
        )
    )
    # Staff need each holiday's name, even in English. A patient is better told only that it is one.
    is_readable = locale in calendar.supported_languages or language in dict(settings.LANGUAGES)
    return names if is_readable else dict.fromkeys(names, _("public holiday"))


def states() -> dict[str, str]:
    """The names of the states of the clinic's country, by code."""
    try:
        calendar = holidays.country_holidays(current_clinic().country)
    except NotImplementedError:
        return {}
    names = {code: name for name, code in reversed(calendar.subdivisions_aliases.items())}
    return {code: names.get(code, code) for code in calendar.subdivisions}


def public_holidays(first_day: date, last_day: date) -> dict[date, str]:
    policy = Policy.current()
    place = current_clinic().country, policy.state, policy.closes_on_optional_holidays
    years = range(first_day.year, last_day.year + 1) if policy.closes_on_holidays else ()
    return {
        day: name
        for year in years
        for day, name in sorted(_public_holidays(*place, year, active_language().code).items())
        if first_day <= day <= last_day
    }


@compiled
def _own_holidays(first_day: date, last_day: date) -> QuerySet[Holiday]:
    return Holiday.objects.filter(day__gte=first_day, day__lte=last_day).order_by("is_closed")


class Closures:
    def __init__(self, first_day: date, last_day: date) -> None:
        self.public = public_holidays(first_day, last_day)
        self.own = {(holiday.day, holiday.location_id): holiday for holiday in _own_holidays(first_day, last_day)}

    def reason(self, day: date, location_id: int | None) -> str | None:
        """The holiday's name, or None if it is open. The clinic's own word outranks the public calendar."""
        own = self.own.get((day, location_id)) or self.own.get((day, None))
        if own:
            return own.name if own.is_closed else None
        return self.public.get(day)


def days_not_closed(first_day: date, last_day: date) -> Iterator[date]:
    closures = Closures(first_day, last_day)
    return (day for day in days_between(first_day, last_day) if closures.reason(day, None) is None)
