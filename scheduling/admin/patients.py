from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextInputWidget

from channels_app.admin.people import PhoneSearchAdmin, marked_if_test
from scheduling.models import Patient
from scheduling.patients import save_patient
from scheduling.visits import visits
from tenants.admin.pages import AdminRequest
from tenants.roles import within_role

VISITS_SHOWN = 20


class PatientForm(forms.ModelForm):
    phone = forms.CharField(
        label=_("Phone"),
        required=False,
        max_length=40,
        widget=UnfoldAdminTextInputWidget({"inputmode": "tel"}),
        help_text=_("With the area code. Reminders go to this WhatsApp; several patients may share one."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["phone"] = self.instance.shown_phone


@admin.register(Patient)
class PatientAdmin(PhoneSearchAdmin):
    form = PatientForm
    phone_field = "contact__phone"
    list_display = ["person", "number", "birth_date"]
    search_fields = ["name"]
    search_help_text = _("Name or phone")
    ordering = ["name", "pk"]
    readonly_fields = ["number", "external_id"]
    change_form_template = "admin/scheduling/patient.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[Patient]:
        return super().get_queryset(request).select_related("contact")

    def get_fields(self, request: AdminRequest, obj: Patient | None = None) -> list[str]:
        return [
            "name",
            "phone" if obj is None or self.may(request, "change") else "number",
            "birth_date",
            "health_plan",
            "seen_before",
            *(["external_id"] if obj and obj.external_id else []),
        ]

    def page_context(self, request: AdminRequest, patient: Patient) -> dict[str, Any]:
        return {
            "visits": within_role(request.user, visits()).filter(patient=patient).reverse()[:VISITS_SHOWN],
            "chats": patient.contact.chats.select_related("instance") if patient.contact else [],
        }

    def choice_label(self, patient: Patient) -> str:
        is_test = patient.contact and patient.contact.is_test
        return " · ".join(filter(None, [patient.name, str(_("Test")) if is_test else self.number(patient)]))

    def save(self, request: AdminRequest, patient: Patient, form: forms.ModelForm) -> None:
        # A contact may hide their number, so a field left empty must not unlink them.
        save_patient(patient, phone=form.cleaned_data["phone"] if "phone" in form.changed_data else None)

    @admin.display(description=_("full name"), ordering="name")
    def person(self, patient: Patient) -> str:
        return marked_if_test(patient.name, patient.contact)

    @admin.display(description=_("phone"))
    def number(self, patient: Patient) -> str:
        return patient.shown_phone
