"""Pages that hold an address (`base_url`) and the key that is sent to it (`api_key`)."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from common.fields import EncryptedField
from tenants.admin.base import ServiceAdmin
from tenants.admin.fields import secret_input
from tenants.admin.pages import AdminRequest


class KeyForm(forms.ModelForm):
    """The key is write-only. An empty field keeps it, unless that would send it to a new address."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.pop("api_key", None)
        if self.instance.api_key and "api_key" in self.fields:
            self.fields["api_key"].required = False
            self.fields["api_key"].help_text = _("A key is stored. Leave this empty to keep it.")

    def wants_stored_key(self) -> bool:
        return True

    def clean(self) -> dict[str, Any]:
        super().clean()
        if self.instance.api_key and self.cleaned_data.get("api_key") == "" and self.wants_stored_key():
            if "base_url" in self.changed_data:
                self.add_error("api_key", _("The address changed, so enter the key again."))
            else:
                self.cleaned_data["api_key"] = self.instance.api_key
        return self.cleaned_data


class KeyAdmin(ServiceAdmin):
    form: type[KeyForm] = KeyForm
    formfield_overrides = {**ServiceAdmin.formfield_overrides, EncryptedField: {"widget": secret_input()}}

    def has_view_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)  # a read-only form would print the key
