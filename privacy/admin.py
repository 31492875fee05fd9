"""The audit trail, retention periods, and exporting or erasing a person."""

from collections.abc import Callable
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

from django import forms
from django.apps import apps
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from channels_app.admin.people import PhoneSearchAdmin
from common.phones import display_phone
from privacy import erasure, export
from privacy.models import AuditEntry, ContactRecord, PatientRecord, Retention
from privacy.retention import delete_clinic
from tenants.admin.base import ListOnlyAdmin, SingleRowAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import lines, tabs_of
from tenants.admin.pages import AdminRequest, admin_url
from tenants.scope import current_clinic

Action = AuditEntry.Action
ENTRIES_SHOWN = 100


def _download(name: str, write: Callable[[IO[bytes]], None]) -> Any:
    file = TemporaryFile()  # noqa: SIM115  (the response closes it)
    write(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}-{timezone.localdate()}.zip")


def described(entry: AuditEntry) -> str:
    meta = apps.get_model(entry.part)._meta
    labels = {name: field.verbose_name for field in meta.concrete_fields for name in (field.name, field.attname)}
    fields = ", ".join(str(labels.get(name, name)) for name in entry.fields)
    return f"{capfirst(meta.verbose_name)}{fields and ': '}{fields}"


@admin.register(AuditEntry)
class AuditAdmin(ListOnlyAdmin):
    list_display = fields = ["created_at", "actor", "what", "whose"]
    list_display_links = None
    list_filter = [tabs_of("action", Action)]
    list_select_related = ["patient", "contact"]
    ordering = ["-pk"]

    @admin.display(description=_("who"))
    def actor(self, entry: AuditEntry) -> str:
        return entry.who or "Balcão"

    @admin.display(description=_("action"))
    def what(self, entry: AuditEntry) -> str:
        return lines(entry.get_action_display(), described(entry))

    @admin.display(description=_("about"))
    def whose(self, entry: AuditEntry) -> object:
        return entry.patient or entry.contact or "-"


class RecordAdmin(ListOnlyAdmin, PhoneSearchAdmin):
    list_display = fields = ["name", "number"]
    search_fields = ["folded_name"]
    search_help_text = _("Name or phone")
    ordering = ["-pk"]
    change_form_template = "admin/privacy/record.html"

    def page_context(self, request: AdminRequest, row: Any) -> dict[str, Any]:
        entries = AuditEntry.objects.filter(self.trail_of(row)).order_by("-pk")[:ENTRIES_SHOWN]
        return {"entries": [(entry, described(entry)) for entry in entries]}

    def trail_of(self, row: Any) -> Q:
        raise NotImplementedError


@admin.register(PatientRecord)
class PatientRecordAdmin(RecordAdmin):
    phone_field = "contact__phone"

    def get_queryset(self, request: AdminRequest) -> QuerySet[PatientRecord]:
        return super().get_queryset(request).select_related("contact")

    def get_fields(self, request: AdminRequest, obj: Any = None) -> list[str]:
        return ["name", "number", *(["earlier"] if obj and self.earlier(obj) else [])]

    @admin.display(description=_("earlier phones, which are erased too unless they are now another patient's"))
    def earlier(self, patient: PatientRecord) -> str:
        phones = patient.earlier_phones.exclude(contact=patient.contact_id or 0).select_related("contact")
        return ", ".join(dict.fromkeys(map(str, phones.order_by("pk"))))

    def trail_of(self, patient: PatientRecord) -> Q:
        return Q(patient=patient.pk) | Q(contact=patient.contact_id or 0)

    @admin.display(description=_("phone"))
    def number(self, patient: PatientRecord) -> str:
        return patient.shown_phone

    @button(_("Export"), "download")
    def export(self, request: AdminRequest, patient: PatientRecord) -> HttpResponse:
        return _download("patient", partial(export.export_patient, patient))

    @button(
        _("Anonymise"),
        "visibility_off",
        verb="delete",
        warning=_(
            "The visits stay, with no name. Every conversation and call of this phone is deleted, even if other "
            "patients share it. This cannot be undone."
        ),
        done=_("The patient was anonymised."),
    )
    def anonymise(self, request: AdminRequest, patient: PatientRecord) -> None:
        erasure.anonymise_patient(patient)

    @button(
        _("Erase"),
        "delete_forever",
        verb="delete",
        warning=_(
            "The patient and their visits are deleted, with every conversation and call of this phone, even if other "
            "patients share it. Check first which records the law makes you keep. This cannot be undone."
        ),
        done=_("The data was erased."),
    )
    def erase(self, request: AdminRequest, patient: PatientRecord) -> None:
        erasure.erase_patient(patient)


@admin.register(ContactRecord)
class ContactRecordAdmin(RecordAdmin):
    phone_field = "phone"
    list_display = ["__str__", "number"]

    def get_fields(self, request: AdminRequest, obj: Any = None) -> list[str]:
        return ["name", "number"]

    def trail_of(self, contact: ContactRecord) -> Q:
        return Q(contact=contact.pk)

    @admin.display(description=_("phone"))
    def number(self, contact: ContactRecord) -> str:
        return display_phone(contact.phone)

    @button(_("Export"), "download")
    def export(self, request: AdminRequest, contact: ContactRecord) -> HttpResponse:
        return _download("contact", partial(export.export_contact, contact))

    @button(
        _("Erase"),
        "delete_forever",
        verb="delete",
        warning=_("This phone is deleted, with every conversation and call. This cannot be undone."),
        done=_("The data was erased."),
    )
    def erase(self, request: AdminRequest, contact: ContactRecord) -> None:
        erasure.erase_contact(contact)


@admin.register(Retention)
class RetentionAdmin(SingleRowAdmin):
    change_form_template = "admin/privacy/retention.html"
    fieldsets = [
        (
            None,
            {
                "description": _("Empty means for good. Anything older is deleted within the hour, with no way back."),
                "fields": ["file_days", "message_days", "audit_days"],
            },
        )
    ]

    def save(self, request: AdminRequest, periods: Retention, form: forms.ModelForm) -> None:
        periods.save()

    def extra_pages(self) -> list[URLPattern]:
        return [
            self.page_path("export-clinic/", "export_clinic", require_POST(self._export_clinic)),
            self.page_path("delete-clinic/", "delete_clinic", require_POST(self._delete_clinic)),
        ]

    def _export_clinic(self, request: AdminRequest) -> HttpResponse:
        return _download("clinic", export.export_clinic)

    def _delete_clinic(self, request: AdminRequest) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied
        if request.POST.get("clinic_name", "").strip() != current_clinic().name:
            messages.error(request, _("That is not the clinic's name. Nothing was deleted."))
            return redirect(admin_url(Retention, "changelist"))
        delete_clinic()
        messages.success(request, _("The data was erased."))
        return redirect("admin:index")
