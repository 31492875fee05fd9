"""The adapter for text messages through Twilio."""
