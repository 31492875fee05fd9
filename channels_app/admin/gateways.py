from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from channels_app.instances.records import remove_gateway, save_gateway
from channels_app.models import Gateway
from tenants.admin.buttons import button
from tenants.admin.pages import AdminRequest
from tenants.admin.secrets import KeyAdmin


@admin.register(Gateway)
class GatewayAdmin(KeyAdmin):
    needs_clinic = False
    list_display = ["name", "provider", "base_url"]
    ordering = ["name"]
    fields = ["name", "provider", "base_url", "api_key"]

    def save(self, request: AdminRequest, gateway: Gateway, form: forms.ModelForm) -> None:
        save_gateway(gateway)

    @button(_("Remove"), "delete", verb="delete", warning=_("Clinics will no longer be able to choose this gateway."))
    def remove(self, request: AdminRequest, gateway: Gateway) -> None:
        remove_gateway(gateway)
