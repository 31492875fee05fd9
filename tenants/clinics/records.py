"""Making a clinic, and changing its settings."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from babel.core import get_global
from babel.languages import get_official_languages
from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string
from django.utils.text import slugify
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.languages import code_for
from common.phones import parse_phone
from common.text import words_in
from tenants.accounts.keys import issue_key
from tenants.accounts.staff import add_staff_member
from tenants.clinics.hours import check_periods
from tenants.clinics.revisions import revise
from tenants.models import ApiKey, Clinic, FaqEntry, OpeningHours, Role, User
from tenants.models.clinic import country_choices, timezone_choices
from tenants.scope import clinic_scope, current_clinic

# What a new clinic offers beside its own language, by country. Elsewhere it is English and the official languages.
USUAL_LANGUAGES = {"BR": ["pt-br", "en", "es"], "US": ["en", "es"]}


@dataclass(frozen=True)
class NewClinic:
    clinic: Clinic
    api_key: str
    username: str
    password: str


def random_password() -> str:
    return secrets.token_urlsafe(12)


@transaction.atomic
def create_clinic(name: str, *, timezone: str, language: str) -> NewClinic:
    """Make a clinic with its owner's account and a first API key."""
    name = name.strip()
    if not 0 < len(name) <= 120:
        raise Refusal(_("A clinic's name has 1 to 120 characters."), field="name")
    zone = next((known for known, _label in timezone_choices() if known.lower() == timezone.strip().lower()), None)
    if zone is None:
        raise Refusal(_("Unknown time zone. Use a name such as America/Sao_Paulo."), field="timezone")
    code = code_for(language)
    if code is None or code not in dict(settings.LANGUAGES):
        raise Refusal(_("Unknown language. Use pt-BR or en."), field="language")
    country = get_global("zone_territories").get(zone)
    if country not in dict(country_choices()):
        country = "US" if code == "en" else "BR"
    offered = list(dict.fromkeys([code, *_usual_languages(country)]))

    clinic = Clinic.objects.create(name=name, timezone=zone, language=code, country=country, patient_languages=offered)
    with clinic_scope(clinic):
        username, password = _free_username(slugify(name) or "clinic"), random_password()
        add_staff_member(User(username=username), password=password, role=Role.OWNER)
        return NewClinic(clinic, issue_key(ApiKey(name="API")), username, password)


def _usual_languages(country: str) -> list[str]:
    official = map(code_for, get_official_languages(country, de_facto=True))
    return USUAL_LANGUAGES.get(country) or ["en", *filter(None, official)]


def _free_username(wanted: str) -> str:
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username=name).exists())


@transaction.atomic
def set_opening_hours(periods: Sequence[OpeningHours]) -> None:
    check_periods(periods)
    OpeningHours.objects.all().delete()
    OpeningHours.objects.bulk_create(periods)
    revise(current_clinic().pk)


@transaction.atomic
def save_clinic(clinic: Clinic, *, hours: Sequence[OpeningHours], keeps_clock_times: bool = True) -> None:
    """Change the settings of the clinic in scope. In a new time zone, visits keep their clock time or their instant."""
    before = Clinic.objects.select_for_update(no_key=True).get(pk=clinic.pk)
    for field in ("owner_phone", "on_call_phone"):
        if typed := getattr(clinic, field):
            setattr(clinic, field, parse_phone(typed, clinic.country, field=field))
    import_string(settings.QUIET_HOURS_CHECK)(clinic)
    clinic.save()
    set_opening_hours(hours)
    import_string(settings.CLINIC_CHANGED)(before, clinic, keeps_clock_times=keeps_clock_times)


def offer_languages(languages: Sequence[str]) -> None:
    clinic = current_clinic()
    clinic.patient_languages = list(dict.fromkeys(languages))
    clinic.save(update_fields=["patient_languages"])


def save_faq_entry(entry: FaqEntry) -> None:
    entry.save()


def learn_faq(question: str, answer: str) -> None:
    """Add a common question, or replace the answer of the one that is worded the same."""
    same = (entry for entry in FaqEntry.objects.all() if words_in(entry.question) == words_in(question))
    entry = next(same, None) or FaqEntry(question=question)
    entry.answer = answer
    save_faq_entry(entry)


def remove_faq_entry(entry: FaqEntry) -> None:
    entry.delete()
