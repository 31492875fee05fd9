"""A professional, their services and their usual week."""

from collections import Counter
from datetime import time
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from scheduling.admin.at_location import at_location, working_at
from scheduling.admin.catalog.booked import BookedAdmin
from scheduling.catalog import records
from scheduling.catalog.hours import set_usual_week
from scheduling.catalog.wording import describe_clocks, describe_period
from scheduling.models import (
    HealthPlan,
    Location,
    Professional,
    Service,
    WorkingHours,
)
from tenants.admin.fields import WeekField
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest, admin_url

USUAL_SHIFTS = [(9, 12), (14, 18)]
SERVICES_NAMED = 5
PERIODS_NAMED = 4


def _period_fields() -> dict[str, forms.Field]:
    """The extra fields of a working period, leaving out those that this clinic has no use for."""
    places = forms.NumberInput({"placeholder": _("Places"), "min": 1, "class": "b-places"})
    fields: dict[str, forms.Field] = {}
    if locations := {str(location.pk): location for location in Location.objects.all()}:
        choices = [("", capfirst(_("location"))), *((pk, location.name) for pk, location in locations.items())]
        fields["location"] = forms.TypedChoiceField(
            label=capfirst(_("location")), choices=choices, coerce=locations.get, empty_value=None, required=False
        )
    if HealthPlan.objects.exists():
        fields["payer"] = forms.TypedChoiceField(
            label=_("Who is seen"), choices=WorkingHours.Payer.choices, empty_value="any", required=False
        )
    fields["capacity"] = forms.IntegerField(
        label=_("Places"), min_value=1, max_value=200, required=False, widget=places
    )
    return fields


class ProfessionalForm(forms.ModelForm):
    hours = WeekField(
        WorkingHours,
        label=_("Working hours"),
        help_text=_(
            "For a break, give the day two periods with a gap between. "
            "Fill in Places only where patients are seen in order of arrival."
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        plain, extras = self.declared_fields["hours"], _period_fields()
        self.fields["hours"] = WeekField(WorkingHours, extras, label=plain.label, help_text=plain.help_text)
        if self.instance.pk:
            self.initial["hours"] = WeekField.typed(
                [each for each in self.instance.hours.all() if each.is_usual], extras
            )
        else:
            usual = [
                WorkingHours(weekday=day, start=time(start), end=time(end))
                for day in range(5)
                for start, end in USUAL_SHIFTS
            ]
            self.initial["hours"] = WeekField.typed(usual, extras)
            self.initial["services"] = list(Service.objects.filter(active=True, professionals=None))


@admin.register(Professional)
class ProfessionalAdmin(BookedAdmin):
    form = ProfessionalForm
    list_display = ["name", "offers", "week", "rota", "active"]
    list_filter = [at_location(lambda location: Q(pk__in=working_at(location)))]
    search_fields = ["name"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Professional]:
        return super().get_queryset(request).prefetch_related("services", "hours")

    def get_fields(self, request: AdminRequest, obj: Professional | None = None) -> list[Any]:
        if obj and not self.has_change_permission(request, obj):
            return [*self.list_display, "min_age", "max_age"]
        return [
            "name",
            "services",
            "hours",
            *(["rota"] if obj else []),
            ("min_age", "max_age"),
            "external_id",
            "active",
        ]

    def get_readonly_fields(self, request: AdminRequest, obj: Professional | None = None) -> list[str]:
        return ["offers", "week", "rota"]

    def save(self, request: AdminRequest, professional: Professional, form: forms.ModelForm) -> None:
        has_new_week = "hours" in form.changed_data or not professional.pk
        records.save_professional(professional, services=list(form.cleaned_data["services"]))
        if has_new_week:
            set_usual_week(professional, form.cleaned_data["hours"])
        self.warn_of_visits(request, professional, form)

    @admin.display(description=_("services"))
    def offers(self, professional: Professional) -> str:
        """By category once they are too many to name."""
        services = professional.services.all()
        if len(services) <= SERVICES_NAMED:
            return ", ".join(service.name for service in services)
        counts = Counter(service.category or _("No category") for service in services)
        return ", ".join(f"{category} ({count})" for category, count in counts.most_common())

    @admin.display(description=_("rota"))
    def rota(self, professional: Professional) -> str:
        today = timezone.localdate()
        periods = [each for each in professional.hours.all() if not (each.is_usual or each.is_over(today))]
        shown = format_html_join("", "<div>{}</div>", ([describe_period(each)] for each in periods[:PERIODS_NAMED]))
        url = f"{admin_url(WorkingHours, 'changelist')}?professional__id__exact={professional.pk}"
        return format_html("<div>{}{}</div>", shown, link(url, _("See the rota")))

    @admin.display(description=_("working hours"))
    def week(self, professional: Professional) -> str:
        """One line for each set of days that have the same hours."""
        days_by_hours: dict[str, list[str]] = {}
        usual = (period for period in professional.hours.all() if period.is_usual)
        for day, periods in groupby(usual, key=lambda period: period.weekday):
            hours = ", ".join(map(describe_clocks, periods))
            days_by_hours.setdefault(hours, []).append(str(WEEKDAYS_ABBR[day]))
        lines = ((", ".join(days), hours) for hours, days in days_by_hours.items())
        return format_html_join("", "<div>{}: {}</div>", lines)
