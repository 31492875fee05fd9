from channels_app.admin import chats, contacts, gateways, numbers

__all__ = ["chats", "contacts", "gateways", "numbers"]
