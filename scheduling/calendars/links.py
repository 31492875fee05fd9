"""Choosing a professional's calendars. With none chosen nothing is written: there is no fallback to the primary."""

import re
from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal
from common.text import fold
from scheduling.calendars import sync
from scheduling.calendars.errors import GoogleError, Problem
from scheduling.calendars.google import Calendar, Google
from scheduling.calendars.health import review_health
from scheduling.calendars.mirror import request_check, upcoming_events
from scheduling.models import GoogleAccount, LinkedCalendar, Professional
from tenants.scope import current_clinic

TITLES = {"dr", "dra", "de", "da", "do", "dos", "das", "e"}
AGENDA_WORDS = re.compile(r"consult|atendiment|agendament|pacient|clinic|appointment|booking|patient")


def likely_first(calendars: Sequence[Calendar], professional: Professional) -> list[Calendar]:
    """Sort calendars: those named after the professional, then those named like an agenda, and the primary last."""
    names = _words(professional.name) - TITLES

    def rank(calendar: Calendar) -> tuple[bool, int, bool, str]:
        name = fold(calendar.name)
        return calendar.is_primary, -len(names & _words(name)), not AGENDA_WORDS.search(name), name

    return sorted(calendars, key=rank)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))


def create_calendar(account: GoogleAccount, professional: Professional) -> None:
    google, name = Google(account), f"{professional.name} · {current_clinic().name}"
    # Google takes no id of ours, so the name is how a second click, or one after a timeout, finds the first's calendar.
    taken = set(LinkedCalendar.objects.exclude(professional=professional).values_list("google_id", flat=True))
    made = (each for each in google.calendars() if (each.name, each.role) == (name, "owner") and each.id not in taken)
    calendar = next(made, None) or google.create_calendar(name)
    kept = professional.calendars.filter(gets_appointments=False).exclude(google_id=calendar.id)
    _link(google, professional, [_link_to(calendar, professional, gets_appointments=True), *kept])


def choose_calendars(
    account: GoogleAccount, professional: Professional, *, appointments: str, busy: Collection[str]
) -> None:
    """Set, by their ids in Google, the calendar that gets the appointments and those that only block time."""
    google = Google(account)
    known = {calendar.id: calendar for calendar in google.calendars()}
    chosen = [google_id for google_id in dict.fromkeys([appointments, *busy]) if google_id]
    if not known.keys() >= set(chosen):
        raise GoogleError(Problem.NOT_FOUND)
    if appointments and not known[appointments].is_writable:
        raise Refusal(_("This Google account cannot write to “%(calendar)s”.") % {"calendar": known[appointments].name})
    links = [_link_to(known[each], professional, gets_appointments=each == appointments) for each in chosen]
    _link(google, professional, links)


def clear_calendars(professional: Professional) -> None:
    """Unlink all of a professional's calendars. This works even while Google is down."""
    with transaction.atomic():
        _unlink(professional, keep=[])
    review_health()


def _link_to(calendar: Calendar, professional: Professional, *, gets_appointments: bool) -> LinkedCalendar:
    return LinkedCalendar(
        professional=professional, google_id=calendar.id, name=calendar.name[:200], gets_appointments=gets_appointments
    )


def _link(google: Google, professional: Professional, links: list[LinkedCalendar]) -> None:
    # Read before linking: a calendar that was never read would pass for free.
    readings = [sync.read(google, link) for link in links]
    with transaction.atomic():
        if not GoogleAccount.objects.select_for_update().get().is_connected:
            raise GoogleError(Problem.NO_ACCESS)
        _refuse_mixed_use(professional, links)
        _unlink(professional, keep=links)
        for link, reading in zip(links, readings, strict=True):
            saved, _created = LinkedCalendar.objects.update_or_create(
                professional=professional,
                google_id=link.google_id,
                gets_appointments=link.gets_appointments,
                defaults={"name": link.name, "due_at": timezone.now() + sync.POLL_EVERY},
            )
            sync.store(saved, reading)
    review_health()


def _unlink(professional: Professional, *, keep: list[LinkedCalendar]) -> None:
    """Upcoming visits leave a calendar that no longer gets them."""
    kept = {(link.google_id, link.gets_appointments) for link in keep}
    for link in LinkedCalendar.objects.filter(professional=professional):
        if (link.google_id, link.gets_appointments) not in kept:
            link.delete()
            request_check(upcoming_events().filter(appointment__professional=professional, calendar_id=link.google_id))


def _refuse_mixed_use(professional: Professional, links: list[LinkedCalendar]) -> None:
    """Refuse one calendar for both appointments and busy time: free/busy would report our own events as busy."""
    others = LinkedCalendar.objects.exclude(professional=professional)
    for link in links:
        if other := others.filter(google_id=link.google_id, gets_appointments=not link.gets_appointments).first():
            raise Conflict(
                _("“%(calendar)s” is in use for %(professional)s. A calendar gets appointments or only blocks time.")
                % {"calendar": link.name, "professional": other.professional}
            )
