"""The operator's view of the clinics: usage, health, limits and suspension. It reaches across all the apps."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminDecimalFieldWidget, UnfoldAdminTextInputWidget, UnfoldBooleanWidget

from agents.admin import monthly_usage
from agents.admin.overview import figures_of
from agents.reselling.clinics import limit_clinic
from tenants.admin.clinic import ClinicAdmin
from tenants.admin.fields import DecimalInput, TypedDecimalField
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.admin.stale import MergingForm
from tenants.clinics.limits import OPERATORS_FIELDS
from tenants.models import Clinic


class LimitsForm(MergingForm, forms.ModelForm):
    class Meta:
        model = Clinic
        fields = OPERATORS_FIELDS
        field_classes = {"model_allowance": TypedDecimalField}
        widgets = {
            **dict.fromkeys(OPERATORS_FIELDS, UnfoldAdminDecimalFieldWidget),
            "model_allowance": DecimalInput,
            "suspended": UnfoldBooleanWidget,
            "suspension_note": UnfoldAdminTextInputWidget,
        }


class OperatedClinicAdmin(ClinicAdmin):
    list_display = ["title", "health", "size", "activity", "model_use", "entrance"]

    def get_changelist_instance(self, request: AdminRequest) -> Any:
        listing = super().get_changelist_instance(request)
        figures = figures_of(list(listing.result_list))
        for clinic in listing.result_list:
            clinic.figures = figures[clinic.pk]
        return listing

    def extra_pages(self) -> list[URLPattern]:
        return [
            *super().extra_pages(),
            self.page_path("usage/", "usage", monthly_usage.page),
            self.page_path("<int:pk>/limits/", "limits", self.limits),
        ]

    def limits(self, request: AdminRequest, pk: int) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied
        clinic = get_object_or_404(Clinic, pk=pk)
        form = LimitsForm(request.POST or None, instance=clinic)
        if form.is_valid():
            limit_clinic(clinic, form.changed_data)
            messages.success(request, _("Saved."))
            return redirect(admin_url(Clinic, "changelist"))
        context = {"title": clinic.name, "opts": self.opts, "original": clinic, "form": form}
        return render_page(request, "admin/accounts/limits.html", **context)

    def _cell(self, clinic: Any, part: str) -> str:
        return render_to_string("admin/accounts/figures.html", {"part": part, "clinic": clinic, **clinic.figures})

    @admin.display(description=_("name"), ordering="name")
    def title(self, clinic: Clinic) -> str:
        return format_html('<a class="b-link" href="{}">{}</a>', admin_url(clinic, "limits", clinic.pk), clinic)

    @admin.display(description=_("health"))
    def health(self, clinic: Clinic) -> str:
        return self._cell(clinic, "health")

    @admin.display(description=_("size"))
    def size(self, clinic: Clinic) -> str:
        return self._cell(clinic, "size")

    @admin.display(description=_("last 30 days"))
    def activity(self, clinic: Clinic) -> str:
        return self._cell(clinic, "activity")

    @admin.display(description=_("model, this month"))
    def model_use(self, clinic: Clinic) -> str:
        return self._cell(clinic, "model")
