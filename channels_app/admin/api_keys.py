"""API keys. They belong to tenants, which cannot name the numbers that a key may be limited to."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget

from channels_app.instances.records import instances
from tenants.accounts.keys import issue_key, revoke_key
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest
from tenants.models import ApiKey


def _reaches() -> list[tuple[Any, Any]]:
    return [("", _("The whole clinic")), *instances().values_list("pk", "name")]


class ApiKeyForm(forms.ModelForm):
    only_instance = forms.TypedChoiceField(
        label=_("Reaches"),
        choices=_reaches,
        coerce=int,
        empty_value=None,
        required=False,
        widget=UnfoldAdminSelectWidget,
        help_text=_("A key for one number reaches its conversations and settings, and no patients or appointments."),
    )


@admin.register(ApiKey)
class ApiKeyAdmin(ServiceAdmin):
    form = ApiKeyForm
    list_display = ["name", "prefix", "rights", "reach", "created_at", "state"]
    ordering = ["-pk"]
    add_fieldsets = [(None, {"fields": ["name", "can_write", "only_instance", "requests_per_minute"]})]
    fields = ["name", "prefix", "rights", "reach", "requests_per_minute", "created_at", "revoked_at"]
    readonly_fields = ["prefix", "rights", "reach", "created_at", "revoked_at"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[ApiKey]:
        number = instances().filter(pk=OuterRef("only_instance"))
        return super().get_queryset(request).annotate(number_name=Subquery(number.values("name")))

    def has_change_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return False

    def save(self, request: AdminRequest, key: ApiKey, form: forms.ModelForm) -> HttpResponse:
        return self.show_once(request, key.name, {_("API key"): issue_key(key)})

    @button(
        _("Revoke"),
        "block",
        shown_if=lambda key: key.revoked_at is None,
        warning=_("Whatever uses this key stops working at once. This cannot be undone."),
        done=_("The key was revoked."),
    )
    def revoke(self, request: AdminRequest, key: ApiKey) -> None:
        revoke_key(key)

    @admin.display(description=_("access"))
    def rights(self, key: ApiKey) -> object:
        return _("Reads and makes changes") if key.can_write else _("Only reads")

    @admin.display(description=_("reaches"))
    def reach(self, key: Any) -> object:
        if key.only_instance is None:
            return _("The whole clinic")
        return key.number_name or _("A number that was removed")

    @admin.display(description=_("status"))
    def state(self, key: ApiKey) -> str:
        return tag(_("Revoked"), "bad") if key.revoked_at else tag(_("Active"), "good")
