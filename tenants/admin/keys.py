"""What the pages of a clinic's keys and the operator's share, and the operator's."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from tenants.accounts.keys import issue_key, revoke_key
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest
from tenants.models import OperatorKey
from tenants.models.access import Key


class IssuedKeyAdmin(ServiceAdmin):
    ordering = ["-pk"]

    def has_change_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return False

    def save(self, request: AdminRequest, key: Key, form: forms.ModelForm) -> HttpResponse:
        return self.show_once(request, key.name, {self.opts.verbose_name: issue_key(key)})

    @button(
        _("Revoke"),
        "block",
        shown_if=lambda key: key.revoked_at is None,
        warning=_("Whatever uses this key stops working at once. This cannot be undone."),
        done=_("The key was revoked."),
    )
    def revoke(self, request: AdminRequest, key: Key) -> None:
        revoke_key(key)

    @admin.display(description=_("access"))
    def rights(self, key: Key) -> object:
        return _("Reads and makes changes") if key.can_write else _("Only reads")

    @admin.display(description=_("status"))
    def state(self, key: Key) -> str:
        return tag(_("Revoked"), "bad") if key.revoked_at else tag(_("Active"), "good")


@admin.register(OperatorKey)
class OperatorKeyAdmin(IssuedKeyAdmin):
    needs_clinic = False
    list_display = ["name", "prefix", "rights", "created_at", "state"]
    add_fieldsets = [
        (
            None,
            {
                "description": _("It creates, limits and suspends clinics and reads their usage. It reads no patient."),
                "fields": ["name", "can_write", "requests_per_minute"],
            },
        )
    ]
    fields = ["name", "prefix", "rights", "requests_per_minute", "created_at", "revoked_at"]
    readonly_fields = ["prefix", "rights", "created_at", "revoked_at"]
