"""API keys. They belong to tenants, which cannot name the numbers that a key may be limited to."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget

from channels_app.instances.records import instances
from tenants.admin.keys import IssuedKeyAdmin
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
class ApiKeyAdmin(IssuedKeyAdmin):
    form = ApiKeyForm
    list_display = ["name", "prefix", "rights", "reach", "created_at", "state"]
    add_fieldsets = [(None, {"fields": ["name", "can_write", "only_instance", "requests_per_minute"]})]
    fields = ["name", "prefix", "rights", "reach", "requests_per_minute", "created_at", "revoked_at"]
    readonly_fields = ["prefix", "rights", "reach", "created_at", "revoked_at"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[ApiKey]:
        number = instances().filter(pk=OuterRef("only_instance"))
        return super().get_queryset(request).annotate(number_name=Subquery(number.values("name")))

    @admin.display(description=_("reaches"))
    def reach(self, key: Any) -> object:
        if key.only_instance is None:
            return _("The whole clinic")
        return key.number_name or _("A number that was removed")
