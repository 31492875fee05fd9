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

    # Each key's field, with the field of the address that it goes to.
    keys = {"api_key": "base_url"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for key in self.keys:
            self.initial.pop(key, None)
            if getattr(self.instance, key) and key in self.fields:
                self.fields[key].required = False
                self.fields[key].help_text = _("A key is stored. Leave this empty to keep it.")

    @property
    def linked(self) -> list[tuple[str, str]]:
        return list(self.keys.items())

    def wants_stored_key(self, key: str) -> bool:
        return True

    def clean(self) -> dict[str, Any]:
        super().clean()
        for key, address in self.keys.items():
            stored = getattr(self.instance, key)
            if stored and self.cleaned_data.get(key) == "" and self.wants_stored_key(key):
                if address in self.changed_data:
                    self.add_error(key, _("The address changed, so enter the key again."))
                else:
                    self.cleaned_data[key] = stored
        return self.cleaned_data


class KeyAdmin(ServiceAdmin):
    form: type[KeyForm] = KeyForm
    formfield_overrides = {**ServiceAdmin.formfield_overrides, EncryptedField: {"widget": secret_input()}}

    def has_view_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)  # a read-only form would print the key
