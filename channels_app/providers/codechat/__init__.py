"""The adapter for CodeChat, a self-hosted WhatsApp gateway."""
