"""The adapter for WTS Chat, a shared WhatsApp inbox."""
