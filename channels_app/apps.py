from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ChannelsConfig(AppConfig):
    name = "channels_app"
    verbose_name = _("Conversations")

    def ready(self) -> None:
        from channels_app.models.traits import register_traits
        from channels_app.providers.registry import PROVIDERS

        register_traits(PROVIDERS)
