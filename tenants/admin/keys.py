from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest, render_page
from tenants.keys import issue_key, revoke_key
from tenants.models import ApiKey


@admin.register(ApiKey)
class ApiKeyAdmin(ServiceAdmin):
    list_display = ["name", "prefix", "created_at", "state"]
    ordering = ["-pk"]
    add_fieldsets = [(None, {"fields": ["name"]})]
    fields = ["name", "prefix", "created_at", "revoked_at"]
    readonly_fields = ["prefix", "created_at", "revoked_at"]

    def has_change_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return False

    def save(self, request: AdminRequest, key: ApiKey, form: forms.ModelForm) -> HttpResponse:
        secrets = {_("API key"): issue_key(key)}
        return render_page(request, "admin/shown_once.html", title=key.name, opts=self.opts, secrets=secrets)

    @button(
        _("Revoke"),
        "block",
        shown_if=lambda key: key.revoked_at is None,
        warning=_("Whatever uses this key stops working at once. This cannot be undone."),
        done=_("The key was revoked."),
    )
    def revoke(self, request: AdminRequest, key: ApiKey) -> None:
        revoke_key(key)

    @admin.display(description=_("status"))
    def state(self, key: ApiKey) -> str:
        return tag(_("Revoked"), "bad") if key.revoked_at else tag(_("Active"), "good")
