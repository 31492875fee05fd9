"""Contacts: who waits for approval, who is authorized, and what each has consented to."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.urls import URLPattern
from django.utils import formats, timezone
from django.utils.functional import Promise
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from channels_app.admin.people import PhoneSearchAdmin, contacts_named, marked_if_test, with_patients
from channels_app.contacts import access, consent
from channels_app.contacts.records import change_contact
from channels_app.conversations import exclusion
from channels_app.models import Access, ConsentSource, Contact
from common.errors import Refusal
from common.languages import language_choices
from common.phones import display_phone
from common.text import storable
from tenants.admin.buttons import button, drawn_by_its_page, switch, wants_on
from tenants.admin.lists import Tabs, lines, link, tag
from tenants.admin.pages import AdminRequest, admin_url
from tenants.scope import current_clinic

TONES = {Access.AUTHORIZED: "good", Access.PENDING: "warn", Access.REJECTED: "bad"}
CONSENT_CHANGES_SHOWN = 50
COLUMNS_OF_TAB = {
    "waiting": ["code", "decision"],
    "authorized": ["reminders", "assistant", "decision"],
    "rejected": ["decision"],
}


class ByAccess(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {
            "all": (_("All"), Q()),
            "waiting": (_("Waiting for approval"), Q(access=Access.PENDING)),
            "authorized": (_("Authorized users"), Q(access=Access.AUTHORIZED)),
            "rejected": (_("Not authorized"), Q(access=Access.REJECTED)),
        }


@admin.register(Contact)
class ContactAdmin(PhoneSearchAdmin):
    phone_field = "phone"
    controls = ["assistant", "decision"]
    list_filter = [ByAccess]
    list_before_template = "admin/channels/contacts_heading.html"
    search_fields = ["folded_name"]
    search_help_text = _("Name or phone")
    ordering = ["-pk"]
    readonly_fields = ["number", "its_patients", "standing", "reminders", "code", "assistant"]
    change_form_template = "admin/channels/contact.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[Contact]:
        silenced = exclusion.lasting_silences().filter(chat__contact=OuterRef("pk"))
        contacts = super().get_queryset(request).prefetch_related(with_patients(request.user))
        return contacts.annotate(is_excluded=Exists(silenced))

    def get_search_results(self, request: AdminRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if any(map(str.isalpha, search_term)):
            return queryset.filter(pk__in=contacts_named(request.user, storable(search_term))), False
        return super().get_search_results(request, queryset, search_term)

    def get_list_display(self, request: AdminRequest) -> list[str]:
        columns = COLUMNS_OF_TAB.get(request.GET.get("show", ""), ["standing", "reminders"])
        return self.usable(request, ["person", "number", "its_patients", *columns])

    def has_add_permission(self, request: AdminRequest) -> bool:
        return False  # a contact comes from a message, or from a patient's phone

    def get_fields(self, request: AdminRequest, obj: Contact | None = None) -> list[str]:
        extra: dict[str, list[str]] = {Access.PENDING: ["code"], Access.AUTHORIZED: ["assistant"]}
        shown = self.usable(request, extra.get(obj.access if obj else "", []))
        return ["name", "number", "its_patients", "language", "preferred_channel", "standing", *shown, "reminders"]

    def get_form(self, request: AdminRequest, obj: Any = None, **kwargs: Any) -> type[forms.ModelForm]:
        form = super().get_form(request, obj, **kwargs)
        if isinstance(field := form.base_fields.get("language"), forms.ChoiceField):
            shown = [*current_clinic().offered_languages, obj and obj.language]
            field.choices = [("", "—"), *(choice for choice in language_choices() if choice[0] in shown)]
            field.help_text = _("It follows what they write. Until then, empty means the clinic's language.")
        return form

    def page_context(self, request: AdminRequest, contact: Contact) -> dict[str, Any]:
        changes = contact.consent_changes.select_related("by", "message").order_by("-pk")
        return {"chats": contact.chats.select_related("instance"), "consent_changes": changes[:CONSENT_CHANGES_SHOWN]}

    def save(self, request: AdminRequest, contact: Contact, form: forms.ModelForm) -> None:
        language = contact.language if "language" in form.changed_data else None
        change_contact(contact, name=contact.name, language=language, preferred_channel=contact.preferred_channel)

    def extra_pages(self) -> list[URLPattern]:
        return [self.page_path("approve-code/", "approve_code", require_POST(self._approve_code))]

    def _approve_code(self, request: AdminRequest) -> HttpResponse:
        if not self.may(request, "change"):
            raise PermissionDenied
        try:
            contact = access.approve_code(request.POST.get("code", ""), by=request.user)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, _("%(name)s can now talk to the assistant.") % {"name": contact})
        return self.go_back(request)

    @button(_("Approve"), "check", shown_if=lambda contact: contact.access != Access.AUTHORIZED)
    def approve(self, request: AdminRequest, contact: Contact) -> None:
        access.approve(contact, by=request.user)
        messages.success(request, _("%(name)s can now talk to the assistant.") % {"name": contact})

    @button(_("Reject"), "block", shown_if=lambda contact: contact.access in (Access.NEW, Access.PENDING))
    def reject(self, request: AdminRequest, contact: Contact) -> None:
        access.reject(contact, by=request.user)
        messages.success(request, _("The assistant will not answer %(name)s.") % {"name": contact})

    @button(_("Revoke"), "block", shown_if=lambda contact: contact.access == Access.AUTHORIZED)
    def revoke(self, request: AdminRequest, contact: Contact) -> None:
        self.reject(request, contact)

    @button(_("Assistant"), "support_agent", shown_if=drawn_by_its_page)
    def set_assistant(self, request: AdminRequest, contact: Contact) -> None:
        if wants_on(request):
            exclusion.include_contact(contact)
        else:
            exclusion.exclude_contact(contact)

    @button(_("Stop reminders"), "notifications_off", shown_if=lambda contact: contact.opted_out_at is None)
    def opt_out(self, request: AdminRequest, contact: Contact) -> None:
        consent.opt_out(contact, ConsentSource.STAFF, by=request.user)

    @button(
        _("Record consent to reminders"), "notifications", shown_if=lambda contact: not consent.is_on_record(contact)
    )
    def opt_in(self, request: AdminRequest, contact: Contact) -> None:
        consent.opt_in(contact, ConsentSource.STAFF, by=request.user)

    @admin.display(description=_("name"), ordering="name")
    def person(self, contact: Contact) -> str:
        return marked_if_test(contact.shown_name, contact)

    @admin.display(description=_("patients"))
    def its_patients(self, contact: Any) -> str:
        links = ([link(admin_url(patient, "change", patient.pk), patient.name)] for patient in contact.patients_seen)
        return format_html("<span>{}</span>", format_html_join(", ", "{}", links) or "-")

    @admin.display(description=_("phone"))
    def number(self, contact: Contact) -> str:
        return display_phone(contact.phone) or "-"

    @admin.display(description=_("access"))
    def standing(self, contact: Contact) -> str:
        return tag(contact.get_access_display(), TONES.get(Access(contact.access), "plain"))

    @admin.display(description=_("pairing code"))
    def code(self, contact: Contact) -> str:
        if not (contact.pairing_expires_at and contact.pairing_code_is_valid):
            return lines(contact.pairing_code, _("Expired. You can still approve them here."))
        until = formats.time_format(timezone.localtime(contact.pairing_expires_at))
        return lines(contact.pairing_code, _("Valid until %(time)s") % {"time": until})

    @admin.display(description=_("Assistant"))
    def assistant(self, contact: Any) -> str:
        url, is_on = admin_url(contact, "set_assistant", contact.pk), not contact.is_excluded
        control = switch(url, is_on=is_on, label=_("The assistant may answer %(name)s") % {"name": contact})
        return format_html('<span class="b-row">{} {}</span>', control, _("Included") if is_on else _("Excluded"))

    @admin.display(description="")
    def decision(self, contact: Contact) -> str:
        return self.row_buttons(contact, "approve", "reject", "revoke")

    @admin.display(description=_("reminders"))
    def reminders(self, contact: Contact) -> object:
        return tag(_("Opted out"), "bad") if contact.opted_out_at else _("Allowed")
