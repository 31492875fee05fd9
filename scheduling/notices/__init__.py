"""The messages that the clinic starts: confirmations, reminders and the rest."""
