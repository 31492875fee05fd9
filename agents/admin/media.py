from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from agents.admin.assistant import forget_key_field
from agents.assistant import save_media_settings
from agents.media.decoding import Unreadable
from agents.media.transcribers import service_for
from agents.models import MediaSettings
from tenants.admin.base import SingleRowAdmin
from tenants.admin.pages import AdminRequest
from tenants.admin.secrets import KeyAdmin, KeyForm


class MediaSettingsForm(KeyForm):
    forget_key = forget_key_field()

    def wants_stored_key(self, key: str) -> bool:
        """One service's key is never sent to another."""
        return not self.cleaned_data["forget_key"] and "transcriber" not in self.changed_data


@admin.register(MediaSettings)
class MediaSettingsAdmin(SingleRowAdmin, KeyAdmin):
    form = MediaSettingsForm
    change_form_template = "admin/agents/media_settings.html"

    def get_fieldsets(self, request: AdminRequest, obj: MediaSettings | None = None) -> list[Any]:
        key = ["api_key", "forget_key"] if obj and obj.api_key else ["api_key"]
        return [
            (_("Voice notes"), {"fields": ["transcriber", "base_url", *key, "model"]}),
            (_("Images and documents"), {"fields": ["model_reads"]}),
        ]

    def page_context(self, request: AdminRequest, chosen: MediaSettings) -> dict[str, Any]:
        try:
            service_for(MediaSettings.current())
        except Unreadable as error:
            return {"why_not_transcribed": error.cause}
        return {}

    def save(self, request: AdminRequest, chosen: MediaSettings, form: forms.ModelForm) -> None:
        save_media_settings(chosen)
