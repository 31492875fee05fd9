"""Health plans, and the professionals' own plans and prices."""

from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from scheduling.admin.base import PlainAdmin, RemovableAdmin
from scheduling.availability.rules import services_covered_by_each_plan
from scheduling.catalog import records
from scheduling.models import Coverage, HealthPlan, Rate
from scheduling.wording import spoken_price
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest, admin_url


@admin.register(HealthPlan)
class HealthPlanAdmin(PlainAdmin):
    list_display = ["name", "covers", "active"]
    fields = ["name", "active"]
    search_fields = ["name"]

    def save(self, request: AdminRequest, plan: HealthPlan, form: forms.ModelForm) -> None:
        records.save_plan(plan)

    def get_changelist_instance(self, request: AdminRequest) -> Any:
        listing = super().get_changelist_instance(request)
        counts = services_covered_by_each_plan()
        for plan in listing.result_list:
            plan.services_covered = counts[plan.pk]
        return listing

    @admin.display(description=_("coverage"))
    def covers(self, plan: Any) -> str | None:
        count = plan.services_covered
        text = ngettext("%(count)s service", "%(count)s services", count) % {"count": count}
        return (
            link(admin_url(Coverage, "changelist"), text if count else _("Say what it covers")) if plan.active else None
        )


@admin.register(Rate)
class RateAdmin(RemovableAdmin):
    list_display = ["professional", "for_service", "payer", "cost", "accepted"]
    list_filter = ["professional", "plan"]
    list_select_related = ["professional", "service", "plan"]
    fields = ["professional", "service", "plan", "accepted", "price"]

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
