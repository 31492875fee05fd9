from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextInputWidget

from channels_app.admin.people import marked_if_test
from channels_app.models import Contact
from common.errors import Refusal
from common.phones import display_phone
from common.text import storable, whole_number
from scheduling.admin.booking.quick_booking import quick_booking
from scheduling.admin.patient_history import chats_of, timeline
from scheduling.admin.patient_search import PatientSearchAdmin
from scheduling.models import Patient
from scheduling.patients import deaths
from scheduling.patients.duplicates import check_mergeable, likely_duplicates, merge_patients
from scheduling.patients.records import check_birth_date, save_patient
from tenants.admin.buttons import button
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest, admin_url, render_page

CANDIDATES_SHOWN = 20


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
        self.initial["phone"] = self.initial.get("contact_phone", self.instance.shown_phone)


@admin.register(Patient)
class PatientAdmin(PatientSearchAdmin):
    form = PatientForm
    patient_field = "pk"
    list_display = ["person", "number", "birth_date"]
    search_fields = ["folded_name"]
    ordering = ["folded_name", "pk"]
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

    def get_changeform_initial_data(self, request: AdminRequest) -> dict[str, Any]:
        contact = self._writer(request)
        return {"name": contact.name, "contact_phone": display_phone(contact.phone)} if contact else {}

    def _writer(self, request: AdminRequest) -> Contact | None:
        """The contact from whose conversation a patient is being added."""
        return Contact.objects.filter(pk=whole_number(request.GET.get("contact", "")), is_group=False).first()

    def page_context(self, request: AdminRequest, patient: Patient) -> dict[str, Any]:
        chats = chats_of(request, patient).filter(last_message_at__isnull=False)
        return {
            **timeline(request, patient),
            "chat": max(
                chats, key=lambda chat: (chat.contact_id == patient.contact_id, chat.last_message_at), default=None
            ),
            "has_duplicates": self.may(request, "change") and likely_duplicates(patient).exists(),
        }

    def extra_pages(self) -> list[URLPattern]:
        return [*super().extra_pages(), self.row_path("book", quick_booking), self.row_path("merge", self._merge)]

    def _merge(self, request: AdminRequest, kept: Patient) -> HttpResponse:
        """Choose the other record, compare the two, and then merge."""
        if not self.may(request, "change"):
            raise PermissionDenied
        context: dict[str, Any] = {"title": _("Merge duplicates"), "opts": self.opts, "original": kept}
        if other := request.GET.get("other"):
            duplicate = self.row_or_404(request, whole_number(other))
            try:
                check_mergeable(duplicate, kept)
                if request.method == "POST":
                    merge_patients(duplicate, into=kept)
                    messages.success(request, _("The two records are now one."))
                    return redirect(self.landing_url(kept.pk))
            except Refusal as refusal:
                context["problem"] = str(refusal)
            context.update(duplicate=duplicate, pair=[kept, duplicate])
        else:
            search = storable(request.GET.get("q", "")).strip()[:100]
            others = self.get_queryset(request).exclude(pk=kept.pk).order_by("folded_name", "pk")
            found = self.get_search_results(request, others, search)[0] if search else likely_duplicates(kept)
            context.update(search=search, candidates=found.select_related("contact")[:CANDIDATES_SHOWN])
        return render_page(request, "admin/scheduling/merge.html", **context)

    @button(
        _("Resume reminders"),
        "notifications_active",
        shown_if=lambda patient: not patient.gets_notices,
        done=_("The patient gets reminders again."),
    )
    def resume_notices(self, request: AdminRequest, patient: Patient) -> None:
        deaths.resume_notices(patient, by=request.user)

    @button(
        _("Mark as deceased"),
        "person_off",
        shown_if=lambda patient: not patient.is_deceased or bool(deaths.visits_ahead(patient)),
        warning=_(
            "Nothing more is sent about this patient. Their visits to come are cancelled with no message, and they "
            "leave the waitlist."
        ),
        done=_("The patient is marked as deceased."),
    )
    def mark_deceased(self, request: AdminRequest, patient: Patient) -> HttpResponse:
        deaths.mark_deceased(patient, by=request.user)
        return redirect(self.landing_url(patient.pk))

    def choice_label(self, patient: Patient) -> str:
        return " · ".join(filter(None, [patient.name, str(_("Test")) if patient.is_test else self.number(patient)]))

    def save(self, request: AdminRequest, patient: Patient, form: forms.ModelForm) -> None:
        check_birth_date(patient.birth_date)
        if patient.pk is None:
            patient.contact = self._writer(request)
        # A contact may hide their number, so a field left empty must not unlink them.
        save_patient(patient, phone=form.cleaned_data["phone"] if "phone" in form.changed_data else None)
        if {"name", "phone", "birth_date"} & {*form.changed_data}:
            self._point_out_duplicate(request, patient)

    def _point_out_duplicate(self, request: AdminRequest, patient: Patient) -> None:
        if twin := likely_duplicates(patient).order_by("pk").first():
            compare = link(f"{admin_url(twin, 'merge', twin.pk)}?other={patient.pk}", _("Compare them"))
            messages.warning(request, format_html("{} {}", _("Another record looks like the same person."), compare))

    @admin.display(description=_("full name"), ordering="folded_name")
    def person(self, patient: Patient) -> str:
        return marked_if_test(patient.name, patient.contact)

    @admin.display(description=_("phone"))
    def number(self, patient: Patient) -> str:
        return patient.shown_phone
