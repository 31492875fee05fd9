"""Services, professionals and their time off."""

from itertools import groupby
from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.functional import Promise
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from scheduling import catalog
from scheduling.models import Professional, Service, TimeOff, WorkingHours
from scheduling.wording import spoken_clock, spoken_price
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.fields import WeekField
from tenants.admin.lists import Tabs
from tenants.admin.pages import AdminRequest


@admin.register(Service)
class ServicesAdmin(ServiceAdmin):
    list_display = ["name", "duration_minutes", "cost", "active"]
    search_fields = ["name"]
    fields = ["name", "duration_minutes", "step_minutes", "price", "active"]

    def save(self, request: AdminRequest, service: Service, form: forms.ModelForm) -> None:
        catalog.save_service(service)

    @admin.display(description=_("price"), ordering="price")
    def cost(self, service: Service) -> str | None:
        return None if service.price is None else spoken_price(service.price)


class ProfessionalForm(forms.ModelForm):
    hours = WeekField(
        WorkingHours, label=_("Working hours"), help_text=_("For a break, give the day two periods with a gap between.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["hours"] = WeekField.typed(self.instance.hours.all())


@admin.register(Professional)
class ProfessionalAdmin(ServiceAdmin):
    form = ProfessionalForm
    list_display = ["name", "offers", "week", "active"]
    search_fields = ["name"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Professional]:
        return super().get_queryset(request).prefetch_related("services", "hours")

    def get_fields(self, request: AdminRequest, obj: Professional | None = None) -> list[str]:
        if obj and not self.has_change_permission(request, obj):
            return self.list_display
        return ["name", "services", "hours", "active"]

    def get_readonly_fields(self, request: AdminRequest, obj: Professional | None = None) -> list[str]:
        return ["offers", "week"]

    def formfield_for_manytomany(self, db_field: models.Field, request: AdminRequest, **kwargs: Any) -> forms.Field:
        return super().formfield_for_manytomany(db_field, request, widget=UnfoldAdminCheckboxSelectMultipleWidget())

    def save(self, request: AdminRequest, professional: Professional, form: forms.ModelForm) -> None:
        hours = form.cleaned_data["hours"] if "hours" in form.changed_data else None
        catalog.save_professional(professional, services=list(form.cleaned_data["services"]), hours=hours)

    @admin.display(description=_("services"))
    def offers(self, professional: Professional) -> str:
        return ", ".join(service.name for service in professional.services.all())

    @admin.display(description=_("working hours"))
    def week(self, professional: Professional) -> str:
        """One line for each set of days that have the same hours."""
        days_by_hours: dict[str, list[str]] = {}
        for day, periods in groupby(professional.hours.all(), key=lambda period: period.weekday):
            hours = ", ".join(f"{spoken_clock(period.start)}–{spoken_clock(period.end)}" for period in periods)
            days_by_hours.setdefault(hours, []).append(str(WEEKDAYS_ABBR[day]))
        lines = ((", ".join(days), hours) for hours, days in days_by_hours.items())
        return format_html_join("", "<div>{}: {}</div>", lines)


class AheadOrOver(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        ahead = Q(ends_at__gt=timezone.now())
        return {"upcoming": (_("Upcoming"), ahead), "past": (_("Past"), ~ahead)}


@admin.register(TimeOff)
class TimeOffAdmin(ServiceAdmin):
    list_display = fields = ["professional", "starts_at", "ends_at", "reason"]
    list_filter = [AheadOrOver, "professional"]
    ordering = ["starts_at"]

    def save(self, request: AdminRequest, time_off: TimeOff, form: forms.ModelForm) -> None:
        catalog.save_time_off(time_off)

    @button(_("Remove"), "delete", verb="delete", warning=_("Patients will be able to book these times again."))
    def remove(self, request: AdminRequest, time_off: TimeOff) -> None:
        catalog.remove_time_off(time_off)
