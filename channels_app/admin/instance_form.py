"""The form of a number's page. It holds the fields of the number, and those of whoever answers it."""

from datetime import timedelta
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from channels_app.contacts.addresses import as_jid
from channels_app.models import AgentHook, Gateway
from channels_app.models.hook import HUMAN_PAUSES, REPLY_WINDOWS, TIMEOUTS
from channels_app.providers.base import Provider, Setting
from common.phones import InvalidNumber, display_phone, parse_phone
from tenants.admin.fields import LengthOfTimeField, secret_input
from tenants.admin.secrets import KeyForm
from tenants.scope import current_clinic

SECOND, MINUTE = timedelta(seconds=1), timedelta(minutes=1)
PLACE = ["name", "gateway", "base_url", "api_key"]
OUTSIDE_AGENT = ["url", "timeout", "context_messages"]
PACE = ["min_interval_ms", "jitter_ms", "max_per_minute", "unsafe_pacing", "typing_simulation"]
GROUPS: list[tuple[Any, dict[str, Any]]] = [
    (_("Who answers"), {"fields": ["enabled", "target"]}),
    (
        _("Outside agent"),
        {
            "classes": ["b-outside-agent"],
            "description": _("Each call is signed with a secret, which is shown once when you first save the address."),
            "fields": OUTSIDE_AGENT,
        },
    ),
    (_("Who is answered"), {"fields": ["business_mode", "welcome_message", "groups_enabled", "ignore"]}),
    (_("When a person steps in"), {"fields": ["human_pause", "pause_on_api_send"]}),
    (_("Missed calls"), {"fields": ["answers_missed_calls", "missed_call_text"]}),
    (_("Endless conversations"), {"classes": ["collapse"], "fields": ["max_replies_per_window", "reply_window"]}),
    (
        _("Waiting for more messages"),
        {
            "classes": ["collapse"],
            "description": _(
                "People often write in pieces. The assistant waits for a pause, and answers them together."
            ),
            "fields": ["debounce_ms", "adapts_debounce"],
        },
    ),
    (_("Pace of sending"), {"classes": ["collapse"], "fields": PACE}),
    (
        _("Sending window"),
        {
            "classes": ["collapse"],
            "description": _(
                "Holds what other systems send to someone who has not written in the last 24 hours. "
                "Answers go at any hour, and reminders follow the clinic's quiet hours. Empty both to turn it off."
            ),
            "fields": ["window_start", "window_end", "timezone"],
        },
    ),
]
WARM_UP = (
    _("Warm-up"),
    {"classes": ["collapse"], "fields": ["ramp_enabled", "ramp_start_per_day", "ramp_end_per_day", "ramp_days"]},
)


