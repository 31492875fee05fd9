from channels_app.models import Instance
from channels_app.providers.base import Provider, Setting
from channels_app.providers.codechat import CodeChat
from channels_app.providers.evolution import Evolution
from channels_app.providers.meta import Meta
from channels_app.providers.try_it import TryIt
from channels_app.providers.twilio import Twilio
from channels_app.providers.vapi import Vapi
from channels_app.providers.wts import WtsChat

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


def providers_on(channel: str) -> list[str]:
    """Their keys."""
    return [provider.key for provider in PROVIDERS if provider.channel == channel]


def all_settings() -> dict[str, Setting]:
    return {setting.name: setting for provider in PROVIDERS for setting in provider.settings}
