from channels_app.admin import api_keys, chats, contacts, gateways, numbers

__all__ = ["api_keys", "chats", "contacts", "gateways", "numbers"]
