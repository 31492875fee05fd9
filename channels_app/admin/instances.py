"""The clinic's numbers: their settings, and the page that connects one."""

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
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from channels_app.admin.instance_form import GROUPS, WARM_UP, form_for, place_of
from channels_app.instances import configuration, hooks, records
from channels_app.instances.connection import connect, refresh_connection, retire
from channels_app.models import AgentHook, Channel, ConnectionState, Gateway, Instance
from channels_app.models.instance import provider_choices
from channels_app.providers.base import Provider
from channels_app.providers.registry import provider_class, provider_for
from common.errors import Refusal
from tenants.admin.buttons import button, drawn_by_its_page, switch, wants_on
from tenants.admin.lists import link, tag
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.admin.secrets import KeyAdmin

TONES = {
    ConnectionState.RETIRED: "plain",
    ConnectionState.OPEN: "good",
    ConnectionState.UNKNOWN: "warn",
    ConnectionState.CONNECTING: "warn",
}
# The service's refusals name a group of fields, as the API does. This gives the form field that shows each.
FIELD_OF_GROUP: dict[str | None, str] = {"send_window": "window_end", "ramp": "ramp_end_per_day"}


def connect_label(instance: Instance) -> StrOrPromise:
    return _("Connect WhatsApp") if instance.channel == Channel.WHATSAPP else _("Connect the number")


def state_tag(instance: Instance) -> str:
    state = tag(instance.get_state_display(), TONES.get(ConnectionState(instance.state), "bad"))
    return format_html("<span>{} {}</span>", state, tag(_("Suspended"), "bad") if instance.suspended else "")


