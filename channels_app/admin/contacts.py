from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from channels_app import access, consent
from channels_app.admin.people import PhoneSearchAdmin, marked_if_test
from channels_app.contacts import change_contact
from channels_app.models import Access, ConsentSource, Contact
from common.phones import display_phone
from tenants.admin.buttons import button
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest

TONES = {Access.AUTHORIZED: "good", Access.PENDING: "warn", Access.REJECTED: "bad"}


@admin.register(Contact)
class ContactAdmin(PhoneSearchAdmin):
    phone_field = "phone"
    list_display = ["person", "number", "standing", "reminders"]
    list_filter = ["access"]
    search_fields = ["name"]
    search_help_text = _("Name or phone")
    ordering = ["-pk"]
    readonly_fields = ["number", "standing", "reminders", "pairing_code", "pairing_expires_at"]
    change_form_template = "admin/channels/contact.html"

    def has_add_permission(self, request: AdminRequest) -> bool:
        return False  # a contact comes from a message, or from a patient's phone

    def get_fields(self, request: AdminRequest, obj: Contact | None = None) -> list[str]:
        pairing = ["pairing_code", "pairing_expires_at"] if obj and obj.access == Access.PENDING else []
        return ["name", "number", "language", "standing", *pairing, "reminders"]

    def page_context(self, request: AdminRequest, contact: Contact) -> dict[str, Any]:
        return {"chats": contact.chats.select_related("instance")}

    def save(self, request: AdminRequest, contact: Contact, form: forms.ModelForm) -> None:
        change_contact(contact, name=contact.name, language=contact.language)

    @button(_("Approve"), "check", shown_if=lambda contact: contact.access != Access.AUTHORIZED)
    def approve(self, request: AdminRequest, contact: Contact) -> None:
        access.approve(contact, by=request.user)

    @button(_("Reject"), "block", shown_if=lambda contact: contact.access != Access.REJECTED)
    def reject(self, request: AdminRequest, contact: Contact) -> None:
        access.reject(contact, by=request.user)

    @button(_("Stop reminders"), "notifications_off", shown_if=lambda contact: contact.opted_out_at is None)
    def opt_out(self, request: AdminRequest, contact: Contact) -> None:
        consent.opt_out(contact, ConsentSource.STAFF, by=request.user)

    @button(_("Allow reminders again"), "notifications", shown_if=lambda contact: contact.opted_out_at is not None)
    def opt_in(self, request: AdminRequest, contact: Contact) -> None:
        consent.opt_in(contact, ConsentSource.STAFF, by=request.user)

    @admin.display(description=_("name"), ordering="name")
    def person(self, contact: Contact) -> str:
        return marked_if_test(contact, contact)

    @admin.display(description=_("phone"))
    def number(self, contact: Contact) -> str:
        return display_phone(contact.phone) or "-"

    @admin.display(description=_("access"))
    def standing(self, contact: Contact) -> str:
        return tag(contact.get_access_display(), TONES.get(Access(contact.access), "plain"))

    @admin.display(description=_("reminders"))
    def reminders(self, contact: Contact) -> object:
        return tag(_("Opted out"), "bad") if contact.opted_out_at else _("Allowed")
