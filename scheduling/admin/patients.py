from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from channels_app.models import Contact
from common.errors import Refusal
from common.phones import display_phone
from common.text import storable, whole_number
from scheduling.admin.booking.quick_booking import quick_booking
from scheduling.admin.patient_form import form_with
from scheduling.admin.patient_history import chats_of, timeline
from scheduling.admin.patient_list import PatientListAdmin
from scheduling.admin.patient_search import search_hint
from scheduling.admin.reaching_out.one_person import write_to_patient, write_to_someone
from scheduling.models import Patient, PatientField
from scheduling.models.patient import has_cpf
from scheduling.patients import deaths
from scheduling.patients.duplicates import check_mergeable, likely_duplicates, merge_patients
from scheduling.patients.own_fields import filled_fields, set_values
from scheduling.patients.records import check_birth_date, save_patient
from tenants.admin.buttons import button
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.models import Label

CANDIDATES_SHOWN = 20


@admin.register(Patient)
class PatientAdmin(PatientListAdmin):
    readonly_fields = ["number", "document", "own_values", "external_id"]
    change_form_template = "admin/scheduling/patient.html"

    def get_fieldsets(self, request: AdminRequest, obj: Patient | None = None) -> list[Any]:
        edits = obj is None or self.may(request, "change")
        cpf = ["cpf" if edits else "document"] if has_cpf() or (obj and obj.cpf) else []
        own = [field.key for field in PatientField.objects.all()]
        sections = {
            None: ["name", ("birth_date", "sex"), *cpf, "guardian"],
            _("How to reach them"): ["phone" if edits else "number", "email"],
            _("Health plan"): [("health_plan", "plan_card_number")],
            _("The clinic's own fields"): own if edits or not own else ["own_values"],
            _("For the desk"): [
                *(["labels"] if Label.objects.exists() else []),
                "notes",
                "seen_before",
                *(["external_id"] if obj and obj.external_id else []),
            ],
        }
        return [(title, {"fields": fields}) for title, fields in sections.items() if fields]

    def get_form(self, request: AdminRequest, *args: Any, **kwargs: Any) -> type[forms.ModelForm]:
        return super().get_form(request, *args, **{**kwargs, "form": form_with(list(PatientField.objects.all()))})

    def formfield_for_manytomany(self, db_field: models.Field, request: AdminRequest, **kwargs: Any) -> forms.Field:
        return super().formfield_for_manytomany(db_field, request, widget=UnfoldAdminCheckboxSelectMultipleWidget())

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
        return [
            *super().extra_pages(),
            self.row_path("book", quick_booking),
            self.row_path("merge", self._merge),
            self.row_path("write", write_to_patient),
            self.page_path("write/", "write_to_someone", partial(write_to_someone, self)),
        ]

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
            fields = list(PatientField.objects.all())
            context.update(
                duplicate=duplicate, pair=[(each, filled_fields(each, fields)) for each in (kept, duplicate)]
            )
        else:
            search = storable(request.GET.get("q", "")).strip()[:100]
            others = self.get_queryset(request).exclude(pk=kept.pk).order_by("folded_name", "pk")
            found = self.get_search_results(request, others, search)[0] if search else likely_duplicates(kept)
            context.update(
                search=search, hint=search_hint(), candidates=found.select_related("contact")[:CANDIDATES_SHOWN]
            )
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

    def save(self, request: AdminRequest, patient: Patient, form: Any) -> None:
        check_birth_date(patient.birth_date)
        if patient.pk is None:
            patient.contact = self._writer(request)
        set_values(patient, form.own_values())
        # A contact may hide their number, so a field left empty must not unlink them.
        phone = form.cleaned_data["phone"] if "phone" in form.changed_data else None
        save_patient(patient, phone=phone, labels=form.cleaned_data.get("labels"))
        changed = {*form.changed_data}
        if {"name", "phone", "birth_date", "email"} & changed:
            self._point_out_duplicate(request, patient)
        if patient.plan_card_number and changed & {"health_plan", "plan_card_number"} == {"health_plan"}:
            messages.warning(request, _("The health plan changed and the card number did not. Check the card."))

    def _point_out_duplicate(self, request: AdminRequest, patient: Patient) -> None:
        if twin := likely_duplicates(patient).order_by("pk").first():
            compare = link(f"{admin_url(twin, 'merge', twin.pk)}?other={patient.pk}", _("Compare them"))
            messages.warning(request, format_html("{} {}", _("Another record looks like the same person."), compare))

    @admin.display(description=_("values"))
    def own_values(self, patient: Patient) -> str:
        filled = filled_fields(patient, list(PatientField.objects.all()))
        return format_html_join("", "<div>{}: {}</div>", filled) or "-"