@admin.register(Instance)
class InstanceAdmin(KeyAdmin):
    list_display = ["name", "provider", "connection", "answers", "mode"]
    change_form_template = "admin/channels/number.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[Instance]:
        return records.instances().select_related("hook")

    def _provider(self, request: AdminRequest, instance: Instance | None) -> type[Provider]:
        """The number's provider. For a new number: the one picked, else that of a shared gateway, else the first."""
        keys = list(dict(provider_choices()))
        key = instance.provider if instance else request.GET.get("provider")
        if key not in keys:
            key = Gateway.objects.values_list("provider", flat=True).order_by("pk").first()
        return provider_class(key or keys[0])

    def get_fieldsets(self, request: AdminRequest, obj: Instance | None = None) -> list[Any]:
        provider = self._provider(request, obj)
        can_share = Gateway.objects.filter(provider=provider.key).exists()
        place = [name for name in place_of(provider) if can_share or name != "gateway"]
        if obj is None or not obj.traits.sends_messages:
            return [(provider.label, {"fields": place})]
        operator = [(_("Operator"), {"fields": ["suspended"]})] if request.user.is_superuser else []
        warm_up = [WARM_UP] if provider.is_gateway else []
        return [*GROUPS, *warm_up, (provider.label, {"classes": ["collapse"], "fields": place}), *operator]

    def get_form(self, request: AdminRequest, obj: Instance | None = None, **kwargs: Any) -> type[forms.ModelForm]:
        return super().get_form(
            request,
            obj,
            form=form_for(self._provider(request, obj), is_bare=not obj or not obj.traits.sends_messages),
            **kwargs,
        )

    def render_change_form(self, request: AdminRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        context.update(provider=self._provider(request, kwargs["obj"]), providers=provider_choices())
        return super().render_change_form(request, context, **kwargs)

    def save(self, request: AdminRequest, instance: Instance, form: Any) -> HttpResponse | None:
        if instance.pk is None:
            hooks.turn_on_receptionist(records.save_instance(instance, form.provider_settings()))
            return redirect(self.landing_url(instance.pk))
        if not instance.traits.sends_messages:
            return redirect(self.landing_url(records.save_instance(instance, form.provider_settings()).pk))
        if changes := form.setting_changes():
            try:
                configuration.change_settings(instance, **changes)
            except Refusal as refusal:
                refusal.field = FIELD_OF_GROUP.get(refusal.field, refusal.field)
                raise
        secret = None
        if changes := form.hook_changes():
            secret = hooks.change_hook(instance, changes, shows_secret=bool(form.cleaned_data["url"]))
        has_moved = not set(place_of(form.provider)).isdisjoint(form.changed_data)
        if has_moved:
            records.save_instance(instance, form.provider_settings())
        then = self.landing_url(instance.pk) if has_moved else ""
        if secret:
            return self.show_once(request, instance.name, {_("Signing secret"): secret}, then)
        return redirect(then) if then else None

    @button(_("Business mode"), "storefront", shown_if=drawn_by_its_page)
    def set_business_mode(self, request: AdminRequest, instance: Instance) -> None:
        configuration.change_settings(instance, business_mode=wants_on(request))
        messages.success(request, str(configuration.MODE_NOTICES[instance.business_mode]))

    @button(
        _("Make a new secret"),
        "key",
        shown_if=lambda instance: bool(AgentHook.of(instance).url),
        warning=_(
            "The current secret stops working at once. The outside agent refuses calls until it has the new one."
        ),
    )
    def new_secret(self, request: AdminRequest, instance: Instance) -> HttpResponse:
        secret = hooks.change_hook(instance, {"secret": ""}) or ""
        return self.show_once(request, instance.name, {_("Signing secret"): secret})

    @button(
        _("Remove"),
        "delete",
        verb="delete",
        shown_if=lambda instance: not instance.chats.exists(),
        warning=_("Messages to this number will no longer reach the clinic here."),
    )
    def remove(self, request: AdminRequest, instance: Instance) -> None:
        records.remove_unused_instance(instance)

    @button(
        _("Retire this number"),
        "archive",
        shown_if=lambda instance: (
            instance.traits.sends_messages and not instance.is_retired and instance.chats.exists()
        ),
        warning=_(
            "Its conversations are kept, and nothing more is sent from it. Its patients' notices go by the clinic's "
            "other numbers, or to the call list. Connecting it again brings it back."
        ),
        done=_("The number was retired."),
    )
    def retire(self, request: AdminRequest, instance: Instance) -> None:
        retire(instance)

    @admin.display(description=_("connection"))
    def connection(self, instance: Instance) -> str:
        return link(self.landing_url(instance.pk), state_tag(instance))

    @admin.display(description=_("who answers"))
    def answers(self, instance: Instance) -> str:
        hook = AgentHook.of(instance)
        return hook.get_target_display() if hook.enabled else tag(_("Nobody answers automatically"), "warn")

    @admin.display(description=_("Business mode"))
    def mode(self, instance: Instance) -> str:
        url = admin_url(instance, "set_business_mode", instance.pk)
        return switch(url, is_on=instance.business_mode, label=_("Business mode"))

    # Connecting

    def landing_url(self, pk: int) -> str:
        return admin_url(Instance, "connection", pk)

    def page_context(self, request: AdminRequest, instance: Instance) -> dict[str, Any]:
        is_pairing = instance.state == ConnectionState.CONNECTING and instance.qr_code
        qr_code = segno.make_qr(instance.qr_code).svg_data_uri(scale=5, light="white") if is_pairing else ""
        return {
            "number": instance,
            "state": state_tag(instance),
            "qr_code": qr_code,
            "provider": provider_for(instance),
        }

    def extra_pages(self) -> list[URLPattern]:
        return [
            self.row_path("connection", self._connection_page),
            self.row_path("live", require_POST(self._live_state)),
        ]

    def _connection_page(self, request: AdminRequest, instance: Instance) -> HttpResponse:
        """A POST connects. The gateway is called with no transaction open."""
        context: dict[str, Any] = {"title": connect_label(instance), "opts": self.opts, "original": instance}
        if request.method == "POST":
            try:
                connect(instance)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            return redirect(request.path)
        if urlsplit(settings.PUBLIC_BASE_URL).hostname in ("127.0.0.1", "localhost", "::1"):
            context["local_address"] = settings.PUBLIC_BASE_URL
        return render_page(request, "admin/channels/connection.html", **context, **self.page_context(request, instance))

    def _live_state(self, request: AdminRequest, instance: Instance) -> HttpResponse:
        problem = ""
        if instance.state == ConnectionState.CONNECTING:  # ask, in case the gateway's webhook cannot reach us
            try:
                refresh_connection(instance)
            except Refusal as refusal:
                problem = str(refusal)
        context = {**self.page_context(request, instance), "problem": problem}
        return TemplateResponse(request, "admin/channels/connection_state.html", context)
