"""The adapter for Evolution API, a self-hosted WhatsApp gateway."""
