"""From a provider's webhook to a stored message and a due turn."""
