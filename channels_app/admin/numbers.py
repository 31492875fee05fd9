"""WhatsApp numbers: their settings, and the page that connects one."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import segno
from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldBooleanSwitchWidget

from channels_app import configuration, instances
from channels_app.models import AgentHook, ConnectionState, Gateway, Instance
from common.errors import Refusal
from tenants.admin.buttons import button
from tenants.admin.lists import link, tag
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.admin.secrets import KeyAdmin, KeyForm

PLACE = ["name", "gateway", "base_url", "api_key"]
SETTINGS = ["business_mode", "welcome_message", "debounce_ms"]
MINUTE = timedelta(minutes=1)
TONES = {ConnectionState.OPEN: "good", ConnectionState.CLOSED: "bad", ConnectionState.LOGGED_OUT: "bad"}


def state_tag(number: Instance) -> str:
    return tag(number.get_state_display(), TONES.get(ConnectionState(number.state), "warn"))


class NewNumberForm(KeyForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.gateway_id:
            self.initial["base_url"] = ""  # a copy of the operator's address
        if isinstance(gateway := self.fields.get("gateway"), forms.ModelChoiceField):
            gateway.empty_label = _("None: I have my own")

    def wants_stored_key(self) -> bool:
        return not self.cleaned_data.get("gateway")

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("gateway"):
            self.cleaned_data["base_url"] = ""
        return super().clean()


class NumberForm(NewNumberForm):
    enabled = forms.BooleanField(label=_("Answer automatically"), required=False, widget=UnfoldBooleanSwitchWidget)
    human_pause = forms.IntegerField(
        label=_("Silence after staff answer (minutes)"),
        min_value=0,
        max_value=7 * 24 * 60,
        widget=UnfoldAdminIntegerFieldWidget,
        help_text=_("With 0, the assistant keeps answering after a person does."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        hook = AgentHook.of(self.instance)
        self.initial.update(enabled=hook.enabled, human_pause=hook.human_pause // MINUTE)


@admin.register(Instance)
class NumberAdmin(KeyAdmin):
    list_display = ["name", "connection", "answers", "business_mode"]
    change_form_template = "admin/channels/number.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[Instance]:
        return instances.numbers().select_related("hook")

    def get_fieldsets(self, request: AdminRequest, obj: Instance | None = None) -> list[Any]:
        can_share = Gateway.objects.exists()
        place = (_("Gateway"), {"fields": [name for name in PLACE if can_share or name != "gateway"]})
        return [(_("Answering"), {"fields": ["enabled", "human_pause", *SETTINGS]}), place] if obj else [place]

    def get_form(self, request: AdminRequest, obj: Instance | None = None, **kwargs: Any) -> type[forms.ModelForm]:
        return super().get_form(request, obj, form=NumberForm if obj else NewNumberForm, **kwargs)

    def save(self, request: AdminRequest, number: Instance, form: forms.ModelForm) -> HttpResponse | None:
        changed = set(form.changed_data)
        if number.pk is None:
            configuration.turn_on_receptionist(instances.save_instance(number))
            return redirect(self.landing_url(number.pk))
        configuration.change_settings(number, **{name: form.cleaned_data[name] for name in SETTINGS})
        hook = AgentHook.of(number)
        if "enabled" in changed:
            hook.enabled, hook.target = form.cleaned_data["enabled"], AgentHook.Target.BUILTIN
        if "human_pause" in changed:
            hook.human_pause = form.cleaned_data["human_pause"] * MINUTE
        configuration.save_hook(hook)
        if changed & set(PLACE):
            instances.save_instance(number)
            return redirect(self.landing_url(number.pk))
        return None

    @button(
        _("Remove"),
        "delete",
        verb="delete",
        shown_if=lambda number: not number.chats.exists(),
        warning=_("Messages to this number will no longer reach the clinic here."),
    )
    def remove(self, request: AdminRequest, number: Instance) -> None:
        instances.remove_unused_number(number)

    @admin.display(description=_("connection"))
    def connection(self, number: Instance) -> str:
        return link(self.landing_url(number.pk), state_tag(number))

    @admin.display(description=_("Answer automatically"), boolean=True)
    def answers(self, number: Instance) -> bool:
        return AgentHook.of(number).enabled

    # Connecting

    def landing_url(self, pk: int) -> str:
        return admin_url(Instance, "connection", pk)

    def page_context(self, request: AdminRequest, number: Instance) -> dict[str, Any]:
        is_pairing = number.state == ConnectionState.CONNECTING and number.qr_code
        qr_code = segno.make_qr(number.qr_code).svg_data_uri(scale=5, light="white") if is_pairing else ""
        return {"number": number, "state": state_tag(number), "qr_code": qr_code}

    def row_pages(self) -> list[URLPattern]:
        return [
            self.row_path("connection", self._connection_page),
            self.row_path("live", require_POST(self._live_state)),
        ]

    def _connection_page(self, request: AdminRequest, number: Instance) -> HttpResponse:
        """A POST connects. The gateway is called with no transaction open."""
        context: dict[str, Any] = {"title": _("Connect WhatsApp"), "opts": self.opts, "original": number}
        if request.method == "POST":
            try:
                instances.connect(number)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            return redirect(request.path)
        if urlsplit(settings.PUBLIC_BASE_URL).hostname in ("127.0.0.1", "localhost", "::1"):
            context["local_address"] = settings.PUBLIC_BASE_URL
        return render_page(request, "admin/channels/connection.html", **context, **self.page_context(request, number))

    def _live_state(self, request: AdminRequest, number: Instance) -> HttpResponse:
        problem = ""
        if number.state == ConnectionState.CONNECTING:  # ask, in case the gateway's webhook cannot reach us
            try:
                instances.refresh_connection(number)
            except Refusal as refusal:
                problem = str(refusal)
        context = {**self.page_context(request, number), "problem": problem}
        return TemplateResponse(request, "admin/channels/connection_state.html", context)
