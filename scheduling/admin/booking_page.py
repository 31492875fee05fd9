"""The booking page's settings and links, and the requests that wait for staff."""

from datetime import date
from typing import Any

import segno
from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.functional import Promise
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from common.phones import display_phone
from scheduling.admin.booking.cautions import about_price
from scheduling.admin.outlooks import showing_outlooks
from scheduling.availability.rules import bookable_services
from scheduling.models import Appointment, BookingPage, Professional, WebBooking
from scheduling.models.patient import Sex
from scheduling.patients.details import Kind, all_details
from scheduling.patients.own_fields import in_words
from scheduling.web import page as public
from scheduling.web import requests
from scheduling.web.records import questions_answered
from scheduling.wording import spoken_time
from tenants.admin.base import ListOnlyAdmin, SingleRowAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import Tabs, lines
from tenants.admin.pages import AdminRequest, admin_url
from tenants.attention import open_items

State = WebBooking.State


@admin.register(BookingPage)
class BookingPageAdmin(SingleRowAdmin):
    change_form_template = "admin/scheduling/booking_page.html"
    fieldsets = [
        (None, {"fields": ["enabled", "colour", "privacy_notice", "links_in_notices"]}),
        (_("Proving the phone"), {"fields": ["whatsapp_phone", "texts_per_day"]}),
    ]

    def save(self, request: AdminRequest, page: BookingPage, form: forms.ModelForm) -> HttpResponse:
        public.save_page(page)
        return redirect(admin_url(BookingPage, "changelist"))

    def page_context(self, request: AdminRequest, page: BookingPage) -> dict[str, Any]:
        if not BookingPage.current().enabled:
            return {}
        url, people = public.page_url(), Professional.objects.filter(active=True, services__active=True).distinct()
        rows: dict[str, Any] = {"service": bookable_services(), "professional": people}
        return {
            "page_url": url,
            "qr_code": segno.make(url).png_data_uri(scale=12),
            "snippet": public.embed_snippet(),
            "proofs": public.proofs_offered(),
            "lacks_whatsapp_phone": public.lacks_whatsapp_phone(),
            "links": [(row.name, f"{url}?{name}={row.pk}") for name, each in rows.items() for row in each],
        }


class WaitingOrDecided(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {"waiting": (_("Waiting"), Q(state=State.REQUESTED)), "all": (_("All"), Q())}


def _is_undecided(booking: WebBooking) -> bool:
    return booking.state == State.REQUESTED


def _answer_in_words(kind: str, stored: str) -> str:
    if kind in (Kind.BIRTH_DATE, Kind.DATE):
        return in_words(date.fromisoformat(stored))
    if kind == Kind.SEX:
        return str(Sex(stored).label)
    return in_words(stored == "yes") if kind == Kind.YES_NO else stored


@admin.register(WebBooking)
class RequestAdmin(ListOnlyAdmin):
    list_display = ["name", "shown_phone", "wants", "when", "requested_at", "state"]
    list_filter = [WaitingOrDecided]
    ordering = ["requested_at"]
    fields = ["reason", "name", "shown_phone", "wants", "when", "location", "health_plan", "price", "given", "state"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[WebBooking]:
        return requests.staff_requests().select_related("service", "professional", "location", "health_plan")

    @button(_("Approve"), "check", shown_if=_is_undecided, done=_("Approved."))
    def approve(self, request: AdminRequest, booking: WebBooking) -> HttpResponse | None:
        with showing_outlooks(request):
            requests.approve(booking, by=request.user)
        if booking.appointment is None:
            return None
        for caution in about_price(booking.appointment, was=booking.price):
            messages.warning(request, caution)
        return redirect(admin_url(Appointment, "change", booking.appointment.pk))

    @button(
        _("Decline"),
        "block",
        shown_if=_is_undecided,
        warning=_("The time is freed, and the patient's page says that the clinic could not confirm the request."),
    )
    def decline(self, request: AdminRequest, booking: WebBooking) -> None:
        requests.decline(booking, by=request.user)

    @admin.display(description=_("details"))
    def reason(self, booking: WebBooking) -> str:
        return open_items(booking).values_list("detail", flat=True).first() or "-"

    @admin.display(description=_("phone"))
    def shown_phone(self, booking: WebBooking) -> str:
        return format_html('<a class="b-link" href="tel:{}">{}</a>', booking.phone, display_phone(booking.phone))

    @admin.display(description=_("service"))
    def wants(self, booking: WebBooking) -> str:
        return lines(booking.service, booking.professional or _("Anyone"))

    @admin.display(description=_("when"))
    def when(self, booking: WebBooking) -> object:
        return spoken_time(booking.starts_at) if booking.starts_at else _("Waitlist")

    @admin.display(description=_("answers"))
    def given(self, booking: WebBooking) -> str:
        asked = (each for each in all_details() if each.key in booking.answers)
        details = [(each.name, _answer_in_words(each.kind, booking.answers[each.key])) for each in asked]
        return format_html_join("", "<div>{}: {}</div>", [*details, *questions_answered(booking)]) or "-"
