"""The one list of providers."""

from channels_app.models import Instance
from channels_app.providers.base import Provider, Setting
from channels_app.providers.codechat.adapter import CodeChat
from channels_app.providers.evolution.adapter import Evolution
from channels_app.providers.meta.adapter import Meta
from channels_app.providers.try_it import TryIt
from channels_app.providers.twilio.adapter import Twilio
from channels_app.providers.vapi import Vapi
from channels_app.providers.wts.adapter import WtsChat

PROVIDERS: list[type[Provider]] = [
    CodeChat,
    Evolution,
    Meta,
    WtsChat,
    Twilio,
    Vapi,
    TryIt,
]


def provider_class(key: str) -> type[Provider]:
    return next(provider for provider in PROVIDERS if provider.key == key)


def provider_for(instance: Instance) -> Provider:
    return provider_class(instance.provider)(instance)


def all_settings() -> dict[str, Setting]:
    return {setting.name: setting for provider in PROVIDERS for setting in provider.settings}
