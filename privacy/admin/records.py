"""Exporting or erasing a person."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.admin.people import PhoneSearchAdmin
from common.phones import display_phone
from privacy import export
from privacy.admin.downloads import download
from privacy.admin.places import REASONS, has_a_page, place_of
from privacy.admin.trail import described
from privacy.erasure.identity import Identity
from privacy.erasure.passages import Passage, Reason, find_passages
from privacy.erasure.people import check_erasable, erase
from privacy.models import AuditEntry, ContactRecord, PatientRecord
from scheduling.admin.patient_search import PatientSearchAdmin
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import button
from tenants.admin.pages import AdminRequest, admin_url, render_page

ENTRIES_SHOWN = 100
PASSAGES_SHOWN = 300


def _as_decided(passage: Passage, form: QueryDict) -> Reason | None:
    """One that the page did not show, such as one written since, is dealt with as we would have proposed."""
    if passage.key not in form.getlist("shown"):
        return passage.stays_for
    return None if passage.key in form.getlist("goes") else passage.stays_for or Reason.CHOSEN


class RecordAdmin(ListOnlyAdmin):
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

    def erase_once_confirmed(
        self, request: AdminRequest, row: Any, identity: Identity, warning: StrOrPromise, *, anonymises: bool = False
    ) -> HttpResponse:
        """The first press shows the passages that would go."""
        check_erasable(identity)
        passages = find_passages(identity)
        if "confirmed" in request.POST:
            entry = erase(identity, {each: _as_decided(each, request.POST) for each in passages}, anonymises=anonymises)
            return redirect(admin_url(entry, "change", entry.pk))
        shown = [passage for passage in passages if has_a_page(passage.model)][:PASSAGES_SHOWN]
        return render_page(
            request,
            "admin/privacy/erase.html",
            title=_("Anonymise") if anonymises else _("Erase"),
            opts=self.opts,
            original=row,
            warning=warning,
            passages=[(each, place_of(each.model, each.field), REASONS.get(each.stays_for)) for each in shown],
            others=len(passages) - len(shown),
            back=self.landing_url(row.pk),
        )


@admin.register(PatientRecord)
class PatientRecordAdmin(RecordAdmin, PatientSearchAdmin):
    patient_field = "pk"

    def get_queryset(self, request: AdminRequest) -> QuerySet[PatientRecord]:
        return super().get_queryset(request).select_related("contact")

    def get_fields(self, request: AdminRequest, obj: Any = None) -> list[str]:
        return ["name", "number", *(["earlier"] if obj and self.earlier(obj) else [])]

    @admin.display(description=_("earlier phones, which are erased too unless they are now another patient's"))
    def earlier(self, patient: PatientRecord) -> str:
        phones = patient.earlier_phones.exclude(contact=patient.contact_id or 0).select_related("contact")
        return ", ".join(dict.fromkeys(map(str, phones.order_by("pk"))))

    def page_context(self, request: AdminRequest, patient: PatientRecord) -> dict[str, Any]:
        return {
            **super().page_context(request, patient),
            "left_out": export.why_messages_are_left_out() if export.shares_a_phone(patient) else "",
            "whole_trail": f"{admin_url(AuditEntry, 'changelist')}?about={patient.pk}",
        }

    def trail_of(self, patient: PatientRecord) -> Q:
        return Q(patient=patient.pk) | Q(contact=patient.contact_id or 0)

    @admin.display(description=_("phone"))
    def number(self, patient: PatientRecord) -> str:
        return patient.shown_phone

    @button(_("Export"), "download")
    def export(self, request: AdminRequest, patient: PatientRecord) -> HttpResponse:
        return download("patient", partial(export.export_patient, patient))

    @button(_("Anonymise"), "visibility_off", verb="delete")
    def anonymise(self, request: AdminRequest, patient: PatientRecord) -> HttpResponse:
        warning = _(
            "The visits stay, with no name. Every conversation and call of this phone is deleted, even if other "
            "patients share it. This cannot be undone."
        )
        return self.erase_once_confirmed(request, patient, Identity.of(patient), warning, anonymises=True)

    @button(_("Erase"), "delete_forever", verb="delete")
    def erase(self, request: AdminRequest, patient: PatientRecord) -> HttpResponse:
        warning = _(
            "The patient and their visits are deleted, with every conversation and call of this phone, even if other "
            "patients share it. Check first which records the law makes you keep. This cannot be undone."
        )
        return self.erase_once_confirmed(request, patient, Identity.of(patient), warning)


@admin.register(ContactRecord)
class ContactRecordAdmin(RecordAdmin, PhoneSearchAdmin):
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
        return download("contact", partial(export.export_contact, contact))

    @button(_("Erase"), "delete_forever", verb="delete")
    def erase(self, request: AdminRequest, contact: ContactRecord) -> HttpResponse:
        warning = _("This phone is deleted, with every conversation and call. This cannot be undone.")
        return self.erase_once_confirmed(request, contact, Identity(own_phones=[contact]), warning)
