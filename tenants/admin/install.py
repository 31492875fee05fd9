from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from tenants.admin.base import SingleRowAdmin
from tenants.admin.fields import switch_field
from tenants.admin.pages import AdminRequest
from tenants.brand import save_brand, save_logo
from tenants.install import suspend_all_sending
from tenants.models import Install


class InstallForm(forms.ModelForm):
    new_logo = forms.FileField(
        label=_("New logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp", "class": "b-file"}),
        help_text=_("PNG, JPEG or WebP, up to 1 MB. A square one with its own background looks best."),
    )
    removes_logo = switch_field(_("Remove the present logo"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["removes_logo"].disabled = not self.instance.logo_digest


@admin.register(Install)
class InstallAdmin(SingleRowAdmin):
    needs_clinic = False
    form = InstallForm
    fieldsets = [
        (None, {"fields": ["sending_suspended"]}),
        (_("Your brand"), {"fields": ["name", "colour", "new_logo", "removes_logo"]}),
    ]

    def save(self, request: AdminRequest, install: Install, form: forms.ModelForm) -> None:
        install.pk = suspend_all_sending(install.sending_suspended).pk
        save_brand(install.name, install.colour)
        if form.cleaned_data["new_logo"] or form.cleaned_data["removes_logo"]:
            save_logo(form.cleaned_data["new_logo"])
