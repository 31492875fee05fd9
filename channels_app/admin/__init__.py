from channels_app.admin import api_keys, chats, contacts, gateways, numbers, quick_replies

__all__ = ["api_keys", "chats", "contacts", "gateways", "numbers", "quick_replies"]
