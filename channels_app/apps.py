from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ChannelsConfig(AppConfig):
    name = "channels_app"
    verbose_name = _("Conversations")

    def ready(self) -> None:
        from channels_app.conversations.leaving import release_chats_of
        from channels_app.models.traits import register_traits
        from channels_app.providers.registry import PROVIDERS
        from tenants.accounts.staff import member_leaving

        register_traits(PROVIDERS)
        member_leaving.connect(release_chats_of)
