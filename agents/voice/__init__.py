"""The phone. Vapi hears and speaks; we are its server, and the same dialogue as in a chat does the work."""
