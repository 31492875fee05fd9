"""The admin's pages for the inbox, contacts, instances and API keys."""

from channels_app.admin import api_keys, chats, contacts, gateways, instances, quick_replies

__all__ = ["api_keys", "chats", "contacts", "gateways", "instances", "quick_replies"]