class PhoneListField(forms.CharField):
    """One phone a line. The API may also have stored groups and hidden numbers, by their WhatsApp address."""

    widget = widgets.UnfoldAdminTextareaWidget({"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        names = (jid.removesuffix("@s.whatsapp.net") for jid in value)
        return "\n".join(name if "@" in name else display_phone(f"+{name}") for name in names)

    def clean(self, value: Any) -> list[str]:
        return [self._address(line.strip()) for line in super().clean(value).splitlines() if line.strip()]

    def _address(self, line: str) -> str:
        try:
            is_complete = line.startswith("+") or "@" in line
            return as_jid(line if is_complete else parse_phone(line, current_clinic().country), field="ignore")
        except InvalidNumber as error:
            message = _("“%(line)s” is not a complete phone number. Include the area code.")
            raise forms.ValidationError(message, params={"line": line[:40]}) from error


def _from_hook(name: str, widget: type[forms.Widget], **options: Any) -> Any:
    field: Any = AgentHook._meta.get_field(name)
    return field.formfield(widget=widget, validators=field.validators, **options)


def place_of(provider: type[Provider]) -> list[str]:
    """The fields that say how a number is reached."""
    return [*(PLACE if provider.has_api else ["name"]), *(setting.name for setting in provider.settings)]


def _setting_field(setting: Setting) -> forms.CharField:
    widget = secret_input() if setting.secret else widgets.UnfoldAdminTextInputWidget()
    return forms.CharField(label=setting.label, help_text=setting.help, required=setting.required, widget=widget)


def form_for(provider: type[Provider], *, is_bare: bool) -> type[forms.ModelForm]:
    fields = {setting.name: _setting_field(setting) for setting in provider.settings}
    return type("Form", (NewInstanceForm if is_bare else InstanceForm,), {"provider": provider, **fields})


class NewInstanceForm(KeyForm):
    provider: ClassVar[type[Provider]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        provider = self.provider
        self.instance.provider = provider.key
        if self.instance.gateway_id:
            self.initial["base_url"] = ""  # hide the shared gateway's address, which is the operator's
        if isinstance(gateway := self.fields.get("gateway"), forms.ModelChoiceField):
            gateway.empty_label = _("None: I have my own")
            gateway.queryset = shared = Gateway.objects.filter(provider=provider.key)
            if not self.instance.pk:
                self.initial.setdefault("gateway", shared.order_by("pk").first())
        if not provider.is_gateway:
            self.fields["name"].label, self.fields["name"].help_text = _("Name"), _("Your own name for this number.")
        if provider.has_api and not provider.is_gateway:
            self.fields["base_url"].label = _("API address")
            self.initial["base_url"] = self.instance.base_url or provider.usual_base_url
            self.fields["api_key"].label = provider.key_label or _("Access token")
        for setting in provider.settings:
            if not setting.secret:
                self.initial[setting.name] = self.instance.setting(setting.name)
            elif self.instance.setting(setting.name):
                self.fields[setting.name].required = False
                self.fields[setting.name].help_text = _("A key is stored. Leave this empty to keep it.")

    def provider_settings(self) -> dict[str, str]:
        names = [setting.name for setting in self.provider.settings]
        return {name: self.cleaned_data[name] for name in names if name in self.changed_data}

    def wants_stored_key(self, key: str) -> bool:
        return not self.cleaned_data.get("gateway")

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("gateway"):
            self.cleaned_data["base_url"] = ""
        return super().clean()


class InstanceForm(NewInstanceForm):
    """The form of an existing number. The fields declared here belong to its agent hook."""

    enabled = _from_hook(
        "enabled",
        widgets.UnfoldBooleanSwitchWidget,
        help_text=_("While this is off, staff can still turn the assistant on in single conversations."),
    )
    target = _from_hook("target", widgets.UnfoldAdminSelectWidget)
    url = _from_hook("url", widgets.UnfoldAdminTextInputWidget)
    timeout = LengthOfTimeField(SECOND, TIMEOUTS, label=_("Time allowed for an answer (seconds)"))
    context_messages = _from_hook("context_messages", widgets.UnfoldAdminIntegerFieldWidget)
    groups_enabled = _from_hook("groups_enabled", widgets.UnfoldBooleanSwitchWidget)
    ignore = PhoneListField(
        label=_("Numbers that are never answered"),
        required=False,
        help_text=_("One phone a line, such as suppliers and family. Their messages are still shown."),
    )
    human_pause = LengthOfTimeField(
        MINUTE,
        HUMAN_PAUSES,
        label=_("Silence after staff answer (minutes)"),
        help_text=_("With 0, the assistant keeps answering after a person does."),
    )
    pause_on_api_send = _from_hook("pause_on_api_send", widgets.UnfoldBooleanSwitchWidget)
    max_replies_per_window = _from_hook("max_replies_per_window", widgets.UnfoldAdminIntegerFieldWidget)
    reply_window = LengthOfTimeField(MINUTE, REPLY_WINDOWS, label=_("Counted over (minutes)"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        hook = AgentHook.of(self.instance)
        self.has_responder = hook.has_responder
        self.initial.update({name: getattr(hook, name) for name in InstanceForm.declared_fields})
        if not self.has_responder:
            self.initial["target"] = AgentHook.Target.BUILTIN

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("target") == AgentHook.Target.URL and self.cleaned_data.get("url") == "":
            self.add_error("url", _("An outside agent needs its address."))
        return super().clean()

    def hook_changes(self) -> dict[str, Any]:
        names = {*self.changed_data} & {*InstanceForm.declared_fields}
        if "enabled" in names and not self.has_responder:
            names.add("target")  # save the responder that the page had only suggested
        return {name: self.cleaned_data[name] for name in names}

    def setting_changes(self) -> dict[str, Any]:
        others = {*self.declared_fields, *PLACE}
        return {name: self.cleaned_data[name] for name in {*self.changed_data} - others}
