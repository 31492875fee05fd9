"""Messages in and out: instances, contacts, chats, safety rules and one adapter for each provider."""
