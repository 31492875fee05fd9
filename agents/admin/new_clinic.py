"""The operator's form for a new clinic. Its preset field is added here, because presets reach across the apps."""

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget

from agents.admin.operator import OperatedClinicAdmin
from agents.presets import apply_preset, preset_choices
from tenants.admin.clinic import SettingsForm
from tenants.admin.pages import AdminRequest
from tenants.models import Clinic
from tenants.scope import clinic_scope


class FormWithPreset(SettingsForm):
    preset = forms.ChoiceField(
        label=_("Kind of practice"),
        required=False,
        choices=lambda: [("", _("Start empty")), *preset_choices()],
        widget=UnfoldAdminSelectWidget,
        help_text=_("Brings services, questions to ask and rules for the assistant. All of them can be changed."),
    )


@admin.register(Clinic)
class ClinicWithPresetAdmin(OperatedClinicAdmin):
    form = FormWithPreset
    add_fieldsets = [(None, {"fields": ["name", "timezone", "language", "preset"]})]

    def save(self, request: AdminRequest, clinic: Clinic, form: forms.ModelForm) -> HttpResponse:
        is_new = clinic.pk is None
        response = super().save(request, clinic, form)
        if is_new and form.cleaned_data["preset"]:
            with clinic_scope(clinic):
                apply_preset(form.cleaned_data["preset"])
        return response
