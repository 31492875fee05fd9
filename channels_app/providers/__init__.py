from channels_app.models import Instance
from channels_app.providers.base import Provider
from channels_app.providers.codechat import CodeChat
from channels_app.providers.try_it import TryIt

PROVIDERS: list[type[Provider]] = [CodeChat, TryIt]


def provider_for(instance: Instance) -> Provider:
    return next(provider for provider in PROVIDERS if provider.key == instance.provider)(instance)
