"""The API's routes for instances, contacts, chats and messages."""
