"""What can be booked: services, professionals, places, plans and prices."""

from datetime import time
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from scheduling.admin.base import PlainAdmin, RemovableAdmin
from scheduling.booking.absences import appointments_ahead
from scheduling.catalog import records
from scheduling.catalog.hours import set_usual_week
from scheduling.models import Appointment, HealthPlan, Location, Professional, Rate, Resource, Service, WorkingHours
from scheduling.wording import spoken_clock, spoken_price
from tenants.accounts.roles import reach_of
from tenants.admin.buttons import button
from tenants.admin.fields import WeekField
from tenants.admin.lists import link, tag
from tenants.admin.pages import AdminRequest, admin_url

USUAL_SHIFTS = [(9, 12), (14, 18)]


class BookedAdmin(PlainAdmin):
    """For what visits are booked with: a professional or a service."""

    def warn_of_visits(self, request: AdminRequest, row: Professional | Service, form: forms.ModelForm) -> None:
        if "active" not in form.changed_data or row.active:
            return
        kind = str(self.opts.model_name)
        if count := appointments_ahead().filter(**{kind: row}).count():
            text = _("%(name)s takes no new bookings, but these stay booked and get their reminders:") % {"name": row}
            url = f"{admin_url(Appointment, 'changelist')}?{kind}__id__exact={row.pk}"
            visits = ngettext("%(count)s visit to come", "%(count)s visits to come", count) % {"count": count}
            messages.warning(request, format_html("{} {}", text, link(url, visits)))

    @button(
        _("Remove"),
        "delete",
        verb="delete",
        shown_if=records.is_unused,
        warning=_("It has no visits. It is removed with its prices and settings, and this cannot be undone."),
        done=_("It was removed."),
    )
    def remove(self, request: AdminRequest, row: Professional | Service) -> None:
        records.remove_unused(row)


class ServiceForm(forms.ModelForm):
    offered_by: "forms.ModelMultipleChoiceField[Professional]" = forms.ModelMultipleChoiceField(
        None,
        label=_("Offered by"),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("Patients can book it only once someone offers it."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["offered_by"].queryset = Professional.objects.all()  # type: ignore[attr-defined]
        if self.instance.pk:
            self.initial["offered_by"] = list(self.instance.professionals.all())


@admin.register(Service)
class ServicesAdmin(BookedAdmin):
    form = ServiceForm
    list_display = ["name", "duration_minutes", "cost", "providers", "is_bookable"]
    search_fields = ["name"]
    readonly_fields = ["providers", "is_bookable"]
    more_fieldsets = [
        (_("Booking"), {"fields": ["first_visit_minutes", "step_minutes", "resources", "deposit", "intake"]}),
        (_("Kind of visit"), {"fields": ["is_return", "is_weekly", "is_remote"]}),
        (_("Before the visit"), {"fields": ["what_to_bring", "preparation", "preparation_hours"]}),
        (_("More"), {"fields": ["recall_months", "external_id"]}),
    ]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Service]:
        return super().get_queryset(request).prefetch_related("professionals")

    def usable(self, request: AdminRequest, names: list[str]) -> list[str]:
        """Someone with one agenda is not shown their colleagues."""
        has_one_agenda = reach_of(request.user).only_professional is not None
        return [name for name in super().usable(request, names) if not (has_one_agenda and name == "providers")]

    def get_fieldsets(self, request: AdminRequest, obj: Service | None = None) -> list[Any]:
        is_read_only = obj and not self.has_change_permission(request, obj)
        who = self.usable(request, ["providers", "is_bookable"]) if is_read_only else ["offered_by", "active"]
        return [(None, {"fields": ["name", "duration_minutes", "price", *who]}), *self.more_fieldsets]

    def save(self, request: AdminRequest, service: Service, form: forms.ModelForm) -> None:
        chosen = {name: list(form.cleaned_data[name]) for name in ("resources", "offered_by")}
        records.save_service(service, **chosen)
        self.warn_of_visits(request, service, form)
        if service.active and not any(person.active for person in chosen["offered_by"]):
            messages.warning(request, _("Nobody offers %(name)s yet, so it cannot be booked.") % {"name": service})

    @admin.display(description=_("Offered by"))
    def providers(self, service: Service) -> str:
        names = ", ".join(person.name for person in service.professionals.all() if person.active)
        return names or tag(_("Nobody"), "warn")

    @admin.display(description=_("can be booked"), boolean=True)
    def is_bookable(self, service: Service) -> bool:
        return service.active and any(person.active for person in service.professionals.all())

    @admin.display(description=_("price"), ordering="price")
    def cost(self, service: Service) -> str | None:
        return None if service.price is None else spoken_price(service.price)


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
    list_display = ["name", "offers", "week", "active"]
    search_fields = ["name"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Professional]:
        return super().get_queryset(request).prefetch_related("services", "hours")

    def get_fields(self, request: AdminRequest, obj: Professional | None = None) -> list[str]:
        if obj and not self.has_change_permission(request, obj):
            return self.list_display
        return ["name", "services", "hours", "external_id", "active"]

    def get_readonly_fields(self, request: AdminRequest, obj: Professional | None = None) -> list[str]:
        return ["offers", "week"]

    def save(self, request: AdminRequest, professional: Professional, form: forms.ModelForm) -> None:
        has_new_week = "hours" in form.changed_data or not professional.pk
        records.save_professional(professional, services=list(form.cleaned_data["services"]))
        if has_new_week:
            set_usual_week(professional, form.cleaned_data["hours"])
        self.warn_of_visits(request, professional, form)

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


@admin.register(Location)
class LocationAdmin(RemovableAdmin):
    list_display = fields = ["name", "address"]


@admin.register(Resource)
class ResourceAdmin(PlainAdmin):
    list_display = fields = ["name", "kind", "location", "cleaning_minutes", "active"]
    list_select_related = ["location"]


@admin.register(HealthPlan)
class HealthPlanAdmin(PlainAdmin):
    list_display = ["name", "taken_by", "active"]
    fields = ["name", "active"]
    search_fields = ["name"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[HealthPlan]:
        return super().get_queryset(request).prefetch_related("rates__professional")

    def save(self, request: AdminRequest, plan: HealthPlan, form: forms.ModelForm) -> None:
        records.save_plan(plan)

    @admin.display(description=_("taken by"))
    def taken_by(self, plan: HealthPlan) -> str:
        names = ", ".join(dict.fromkeys(rate.professional.name for rate in plan.rates.all()))
        return names or link(f"{admin_url(Rate, 'add')}?plan={plan.pk}", _("Say who takes it"))


@admin.register(Rate)
class RateAdmin(RemovableAdmin):
    list_display = ["professional", "for_service", "payer", "cost"]
    list_filter = ["professional", "plan"]
    list_select_related = ["professional", "service", "plan"]
    fields = ["professional", "service", "plan", "price"]

    def save(self, request: AdminRequest, rate: Rate, form: forms.ModelForm) -> None:
        records.save_rate(rate)

    @admin.display(description=_("service"))
    def for_service(self, rate: Rate) -> object:
        return rate.service or _("All")

    @admin.display(description=_("health plan"))
    def payer(self, rate: Rate) -> object:
        return rate.plan or _("Private")

    @admin.display(description=_("price"), ordering="price")
    def cost(self, rate: Rate) -> str | None:
        return None if rate.price is None else spoken_price(rate.price)
