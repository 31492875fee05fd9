"""One adapter for each provider of WhatsApp, SMS or calls."""
