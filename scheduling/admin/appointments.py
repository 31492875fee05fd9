from datetime import time
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from channels_app.admin.people import PhoneSearchAdmin, marked_if_test
from common.phones import display_phone
from scheduling.appointments import book_appointment, cancel_appointment, move_appointment
from scheduling.models import Appointment, Professional, Service, Source
from tenants.admin.buttons import button
from tenants.admin.lists import Tabs, link, tag
from tenants.admin.pages import AdminRequest, admin_url
from tenants.hours import instant
from tenants.scope import current_clinic


def from_today() -> Q:
    return Q(starts_at__gte=instant(timezone.localdate(), time.min, current_clinic().zone))


class When(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        cancelled = Q(status=Appointment.Status.CANCELLED)
        return {
            "upcoming": (_("Upcoming"), from_today() & ~cancelled),
            "past": (_("Past"), ~from_today() & ~cancelled),
            "cancelled": (_("Cancellations"), cancelled),
            "all": (_("All"), Q()),
        }


@admin.register(Appointment)
class AppointmentAdmin(PhoneSearchAdmin):
    phone_field = "patient__contact__phone"
    list_display = ["starts_at", "person", "professional", "service", "state", "source"]
    list_filter = [When, "professional", "service"]
    search_fields = ["patient__name"]
    search_help_text = _("Name or phone")
    autocomplete_fields = ["patient"]
    add_fieldsets = [(None, {"fields": ["patient", "service", "professional", "starts_at"]})]
    fields = ["patient_link", "phone", "service_name", "professional", "starts_at", "ends_at", "state", "source"]
    readonly_fields = ["patient_link", "phone", "service_name", "ends_at", "state", "source"]
    change_form_template = "admin/scheduling/appointment.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[Appointment]:
        return super().get_queryset(request).select_related("patient__contact", "professional", "service")

    def get_ordering(self, request: AdminRequest) -> list[str]:
        return ["starts_at"] if request.GET.get("show", "upcoming") == "upcoming" else ["-starts_at"]

    def has_change_permission(self, request: AdminRequest, obj: Appointment | None = None) -> bool:
        return super().has_change_permission(request) and (obj is None or obj.is_active)

    def get_changeform_initial_data(self, request: AdminRequest) -> dict[str, Any]:
        """Start with the patient that the link named, and with any choice that has only one answer."""
        patient = request.GET.get("patient", "")
        initial: dict[str, Any] = {"patient": patient} if patient.isdecimal() and len(patient) < 19 else {}
        services, professionals = Service.objects.filter(active=True), Professional.objects.filter(active=True)
        for name, options in {"service": services[:2], "professional": professionals[:2]}.items():
            if len(options) == 1:
                initial[name] = options[0]
        return initial

    def page_context(self, request: AdminRequest, visit: Appointment) -> dict[str, Any]:
        return {"reminders": visit.reminders.select_related("message")}

    def save(self, request: AdminRequest, visit: Appointment, form: forms.ModelForm) -> None:
        wanted: dict[str, Any] = {"professional": visit.professional, "starts_at": visit.starts_at, "by": Source.STAFF}
        if visit.pk is None:
            visit.pk = book_appointment(patient=visit.patient, service=visit.service, **wanted).pk
        else:
            move_appointment(visit, **wanted)

    @button(
        _("Cancel the appointment"),
        "event_busy",
        shown_if=lambda visit: visit.is_active,
        warning=_("The time becomes free and the reminders stop. The patient is not sent a message about it."),
        done=_("The appointment was cancelled."),
    )
    def cancel(self, request: AdminRequest, visit: Appointment) -> None:
        cancel_appointment(visit, by=Source.STAFF)

    @admin.display(description=_("patient"), ordering="patient__name")
    def person(self, visit: Appointment) -> str:
        return marked_if_test(visit.patient, visit.patient.contact)

    @admin.display(description=_("patient"))
    def patient_link(self, visit: Appointment) -> str:
        return link(admin_url(visit.patient, "change", visit.patient_id), self.person(visit))

    @admin.display(description=_("phone"))
    def phone(self, visit: Appointment) -> str:
        return display_phone(visit.patient.phone) or "-"

    @admin.display(description=_("service"))
    def service_name(self, visit: Appointment) -> str:
        return visit.service.name

    @admin.display(description=_("status"))
    def state(self, visit: Appointment) -> str:
        return tag(visit.get_status_display(), "good" if visit.is_active else "plain")
