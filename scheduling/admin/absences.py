"""Time off, holidays, and the page for what goes wrong today."""

from datetime import datetime
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from common.errors import Refusal
from common.text import whole_number
from scheduling.admin.at_location import at_location, is_at, working_at
from scheduling.admin.base import DisplacingForm, displace_by
from scheduling.admin.outlooks import showing_outlooks
from scheduling.availability.closures import public_holidays
from scheduling.booking import absences
from scheduling.booking.queries import appointments
from scheduling.catalog.records import remove_row
from scheduling.models import Holiday, Notice, Professional, Reminder, Source, TimeOff
from scheduling.notices.outlook import outlook_of
from tenants.accounts.roles import within_role
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import Tabs
from tenants.admin.pages import AdminRequest, render_page
from tenants.clinics.hours import DAY, day_start


class AheadOrOver(Tabs):
    def ahead(self) -> Q:
        return Q(ends_at__gt=timezone.now())

    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {"upcoming": (_("Upcoming"), self.ahead()), "past": (_("Past"), ~self.ahead())}


def _end_of_today() -> datetime:
    return day_start(timezone.localdate() + DAY)


def _within_reach(request: AdminRequest, pk: int) -> Professional:
    return get_object_or_404(within_role(request.user, Professional.objects.all()), pk=pk)


@admin.register(TimeOff)
class TimeOffAdmin(ServiceAdmin):
    form = DisplacingForm
    list_display = ["professional", "starts_at", "ends_at", "reason"]
    fields = [*list_display, "displace"]
    controls = ["displace"]
    list_filter = [AheadOrOver, at_location(lambda location: Q(professional__in=working_at(location))), "professional"]
    ordering = ["starts_at"]
    change_form_template = "admin/scheduling/time_off.html"

    def page_context(self, request: AdminRequest, time_off: TimeOff) -> dict[str, Any]:
        notices = Reminder.objects.filter(appointment__displaced_by=time_off, kind=Notice.DISPLACED).order_by("pk")
        latest = {notice.appointment_id: notice for notice in notices.select_related("appointment__patient", "message")}
        return {
            "displaced": [
                (visit, outlook_of(latest[visit.pk]) if visit.pk in latest else None)
                for visit in appointments().filter(displaced_by=time_off)
            ]
        }

    def save(self, request: AdminRequest, time_off: TimeOff, form: forms.ModelForm) -> HttpResponse | None:
        absences.save_time_off(time_off, displace_by=displace_by(form))
        return redirect(self.landing_url(time_off.pk)) if time_off.displaced.exists() else None

    @button(_("Remove"), "delete", verb="delete", warning=_("Patients will be able to book these times again."))
    def remove(self, request: AdminRequest, time_off: TimeOff) -> None:
        remove_row(time_off)

    def extra_pages(self) -> list[URLPattern]:
        return [self.page_path("today/", "today", self._today)]

    def _today(self, request: AdminRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            try:
                return self._disrupt(request)
            except Refusal as refusal:
                messages.error(request, str(refusal))
        if absent := whole_number(request.GET.get("absent", "")):
            return self._ask_about_absence(request, absent)
        ahead = (
            absences.appointments_ahead().filter(starts_at__lt=_end_of_today()).order_by("professional", "starts_at")
        )
        ahead = within_role(request.user, ahead)
        agendas = [
            (person, list(theirs)) for person, theirs in groupby(ahead, lambda appointment: appointment.professional)
        ]
        return render_page(
            request, "admin/scheduling/disruptions.html", title=_("Absent or late today"), agendas=agendas
        )

    def _ask_about_absence(self, request: AdminRequest, pk: int) -> HttpResponse:
        professional = _within_reach(request, pk)
        visits = absences.appointments_during(professional, timezone.now(), _end_of_today())
        context = {"title": _("Absent or late today"), "professional": professional, "visits": visits}
        return render_page(request, "admin/scheduling/absent_today.html", **context)

    def _disrupt(self, request: AdminRequest) -> HttpResponse:
        professional = _within_reach(request, whole_number(request.POST.get("professional", "")))
        if "absent" in request.POST:
            time_off = absences.leave_until(professional, _end_of_today(), by=Source.STAFF)
            return redirect(self.landing_url(time_off.pk))
        with showing_outlooks(request):
            count = absences.announce_delay(professional, whole_number(request.POST.get("minutes", "").strip()))
        messages.success(request, _("Patients being told of the delay: %(count)s.") % {"count": count})
        return redirect(request.path)


class HolidayAheadOrOver(AheadOrOver):
    def ahead(self) -> Q:
        return Q(day__gte=timezone.localdate())


@admin.register(Holiday)
class HolidayAdmin(ServiceAdmin):
    form = DisplacingForm
    list_display = ["name", "day", "location", "is_closed"]
    fields = [*list_display, "displace"]
    controls = ["displace"]
    list_filter = [HolidayAheadOrOver, at_location(is_at)]
    list_select_related = ["location"]
    ordering = ["day"]
    list_after_template = "admin/scheduling/public_holidays.html"

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        today = timezone.localdate()
        return super().changelist_view(request, {"public_holidays": public_holidays(today, today + 365 * DAY)})

    def save(self, request: AdminRequest, holiday: Holiday, form: forms.ModelForm) -> None:
        with showing_outlooks(request):
            absences.save_holiday(holiday, displace_by=displace_by(form))

    @button(_("Remove"), "delete", verb="delete", warning=_("That day will follow the public calendar again."))
    def remove(self, request: AdminRequest, holiday: Holiday) -> None:
        absences.remove_holiday(holiday)
