from collections.abc import Callable
from datetime import time
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldBooleanSwitchWidget

from channels_app.admin.people import PhoneSearchAdmin, marked_if_test
from common.phones import display_phone
from scheduling.appointments import (
    MAY_FOLLOW,
    book_appointment,
    cancel_appointment,
    is_too_early,
    move_appointment,
    set_status,
)
from scheduling.models import Appointment, Professional, Service, Source
from tenants.admin.buttons import button
from tenants.admin.lists import Tabs, lines, link
from tenants.admin.pages import AdminRequest, admin_url
from tenants.hours import instant
from tenants.scope import current_clinic

Status = Appointment.Status


def may_become(status: Appointment.Status) -> Callable[[Appointment], bool]:
    return lambda visit: visit.status in MAY_FOLLOW[status] and not is_too_early(visit, status)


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


class AppointmentForm(forms.ModelForm):
    notify = forms.BooleanField(
        label=_("Tell the patient"),
        required=False,
        initial=True,
        widget=UnfoldBooleanSwitchWidget,
        help_text=_("Sends the new or changed time on WhatsApp. Reminders go out either way."),
    )


@admin.register(Appointment)
class AppointmentAdmin(PhoneSearchAdmin):
    form = AppointmentForm
    phone_field = "patient__contact__phone"
    list_display = ["starts_at", "person", "booked_for", "state", "source", "next_steps"]
    list_filter = [When, "status", "professional", "service"]
    search_fields = ["patient__name"]
    search_help_text = _("Name or phone")
    autocomplete_fields = ["patient"]
    add_fieldsets = [(None, {"fields": ["patient", "service", "professional", "starts_at", "notify"]})]
    readonly_fields = [
        "patient_link",
        "phone",
        "service_name",
        "ends_at",
        "state",
        "source",
        "cancelled_by",
        "external_id",
    ]
    change_form_template = "admin/scheduling/appointment.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[Appointment]:
        return super().get_queryset(request).select_related("patient__contact", "professional", "service")

    def get_fields(self, request: AdminRequest, obj: Appointment | None = None) -> list[str]:
        notify = ["notify"] if self.has_change_permission(request, obj) else []
        filled_in = [name for name in ("cancelled_by", "external_id") if getattr(obj, name, "")]
        who = ["patient_link", "phone", "service_name", "professional"]
        return [*who, "starts_at", *notify, "ends_at", "state", "source", *filled_in]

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
        wanted["notify"] = form.cleaned_data["notify"]
        if visit.pk is None:
            visit.pk = book_appointment(patient=visit.patient, service=visit.service, **wanted).pk
        else:
            move_appointment(visit, **wanted)

    @button(_("Confirm"), "thumb_up", shown_if=may_become(Status.CONFIRMED))
    def confirm(self, request: AdminRequest, visit: Appointment) -> None:
        set_status(visit, Status.CONFIRMED, by=Source.STAFF)

    @button(_("Came"), "how_to_reg", shown_if=may_become(Status.COMPLETED))
    def complete(self, request: AdminRequest, visit: Appointment) -> None:
        set_status(visit, Status.COMPLETED, by=Source.STAFF)

    @button(_("Did not come"), "person_off", shown_if=may_become(Status.NO_SHOW))
    def no_show(self, request: AdminRequest, visit: Appointment) -> None:
        set_status(visit, Status.NO_SHOW, by=Source.STAFF)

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
        return render_to_string("admin/scheduling/status.html", {"visit": visit})

    @admin.display(description=_("professional"), ordering="professional__name")
    def booked_for(self, visit: Appointment) -> str:
        return lines(visit.professional, visit.service)

    @admin.display(description="")
    def next_steps(self, visit: Appointment) -> str:
        """The one question of the moment. The visit's own page also has the buttons that undo a wrong click."""
        if may_become(Status.COMPLETED)(visit):
            return self.row_buttons(visit, *(["complete", "no_show"] if visit.is_active else []))
        return self.row_buttons(visit, "confirm")
