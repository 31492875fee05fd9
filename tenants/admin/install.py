from django import forms
from django.contrib import admin

from tenants.admin.base import SingleRowAdmin
from tenants.admin.pages import AdminRequest
from tenants.install import suspend_all_sending
from tenants.models import Install


@admin.register(Install)
class InstallAdmin(SingleRowAdmin):
    needs_clinic = False
    fields = ["sending_suspended"]

    def save(self, request: AdminRequest, install: Install, form: forms.ModelForm) -> None:
        install.pk = suspend_all_sending(install.sending_suspended).pk
