"""The first page: what needs a person, who is coming, and whether WhatsApp is up."""

from datetime import date
from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.admin.try_it import may_try
from channels_app.admin.instances import state_tag
from channels_app.instances.records import instances_in_use
from dashboard.checklist import may_set_up
from scheduling.admin.at_location import is_at, locations_to_choose
from scheduling.admin.booking.appointments import from_today
from scheduling.booking.queries import appointments, booked_between, to_call
from scheduling.booking.waiting_room import waiting_room
from scheduling.models import Appointment, Location, Professional
from scheduling.wording import spoken_day
from tenants.accounts.roles import within_role
from tenants.admin.attention import first_items
from tenants.admin.pages import AdminRequest, render_page
from tenants.clinics.hours import DAY, day_start, last_night
from tenants.install import is_all_sending_suspended
from tenants.scope import active_clinic, current_clinic

APPOINTMENTS_TODAY_SHOWN = 400
CALLS_SHOWN = 10
OVERNIGHT_SHOWN = 8
LATER_APPOINTMENTS_SHOWN = 8
# A busy day has hundreds of visits, and loading every column of them takes longer than the query.
SHOWN_OF_AN_APPOINTMENT = ["starts_at", "status", "cancelled_late", "overbooking_reason", "professional", "service"]


def today(request: AdminRequest) -> HttpResponse:
    if active_clinic() is None:
        return render_page(request, "admin/no_clinic.html", title=_("No clinic yet"))
    if may_set_up(request) and not Professional.objects.exists():
        return redirect("admin:setup")
    return render_page(request, "admin/today.html", title=_("Today"), **_context(request))


def live(request: AdminRequest) -> HttpResponse:
    context = {"clinic": current_clinic(), "is_update": True, **_context(request)}
    return TemplateResponse(request, "admin/today_live.html", context)


def _context(request: AdminRequest) -> dict[str, Any]:
    day = timezone.localdate()
    locations, location = locations_to_choose(request)
    own_numbers = list(instances_in_use())
    return {
        "today_url": reverse("admin:index") + (f"?location={location.pk}" if location else ""),
        "locations": locations,
        "location": location,
        "day": spoken_day(day),
        "numbers": [(number, state_tag(number)) for number in own_numbers],
        "pairs_contacts": not all(number.business_mode for number in own_numbers),
        "all_suspended": is_all_sending_suspended(urgent=True),
        "may_try": may_try(request),
        **first_items(),
        **_appointments(request, day, location),
    }


def _appointments(request: AdminRequest, day: date, location: Location | None) -> dict[str, Any]:
    clinic, own = current_clinic(), within_role(request.user, appointments())
    own = own.filter(is_at(location)) if location else own
    standing = own.exclude(status=Appointment.Status.CANCELLED)
    tomorrow = day_start(day + DAY)
    todays = standing.filter(from_today(), starts_at__lt=tomorrow)
    closed, opens = last_night(clinic, day)
    overnight = own.filter(booked_between(closed, opens))
    # All of their ids: asked for the first few, PostgreSQL looks for them from the clinic's oldest visit onwards.
    calls = list(own.filter(to_call()).values_list("pk", flat=True))
    by_professional = (
        todays.order_by("professional__name", "professional", "starts_at", "pk")
        .select_related(None)
        .select_related("patient__contact")
        .prefetch_related("professional", "service")
        .only(*SHOWN_OF_AN_APPOINTMENT, "patient__name", "patient__contact__is_test")
    )
    return {
        "now": timezone.now(),
        "waiting_room": waiting_room(own),
        "visits_today": by_professional[:APPOINTMENTS_TODAY_SHOWN],
        **todays.aggregate(
            visit_count=Count("pk"),
            arrived_count=Count("pk", filter=Q(status=Appointment.Status.ARRIVED)),
            attended_count=Count("pk", filter=Q(status=Appointment.Status.COMPLETED)),
            missed_count=Count("pk", filter=Q(status=Appointment.Status.NO_SHOW)),
        ),
        "later_visits": standing.filter(starts_at__gte=tomorrow)[:LATER_APPOINTMENTS_SHOWN],
        "to_call": own.filter(pk__in=calls[:CALLS_SHOWN]),
        "call_count": len(calls),
        "closed_at": closed,
        "overnight": overnight.order_by("-created_at")[:OVERNIGHT_SHOWN],
        "overnight_count": overnight.count(),
    }
