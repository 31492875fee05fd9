from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class ChannelsConfig(AppConfig):
    name = "channels_app"
    verbose_name = _("Conversations")

    def ready(self) -> None:
        from channels_app.conversations.closing_items import reopen_chat_of, resolve_chat_of
        from channels_app.conversations.leaving import release_chats_of
        from channels_app.models import Chat
        from channels_app.models.traits import register_traits
        from channels_app.providers.registry import PROVIDERS
        from channels_app.search.sqlite import restore_triggers
        from tenants.accounts.staff import member_leaving
        from tenants.attention import item_reopening, item_resolving

        register_traits(PROVIDERS)
        post_migrate.connect(restore_triggers, sender=self)
        member_leaving.connect(release_chats_of)
        item_resolving.connect(resolve_chat_of, sender=Chat)
        item_reopening.connect(reopen_chat_of, sender=Chat)
