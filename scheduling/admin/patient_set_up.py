"""The clinic's labels, and the fields that it adds to its patients' records."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget

from scheduling.models import Patient, PatientField, Policy
from scheduling.patients.labelling import remove_label
from scheduling.patients.own_fields import patients_with, remove_field, save_field
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest, admin_url
from tenants.clinics.labels import save_label
from tenants.models import Label


@admin.register(Label)
class LabelAdmin(ServiceAdmin):
    list_display = ["name", "holders"]
    fields = ["name"]
    search_fields = ["folded_name"]
    ordering = ["folded_name"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Label]:
        return super().get_queryset(request).annotate(patient_count=Count("patients"))

    def save(self, request: AdminRequest, label: Label, form: forms.ModelForm) -> None:
        save_label(label)

    @admin.display(description=_("patients"))
    def holders(self, label: Any) -> str:
        return link(f"{admin_url(Patient, 'changelist')}?label={label.pk}", label.patient_count)

    @button(_("Remove"), "delete", verb="delete", warning=_("The label is taken off everyone who has it."))
    def remove(self, request: AdminRequest, label: Label) -> None:
        remove_label(label)


class OptionsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


class PatientFieldForm(forms.ModelForm):
    linked = [("kind", "options")]
    options = OptionsField(
        label=_("Options"),
        required=False,
        widget=UnfoldAdminTextareaWidget({"rows": 4}),
        help_text=_("For one of a list: an option on each line. One that you take away stays on those who have it."),
    )


@admin.register(PatientField)
class PatientFieldAdmin(ServiceAdmin):
    form = PatientFieldForm
    list_display = ["name", "kind", "asked"]

    def get_fieldsets(self, request: AdminRequest, obj: PatientField | None = None) -> list[Any]:
        advice = _("For the assistant to ask for it, tick it in the booking rules.")
        description = link(admin_url(Policy, "changelist"), advice)
        return [
            (None, {"fields": ["name", "kind", "options", *(["filled"] if obj else [])], "description": description})
        ]

    def get_readonly_fields(self, request: AdminRequest, obj: PatientField | None = None) -> list[str]:
        return ["filled"]

    def save(self, request: AdminRequest, field: PatientField, form: forms.ModelForm) -> None:
        save_field(field)

    @admin.display(description=_("the assistant asks for it"))
    def asked(self, field: PatientField) -> str:
        policy = Policy.current()
        settings: list[Any] = [Policy._meta.get_field(name) for name in ("collect_for_private", "collect_for_plan")]
        return ", ".join(str(each.verbose_name) for each in settings if field.key in getattr(policy, each.name)) or "-"

    @admin.display(description=_("patients who have a value"))
    def filled(self, field: PatientField) -> int:
        return patients_with(field).count()

    @button(
        _("Remove"),
        "delete",
        verb="delete",
        warning=_("Every patient's value in this field is deleted. This cannot be undone."),
    )
    def remove(self, request: AdminRequest, field: PatientField) -> None:
        remove_field(field)
