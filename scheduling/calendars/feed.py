"""A professional's appointments as an iCalendar feed, for any calendar app. The address is its only key."""

import secrets
from datetime import UTC, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from common.text import digest_of
from scheduling.calendars.mirror import LEFT_OUT, REMEMBERED_FOR, title_of
from scheduling.models import Appointment, CalendarFeed, GoogleAccount, Professional
from tenants.models import Membership, Role, User
from tenants.scope import all_clinics, clinic_scope, current_clinic

REFRESH_EVERY = timedelta(minutes=15)


def issue_feed(professional: Professional, *, by: User | None = None) -> str:
    """Return a new address, which cannot be read again. The one before it stops working."""
    secret = secrets.token_urlsafe(32)
    CalendarFeed.objects.update_or_create(
        professional=professional, defaults={"digest": digest_of(secret), "issued_by": by}
    )
    return settings.PUBLIC_BASE_URL + reverse("calendar_feed", args=[secret])


def revoke_feed(professional: Professional) -> None:
    CalendarFeed.objects.filter(professional=professional).delete()


def revoke_feeds_known_to(membership: Membership, **signal: Any) -> str:
    """That of their own agenda, and those that they issued or, as an owner, may have."""
    known = Q(professional=membership.professional or 0) | Q(issued_by=membership.user)
    feeds = CalendarFeed.objects.filter(known | Q(issued_by=None) if membership.role == Role.OWNER else known)
    names = ", ".join(feeds.values_list("professional__name", flat=True))
    feeds.delete()
    return names and _("The calendar address of %(names)s no longer works, since this person knew it.") % {
        "names": names
    }


@require_safe
@never_cache
def feed_view(request: HttpRequest, secret: str) -> HttpResponse:
    with all_clinics():
        feed = CalendarFeed.objects.select_related("clinic", "professional").filter(digest=digest_of(secret)).first()
    if feed is None:
        raise Http404
    with clinic_scope(feed.clinic):
        body = _render(feed.professional)
    return HttpResponse(body, content_type="text/calendar; charset=utf-8", headers={"X-Robots-Tag": "noindex"})


def _render(professional: Professional) -> bytes:
    from icalendar import Calendar, Event, vDuration  # slow to load, and most installs never need it

    clinic, full_names = current_clinic(), GoogleAccount.objects.filter(full_names=True).exists()
    calendar = Calendar()
    calendar.add("prodid", "-//Balcao//Appointments//EN")
    calendar.add("version", "2.0")
    for name in ("name", "x-wr-calname"):
        calendar.add(name, " ".join(f"{professional.name} · {clinic.name}".split()))
    calendar.add("refresh-interval", vDuration(REFRESH_EVERY), parameters={"VALUE": "DURATION"})
    appointments = Appointment.objects.filter(professional=professional, starts_at__gt=timezone.now() - REMEMBERED_FOR)
    for appointment in (
        appointments.exclude(status__in=LEFT_OUT).select_related("patient__contact").order_by("starts_at")
    ):
        event = Event()
        event.add("uid", f"{appointment.pk}@{clinic.uid}")
        event.add("summary", title_of(appointment, full_names=full_names))
        moments = {"dtstart": appointment.starts_at, "dtend": appointment.ends_at, "dtstamp": appointment.updated_at}
        for name, moment in {**moments, "last-modified": appointment.updated_at}.items():
            event.add(name, moment.astimezone(UTC))
        calendar.add_component(event)
    return calendar.to_ical()
